package view

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/gradebox/gradebox/reports/prose"
)

// Limits on a table of cases.
const (
	cellLimit    = 120  // bytes of a text
	alignedCases = 1000 // rows that share their columns' widths, so that a long list streams
)

// WriteCaseTable draws a line for each case.
func (t Terminal) WriteCaseTable(w io.Writer, cases iter.Seq[Case]) error {
	s := &screen{Terminal: t}
	table := Table{Columns: []Column{
		{Name: "case", Prose: true}, {Name: "arm", Prose: true}, {Name: "metric", Prose: true}, {Name: "outcome"},
		{Name: "baseline", Numeric: true}, {Name: "score", Numeric: true},
		{Name: "note", Prose: true}, {Name: "expected", Prose: true}, {Name: "output", Prose: true},
	}}
	for c := range cases {
		if len(table.Rows) == alignedCases {
			s.table(table)
			if err := s.flush(w); err != nil {
				return err
			}
			table.Rows = nil
		}
		var baseline, expected string
		if c.Own.Note == "" { // a note says more, in less room
			expected = cellText(c.Expected)
		}
		if c.Baseline != nil {
			baseline = c.Baseline.Result
		}
		table.Add([]string{c.ID, c.Own.Arm, c.Metric, c.Outcome, baseline, c.Own.Result, Clip(c.Own.Note, noteLimit), expected, cellText(c.Own.Output)})
	}
	if len(table.Rows) > 0 {
		s.table(table)
	}
	return s.flush(w)
}

func cellText(text string) string { return strings.Join(strings.Fields(Clip(text, cellLimit)), " ") }

// WriteCaseTexts draws each case in full, with its input and expected value once.
func (t Terminal) WriteCaseTexts(w io.Writer, cases iter.Seq[Case]) error {
	s := &screen{Terminal: t}
	var last Case
	for c := range cases {
		if c.ID != last.ID || c.Metric != last.Metric {
			if last.Metric != "" {
				s.line("")
			}
			title := "case " + c.ID + " on " + c.Metric
			if c.Group != "" {
				title += ", group " + c.Group
			}
			s.line(s.styled(bold, Line(title)))
			s.quote("input", c.Input)
			s.quote("expected", c.Expected)
		}
		if c.Baseline != nil {
			s.side(*c.Baseline, "baseline")
		}
		s.side(c.Own, c.Outcome)
		if err := s.flush(w); err != nil {
			return err
		}
		last = c
	}
	return nil
}

func (s *screen) side(side Side, role string) {
	title := side.Arm
	if role != "" {
		title += " (" + role + ")"
	}
	s.line("")
	s.line("  " + s.styled(bold, Line(title)+": "+side.Result))
	s.sentence(dim, "  ", side.Repeats)
	s.quote("note", side.Note)
	s.quote("output", side.Output)
}

// quote sets text off behind a bar, so that none of its lines can pass for one of ours.
func (s *screen) quote(label, text string) {
	for line := range strings.Lines(prose.Printable(indented(text))) {
		s.line(s.styled(dim, fmt.Sprintf("  %-8s │ ", label)) + strings.TrimSuffix(line, "\n"))
		label = ""
	}
}
