package reports

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/statsgate"
)

func TestSettingsThatDoNotFit(t *testing.T) {
	two := func() *Results { return scored(2, runs(2, 0.5), runs(2, 1)) }
	with := func(change func(*Results)) *Results { r := two(); change(r); return r }
	for _, test := range []struct {
		results     *Results
		key, phrase string
	}{
		{gated(two(), Gate{MinEffect: new(0.1), Margin: new(0.1)}), "gate m margin", "two rules"},
		{gated(two(), Gate{Margin: new(-0.1)}), "gate m margin", "write margin = 0.1"},
		{gated(two(), Gate{MinEffect: new(-0.1)}), "gate m min_effect", "write margin = 0.1"},
		{gated(two(), Gate{Margin: new(2.0)}), "gate m margin", "not as a percentage"},
		{gated(two(), Gate{AtMost: new(90.0)}), "gate m at_most", "not as a percentage"},
		{gated(two(), Gate{AtLeast: &gap}), "gate m at_least", "finite"},
		{gated(two(), Gate{HalfWidth: new(0.0)}), "gate m half_width", "above 0"},
		{gated(two(), Gate{Method: "bootstrap"}), "gate m method", `"t" or "fixed"`},
		{gated(scored(2, runs(2, 1)), Gate{Margin: new(0.1)}), "gate m", "only one arm"},
		{with(func(r *Results) { r.Gates = map[string]Gate{"n": {}} }), "gate n", "one of: m"},
		{with(func(r *Results) { r.Gates = map[string]Gate{"m.typo": {}} }), "gate m.typo", "one of: m"},
		{with(func(r *Results) { r.Stats.Alpha = 0.95 }), "stats alpha", "alpha = 0.05"},
		{with(func(r *Results) { r.Stats.Looks = -1 }), "stats looks", "from 1"},
		{with(func(r *Results) { r.Graders[0].Reduce = "pass@0" }), "grader m reduce", "K from 1"},
		{with(func(r *Results) { r.Graders[0].Reduce = "pass@2" }), "grader m reduce", `arm "a" has 1`},
		{with(func(r *Results) { r.Graders[0].Reduce = "pass@1" }), "grader m reduce", "0 or 1"},
		{with(func(r *Results) { r.Graders[0].Range = Range{} }), "grader m range", "from 0.5 to 1, so it needs a range"},
		{with(func(r *Results) { r.Graders[0].Range.Max = 0.9 }), "grader m range", "widen"},
		{with(func(r *Results) { r.Graders[0].Corpus = "bleu" }), "grader m use", "0 counts where bleu needs 10"},
		{with(func(r *Results) {
			r.Graders[0].Range, r.Gates = Range{}, map[string]Gate{"m": {Margin: new(5.0)}}
			r.Arms[0] = r.Arms[1]
		}), "gate m margin", "not as a percentage"},
		{with(func(r *Results) {
			for i := range MaxParts + 1 {
				r.Arms[0].Columns[0].Set(0, &Row{Status: OK, Parts: []Part{{strconv.Itoa(i), 1}}})
			}
		}), "grader m use", "part names"},
	} {
		_, err := Summarize(test.results)
		if e, ok := errors.AsType[*SettingError](err); !ok || strings.Join(e.Key, " ") != test.key || !strings.Contains(e.Problem, test.phrase) {
			t.Errorf("got %#v, want %q at %s", err, test.phrase, test.key)
		}
	}
}

func TestUngradedRowsAreRefused(t *testing.T) {
	r := scored(2, runs(2, 1))
	r.Arms[0].Columns[0] = NewColumn(2)
	if _, err := Summarize(r); err == nil {
		t.Error("no error")
	}
}

func TestOwnIntervals(t *testing.T) {
	for _, n := range []float64{25, 5000} {
		e := mustSummarize(t, scored(int(n), runs(n, 0))).Arms[0].Metrics["m"]
		wantFigure(t, fmt.Sprint("upper for 0 of ", n), e.Upper, 1-math.Pow(0.025, 1/n))
	}

	// Zeros and ones are passes and failures only where nothing else was possible.
	r := scored(25, runs(25, 0))
	r.Graders[0].Range.Max = 5
	if e := mustSummarize(t, r).Arms[0].Metrics["m"]; e.Method != statsgate.Bounded || *e.Upper < 0.68 {
		t.Errorf("%s, up to %v", e.Method, *e.Upper)
	}

	e := mustSummarize(t, scored(3, runs(3, gap))).Arms[0].Metrics["m"]
	if e.Estimate != nil || e.Lower != nil || e.Stderr != nil || e.MissingByStatus["fuel"] != 3 {
		t.Errorf("nothing graded: %+v", e)
	}
}

func TestClusterRobustStderr(t *testing.T) {
	r := scored(5, []float64{1, 1, 1, 0, 0})
	r.Cases.Cluster = labelled(5, func(i int) string { return "xxxyz"[i : i+1] })
	report := mustSummarize(t, r)
	e := report.Arms[0].Metrics["m"]
	wantFigure(t, "estimate", e.Estimate, 1.0/3)
	wantFigure(t, "case mean", e.CaseMean, 0.6)
	wantFigure(t, "stderr", e.Stderr, math.Sqrt((1.2*1.2+2*0.6*0.6)*3/2)/5)
	if len(report.Warnings) != 1 || report.Warnings[0].Code != "few_clusters" {
		t.Errorf("warnings %v", report.Warnings)
	}
}

func TestADeclaredPartThatNoCaseHasIsWarnedOf(t *testing.T) {
	r := scored(2, runs(2, gap))
	r.Graders[0].Parts = []string{"total", "totl"}
	if warnings := mustSummarize(t, r).Warnings; len(warnings) > 0 {
		t.Errorf("with nothing graded, the warnings are %v", warnings)
	}
	r.Arms[0].Columns[0].Set(0, &Row{Status: OK, Parts: []Part{{"total", 1}}})
	if warnings := mustSummarize(t, r).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0].Message, "score for m.totl, which") {
		t.Errorf("the warnings are %v", warnings)
	}
}

func TestQuantilesOfARecordedValue(t *testing.T) {
	r := scored(5, []float64{40, 10, gap, 30, 20})
	r.Graders[0].Recorded, r.Graders[0].Range = true, Range{Kind: Unbounded}
	e := mustSummarize(t, r).Arms[0].Metrics["m"]
	wantFigure(t, "median", e.Median, 25)
	wantFigure(t, "p95", e.P95, 38.5)
	wantFigure(t, "max", e.Max, 40)
}

func TestOnlyValDecidesAndIsNeverQuoted(t *testing.T) {
	r := gated(scored(6, runs(6, 0.5), runs(3, 1, 2, 0, 1, gap)), Gate{Margin: new(0.0), Method: "fixed"})
	r.Cases.Val = []bool{false, false, false, true, true, true}
	r.Cases.Group = labelled(6, func(i int) string { return []string{"open", "open", "both", "both", "secret", "secret"}[i] })
	report := wantDecision(t, r, "m", statsgate.Culled)
	arm := report.Arms[1]
	if text := fmt.Sprint(report.Reason, report.Warnings, arm.Gates["m"].Reason); strings.Contains(text, "id0") || strings.Contains(text, "secret") {
		t.Errorf("val content in %q", text)
	}
	wantFigure(t, "train", arm.Train.VersusBaseline["m"].Estimate, 0.5)
	wantFigure(t, "group in val", arm.Groups["both"].Metrics["m"].Estimate, 0)
	wantFigure(t, "group in train", arm.Train.Groups["both"].Metrics["m"].Estimate, 1)
	if want := []Group{{"both", 1, 1, false}, {"open", 0, 2, false}, {"secret", 2, 0, true}}; !slices.Equal(report.Groups, want) {
		t.Errorf("groups %v", report.Groups)
	}
}

func TestPartsThatOnlySomeRowsHave(t *testing.T) {
	withPart := func(baseline, candidate []float64) *Results {
		r := scored(100, runs(100, 1), runs(100, 1))
		r.Gates = map[string]Gate{"m.p": {Margin: new(0.2)}}
		for arm, scores := range [][]float64{baseline, candidate} {
			for slot, score := range scores {
				r.Arms[arm].Columns[0].Set(slot, &Row{Status: OK, Score: 1, Parts: []Part{{"p", score}}})
			}
		}
		return r
	}
	report := wantDecision(t, withPart(runs(60, 1), runs(60, 1)), "m.p", statsgate.Nominated, "leaves out 40 cases")
	if e := report.Arms[1].Metrics["m.p"]; e.Cases != 60 || e.Missing != 0 || e.NotApplicable != 40 {
		t.Errorf("%+v", e)
	}

	// A candidate gains nothing by lacking the part, or by crashing.
	report = wantDecision(t, withPart(runs(100, 1), runs(60, 1)), "m.p", statsgate.Inconclusive)
	if e := report.Arms[1].Metrics["m.p"]; e.MissingByStatus["absent"] != 40 {
		t.Errorf("%+v", e)
	}
	wantDecision(t, withPart(runs(100, 1), nil), "m.p", statsgate.Inconclusive, "No case is complete")
	r := withPart(runs(60, 1), runs(60, 1))
	for slot := 60; slot < 100; slot++ {
		r.Arms[1].Columns[0].Set(slot, &Row{Status: Error, Worst: true})
	}
	wantDecision(t, r, "m.p", statsgate.Inconclusive)

	// A part that leaves the grader's range has none.
	if m := mustSummarize(t, withPart(runs(100, 7), runs(100, 1))).Metrics[1]; m.Range != nil {
		t.Errorf("range %v", *m.Range)
	}
}

func TestOnlyTheLargestGroupsAreBrokenDown(t *testing.T) {
	const shown, cases = 1000, 1010
	r := scored(cases, runs(cases, 1))
	r.Cases.Group = labelled(cases, func(i int) string { return string(r.Cases.ID(min(i, cases-3))) })
	report := mustSummarize(t, r)
	if last := report.Groups[len(report.Groups)-1]; len(report.Arms[0].Groups) != shown || last.Cases != 3 || report.Warnings[0].Code != "groups_omitted" {
		t.Errorf("%d groups, the last %v, warnings %v", len(report.Groups), last, report.Warnings)
	}
}

func BenchmarkSummarize(b *testing.B) {
	for _, size := range []struct {
		name                string
		cases, arms, groups int
	}{{"million rows", 500_000, 2, 0}, {"100 arms", 10_000, 100, 0}, {"100,000 groups", 500_000, 2, 100_000}, {"100 arms in groups", 10_000, 100, 1000}} {
		b.Run(size.name, func(b *testing.B) {
			rng, arms := rand.New(rand.NewPCG(1, 1)), make([][]float64, size.arms)
			for i := range size.cases * size.arms {
				arms[i%size.arms] = append(arms[i%size.arms], float64(rng.IntN(2)))
			}
			r, id := scored(size.cases, arms...), bytes.Repeat([]byte("7"), 12)
			r.Cases.ID = func(int) []byte { return id }
			if size.groups > 0 {
				r.Cases.Group = labelled(size.cases, func(i int) string { return strconv.Itoa(i % size.groups) })
			}
			b.ReportAllocs()
			for b.Loop() {
				mustSummarize(b, r)
			}
		})
	}
}
