package reports_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"testing"

	"github.com/gradebox/gradebox/reports"
)

// A madeUp describes made-up results of one grader.
type madeUp struct {
	cases  int
	arms   []string
	score  func(arm, c int) float64 // NaN for a result that ran out of fuel
	text   func(kind string, c int) string
	repeat int
}

// Of every ten cases, the candidate loses one and wins four.
func usualScore(arm, c int) float64 {
	if arm == 0 && c%10 < 4 || arm > 0 && c%10 >= 1 && c%10 < 8 {
		return 1
	}
	return 0
}

func usualText(kind string, c int) string { return fmt.Sprintf("%s-%07d", kind, c) }

func (m madeUp) results() *reports.Results {
	if m.arms == nil {
		m.arms = []string{"old", "new"}
	}
	if m.score == nil {
		m.score = usualScore
	}
	if m.text == nil {
		m.text = usualText
	}
	r := &reports.Results{
		Name: "made-up", Fingerprint: "sha256:00", Evidence: m,
		Cases:   reports.Cases{Count: m.cases, ID: func(c int) []byte { return []byte(m.text("id", c)) }},
		Graders: []reports.Grader{{Name: "accuracy", Use: "exact", Range: reports.Range{Kind: reports.Bounded, Max: 1}}},
	}
	repeats := max(m.repeat, 1)
	for arm, name := range m.arms {
		column := reports.NewColumn(m.cases * repeats)
		for slot := range column.Len() {
			row := reports.Row{Status: reports.OK, Score: m.score(arm, slot)}
			if math.IsNaN(row.Score) {
				row.Status = reports.Fuel
			}
			if row.Score != 1 {
				row.Note = []byte(m.text("note", slot/repeats))
			}
			column.Set(slot, &row)
		}
		r.Arms = append(r.Arms, reports.Arm{Name: name, Digest: "sha256:11", Repeats: repeats, Columns: []*reports.Column{column}})
	}
	return r
}

func (madeUp) Identical(int, int) (bool, error) { return false, nil }

func (m madeUp) Texts(c, arm, repeat, _ int) (reports.Texts, error) {
	output := m.text("output", c) + fmt.Sprintf(" of arm%d try%d", arm, repeat)
	return reports.Texts{Input: m.text("input", c), Expected: m.text("expected", c), Output: output}, nil
}

// inGroups deals the cases round the named groups.
func inGroups(cases int, names ...string) reports.Labels {
	labels := reports.Labels{Names: names, Index: make([]int32, cases)}
	for c := range cases {
		labels.Index[c] = int32(c % len(names))
	}
	return labels
}

type renderer func(io.Writer, *reports.Report, *reports.Results) error

var renderers = map[string]renderer{
	"markdown": reports.WriteMarkdown, "html": reports.WriteHTML, "junit": reports.WriteJUnit, "svg": reports.WriteSVG,
	"table": func(w io.Writer, report *reports.Report, results *reports.Results) error {
		return reports.WriteTable(w, report, results, reports.Terminal{})
	},
}

func casesAs(query reports.CaseQuery) renderer {
	return func(w io.Writer, report *reports.Report, results *reports.Results) error {
		_, err := reports.WriteCases(w, report, results, query)
		return err
	}
}

func rendered(t testing.TB, render renderer, results *reports.Results) string {
	t.Helper()
	report, err := reports.Summarize(results)
	if err != nil {
		t.Fatal(err)
	}
	var b bytes.Buffer
	if err := render(&b, report, results); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// awkward holds what each format would act on, were it not kept as text.
const awkward = "=1+1 </script><img src=x onerror=alert(1)> <!-- ]]> &amp; a|b \\| **bold** _x_ `code` [link](http://example.com) " +
	"www.example.com me@example.com ~~gone~~ \x1b[31m \x00 \r \u009b \u202e \xff\n# heading"

// awkwardResults fails its gate, so that cases are named, and has awkward text everywhere.
func awkwardResults() *reports.Results {
	r := madeUp{
		cases: 60, arms: []string{"old", "new" + awkward[:100]},
		score: func(arm, c int) float64 { return usualScore(1-arm, c) },
		text:  func(kind string, c int) string { return awkward + usualText(kind, c) },
	}.results()
	r.Name, r.Graders[0].Name = awkward[:100], awkward[:90]
	r.Cases.Group = inGroups(60, awkward[:110], "plain")
	return r
}
