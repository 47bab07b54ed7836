package reports

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"testing"
)

// everything returns a made-up campaign that uses every method, split, label and kind of row.
func everything() *Results {
	const cases = 600
	rng := rand.New(rand.NewPCG(7, 8))
	r := scored(cases)
	r.Cases.Group = labelled(cases, func(i int) string { return fmt.Sprint("group ", i%3) })
	for i := range cases {
		r.Cases.Val = append(r.Cases.Val, i >= 100)
	}
	r.Graders = []Grader{
		{Name: "passes", Range: unitRange},
		{Name: "rubric", Range: unitRange},
		{Name: "latency", Range: Range{Kind: Unbounded}, Lower: true, Recorded: true},
		{Name: "cost", Range: Range{Bounded, 0, 5}, Lower: true, Recorded: true},
		{Name: "bleu", Range: Range{Bounded, 0, 100}, Corpus: "bleu"},
		{Name: "chrf", Range: Range{Bounded, 0, 100}, Corpus: "chrf"},
	}
	r.Gates = map[string]Gate{
		"passes": {MinEffect: new(0.01), HalfWidth: new(0.05)}, "rubric.style": {AtLeast: new(0.5), Method: "fixed"},
		"latency": {Margin: new(100.0)}, "cost": {AtMost: new(2.5), Method: "t"}, "bleu": {Margin: new(1.0)},
	}
	draws := []func() Row{
		func() Row { return Row{Status: []Status{Fuel, OK}[min(rng.IntN(200), 1)], Score: float64(rng.IntN(2))} },
		func() Row { return Row{Status: OK, Score: rng.Float64(), Parts: []Part{{"style", rng.Float64()}}} },
		func() Row { return Row{Status: OK, Score: 1e6 / float64(1+rng.IntN(1000))} },
		func() Row { return Row{Status: OK, Score: 5 * rng.Float64(), Note: []byte("né\n")} },
		func() Row {
			n := 4 + rng.Int64N(30)
			return Row{Status: OK, Counts: []int64{rng.Int64N(n), rng.Int64N(n - 1), rng.Int64N(3), rng.Int64N(2), n, n - 1, n - 2, n - 3, n, n + rng.Int64N(3)}}
		},
		func() Row { return Row{Status: OK, Counts: []int64{30, 20 + rng.Int64N(9), rng.Int64N(20)}} },
	}
	for i, repeats := range []int{1, 1, 3} {
		arm := Arm{Name: fmt.Sprint("arm ", i), Repeats: repeats}
		for _, draw := range draws {
			column := NewColumn(cases * repeats)
			for slot := range column.Len() {
				column.Set(slot, new(draw()))
			}
			arm.Columns = append(arm.Columns, column)
		}
		r.Arms = append(r.Arms, arm)
	}
	return r
}

// TestPinnedReport holds on every CPU. Bundles hold report.json, so its bytes,
// wording included, change only with the format or the engine number.
func TestPinnedReport(t *testing.T) {
	r, hash := everything(), sha256.New()
	for range 2 {
		if err := mustSummarize(t, r).WriteJSON(hash); err != nil {
			t.Fatal(err)
		}
		r.Cases.Cluster = labelled(r.Cases.Count, func(i int) string { return fmt.Sprint(i * i / 2500) })
	}
	if got, want := fmt.Sprintf("%x", hash.Sum(nil)[:12]), "1f259e5130c7272c16fc1056"; got != want {
		t.Errorf("report.json hashes to %s, want %s", got, want)
	}
}
