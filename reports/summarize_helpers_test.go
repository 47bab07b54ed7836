package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/statsgate"
)

// gap is a missing score.
var gap = math.NaN()

var unitRange = Range{Kind: Bounded, Max: 1}

// scored returns made-up results with one grader, "m", and arms "a", "b" and so
// on. An arm with a multiple of cases scores has that many repeats.
func scored(cases int, arms ...[]float64) *Results {
	r := &Results{
		Name:    "made-up",
		Cases:   Cases{Count: cases, ID: func(i int) []byte { return fmt.Appendf(nil, "id%04d", i) }},
		Graders: []Grader{{Name: "m", Use: "custom", Range: unitRange}},
	}
	for i, scores := range arms {
		r.Arms = append(r.Arms, Arm{Name: string(rune('a' + i)), Repeats: len(scores) / cases, Columns: []*Column{columnOf(scores)}})
	}
	return r
}

func columnOf(scores []float64) *Column {
	column := NewColumn(len(scores))
	for slot, score := range scores {
		row := Row{Status: OK, Score: score}
		if math.IsNaN(score) {
			row = Row{Status: Fuel}
		}
		column.Set(slot, &row)
	}
	return column
}

// runs expands pairs of a count and a score.
func runs(pairs ...float64) (scores []float64) {
	for pair := range slices.Chunk(pairs, 2) {
		scores = append(scores, slices.Repeat(pair[1:], int(pair[0]))...)
	}
	return scores
}

// labelled gives each of n cases the label that name returns.
func labelled(n int, name func(i int) string) (labels Labels) {
	for i := range n {
		labels.Names = append(labels.Names, name(i))
	}
	slices.Sort(labels.Names)
	labels.Names = slices.Compact(labels.Names)
	for i := range n {
		index, _ := slices.BinarySearch(labels.Names, name(i))
		labels.Index = append(labels.Index, int32(index))
	}
	return labels
}

func gated(r *Results, gate Gate) *Results {
	r.Gates = map[string]Gate{"m": gate}
	return r
}

// sameOutputs is Evidence that only says whether outputs are identical.
type sameOutputs bool

func (s sameOutputs) Identical(int, int) (bool, error)      { return bool(s), nil }
func (sameOutputs) Texts(int, int, int, int) (Texts, error) { return Texts{}, nil }

func mustSummarize(t testing.TB, r *Results) *Report {
	t.Helper()
	report, err := Summarize(r)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// wantDecision checks the last arm's verdict on a metric, and phrases of its reason.
func wantDecision(t *testing.T, r *Results, metric string, verdict statsgate.Verdict, phrases ...string) *Report {
	t.Helper()
	report := mustSummarize(t, r)
	decision := report.Arms[len(report.Arms)-1].Gates[metric]
	t.Log(decision.Reason)
	if decision.Verdict != verdict {
		t.Errorf("verdict %q, want %q", decision.Verdict, verdict)
	}
	for _, phrase := range phrases {
		if !strings.Contains(decision.Reason, phrase) {
			t.Errorf("the reason lacks %q", phrase)
		}
	}
	return report
}

func wantFigure(t *testing.T, name string, got *float64, want float64) {
	t.Helper()
	if got == nil {
		got = &gap
	}
	if math.IsNaN(*got) != math.IsNaN(want) || math.Abs(*got-want) > 1e-9 {
		t.Errorf("%s = %v, want %v", name, *got, want)
	}
}
