// Package view draws a report. A [Page] holds what a reader is told, already
// worded and formatted; each format only lays it out and escapes it.
package view

import (
	"slices"
	"strings"

	"github.com/gradebox/gradebox/reports/prose"
)

// A Page is a report as every format shows it. Any string in it may be a user's text.
type Page struct {
	Name       string
	Facts      []string // such as "1,319 cases"
	Verdict    Verdict
	Reason     string
	Passed     bool // the run exits 0
	Warnings   []string
	Decisions  []Decision
	Plots      []Plot
	Metrics    []Section
	Missing    []Section // at most one
	Breakdowns []Section // by group, by part, and on the train cases
	Method     string    // how to read the intervals
	Identity   Table     // the fingerprint and digests
	Shortened  bool      // Fit left something out
}

// ShortenedNote is shown on a Shortened page.
const ShortenedNote = "This report is shortened to fit; report.json has every figure."

// A Verdict is one of the four verdicts, or empty where no gate applies.
type Verdict string

// Mark is a symbol that tells verdicts apart without colour.
func (v Verdict) Mark() string {
	switch v {
	case "nominated":
		return "✓"
	case "culled":
		return "✗"
	case "indeterminate":
		return "?"
	case "inconclusive":
		return "!"
	}
	return "–"
}

// Word is the verdict's name.
func (v Verdict) Word() string {
	if v == "" {
		return "no verdict"
	}
	return string(v)
}

// Label is the mark and the word.
func (v Verdict) Label() string { return v.Mark() + " " + v.Word() }

// A Decision is one gate's verdict on one arm. Without any gate there is one
// for each arm and metric, with no verdict.
type Decision struct {
	Arm, Metric string
	Verdict     Verdict
	Reason      string // it names the arm and the metric
	Incomplete  bool   // results are missing
	Cases       []Case // some of those that stand in the way, without their texts
	MoreCases   int
}

// Subject names the arm and the metric.
func (d Decision) Subject() string { return d.Arm + " on " + d.Metric }

// CaseLines describes each of the cases on a line.
func (d Decision) CaseLines() []string {
	var lines []string
	for _, c := range d.Cases {
		lines = append(lines, c.summary())
	}
	if d.MoreCases > 0 {
		lines = append(lines, "and "+prose.Count(d.MoreCases)+" more")
	}
	return lines
}

// Explained returns the decisions that have something to add to the tables.
func (p Page) Explained() []Decision {
	return slices.DeleteFunc(slices.Clone(p.Decisions), func(d Decision) bool {
		return d.Verdict == "" && !d.Incomplete
	})
}

// A Section is a heading over tables.
type Section struct {
	Title  string
	Tags   []string // such as "recorded" or "lower is better"
	Gate   string   // such as "min_effect = 0.01"
	Tables []Table
}

// Heading is the title with its tags and gate.
func (s Section) Heading() string {
	heading := s.Title
	if len(s.Tags) > 0 {
		heading += " (" + strings.Join(s.Tags, ", ") + ")"
	}
	if s.Gate != "" {
		heading += ", gate: " + s.Gate
	}
	return heading
}

// Fit returns the page with at most n of anything: rows in a table or plot, sections, decisions.
func (p Page) Fit(n int) Page {
	p.Warnings = head(p.Warnings, n, &p.Shortened)
	p.Decisions = head(p.Decisions, n, &p.Shortened)
	for i := range p.Decisions {
		d := &p.Decisions[i]
		d.MoreCases += max(len(d.Cases)-n, 0)
		d.Cases = head(d.Cases, n, &p.Shortened)
	}
	p.Plots = head(p.Plots, n, &p.Shortened)
	for i := range p.Plots {
		p.Plots[i].Rows = head(p.Plots[i].Rows, n, &p.Shortened)
	}
	for _, sections := range []*[]Section{&p.Metrics, &p.Missing, &p.Breakdowns} {
		*sections = head(*sections, n, &p.Shortened)
		for i := range *sections {
			s := &(*sections)[i]
			s.Tables = slices.Clone(s.Tables)
			for j := range s.Tables {
				s.Tables[j] = s.Tables[j].head(n)
			}
		}
	}
	p.Identity = p.Identity.head(n)
	return p
}

// head copies the first n items, and sets cut if there were more.
func head[T any](items []T, n int, cut *bool) []T {
	if len(items) > n {
		items, *cut = items[:n], true
	}
	return slices.Clone(items)
}

// within draws as much of the page as fits in limit bytes.
func within(p Page, rows, limit int, draw func(Page) (string, error)) (string, error) {
	for {
		text, err := draw(p.Fit(rows))
		if err != nil || len(text) <= limit || rows == 0 {
			return text, err
		}
		rows = rows * 2 / 3
	}
}
