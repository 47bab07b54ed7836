package reports

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gradebox/gradebox/statsgate"
)

func TestVerdicts(t *testing.T) {
	lower := func(r *Results) *Results { r.Graders[0].Lower = true; return r }
	unbounded := func(r *Results) *Results { r.Graders[0].Range = Range{Kind: Unbounded}; return r }
	identical := func(r *Results) *Results { r.Evidence = sameOutputs(true); return r }
	reduced := func(r *Results, reduce string) *Results { r.Graders[0].Reduce = reduce; return r }
	zero, tenth, half := new(0.0), new(0.1), new(0.5)
	low, high := runs(100, 0.2), runs(100, 0.8)

	for _, test := range []struct {
		name    string
		results *Results
		verdict statsgate.Verdict
		phrase  string
	}{
		{"default gate", scored(100, low, high), statsgate.Nominated, "b is better than the baseline: the difference is +0.6 (95% interval"},
		{"worse", scored(100, high, low), statsgate.Culled, "b is worse than the baseline"},
		{"better by too little", gated(scored(100, low, high), Gate{MinEffect: new(0.7)}), statsgate.Culled, "not better than the baseline by more than 0.7"},
		{"few cases", scored(4, runs(4, 0), runs(4, 1)), statsgate.Indeterminate, `more cases would decide it, if the estimate holds. To judge these cases alone`},
		{"on the threshold", scored(100, low, low), statsgate.Indeterminate, "would halve the interval"},
		{"too wide", gated(scored(100, low, high), Gate{HalfWidth: new(0.01)}), statsgate.Indeterminate, "where 0.01 is allowed"},

		{"lower is better", lower(scored(100, high, low)), statsgate.Nominated, "the difference is -0.6"},
		{"lower is better, and it rose", lower(scored(100, low, high)), statsgate.Culled, "worse than the baseline"},
		{"lower, a rise within the margin", gated(lower(scored(100, low, runs(100, 0.22))), Gate{Margin: tenth}), statsgate.Nominated, "no more than 0.1 worse"},
		{"lower, a rise past the margin", gated(lower(scored(100, low, high)), Gate{Margin: tenth}), statsgate.Culled, "is more than 0.1 worse"},
		{"lower, at most", gated(lower(scored(100, low)), Gate{AtMost: half}), statsgate.Nominated, "at or below 0.5"},
		{"lower, at least", gated(lower(scored(100, low)), Gate{AtLeast: half}), statsgate.Culled, "a is below 0.5"},
		{"lower, gaps count as costly", gated(lower(scored(100, runs(50, 0.2, 50, gap))), Gate{AtMost: half}), statsgate.Inconclusive, "50 missing results"},
		{"lower, gaps in the baseline count as cheap", lower(scored(100, runs(10, 0.8, 90, gap), low)), statsgate.Inconclusive, "90 missing results"},
		{"at least judges the candidate's own score", gated(scored(100, low, high), Gate{AtLeast: new(0.7)}), statsgate.Nominated, "it scores 0.8"},

		{"a clear win survives a gap", scored(100, low, runs(99, 0.8, 1, gap)), statsgate.Nominated, "1 missing result"},
		{"nothing graded", scored(100, low, runs(100, gap)), statsgate.Inconclusive, "No case is complete"},
		{"unbounded with a gap", unbounded(scored(100, low, runs(50, 5, 49, 6, 1, gap))), statsgate.Inconclusive, "no interval"},
		{"unbounded and few", unbounded(scored(5, runs(5, 0), runs(2, 5, 3, 6))), statsgate.Indeterminate, "About 15 more cases"},
		{"unbounded and constant", unbounded(scored(100, low, high)), statsgate.Indeterminate, "Declare a range"},
		{"unbounded", unbounded(scored(100, low, runs(50, 5, 50, 6))), statsgate.Nominated, "approximate 95% interval"},
		{"too large to add up", unbounded(scored(40, runs(40, 0), runs(20, 1e308, 20, 1.5e308))), statsgate.Indeterminate, "undefined"},

		{"identical, margin", gated(identical(scored(5, runs(5, 1), runs(5, 1))), Gate{Margin: zero}), statsgate.Nominated, "no error guarantee"},
		{"identical, min_effect", identical(scored(5, runs(5, 1), runs(5, 1))), statsgate.Culled, "identical on 5 cases"},
		{"identical, at_least", gated(identical(scored(5, runs(5, 1), runs(5, 1))), Gate{AtLeast: new(0.9)}), statsgate.Indeterminate, "5 cases cannot tell"},
		{"equal scores from other outputs", gated(scored(5, runs(5, 1), runs(5, 1)), Gate{Margin: tenth}), statsgate.Indeterminate, "cannot tell"},
		{"identical with a gap", gated(identical(scored(5, runs(4, 1, 1, gap), runs(4, 1, 1, gap))), Gate{Margin: tenth}), statsgate.Inconclusive, "missing"},
		{"identical but for repeats", gated(identical(scored(5, runs(5, 1), runs(10, 1))), Gate{Margin: tenth}), statsgate.Indeterminate, "cannot tell"},

		{"fixed, exactly on at_least", gated(scored(10, runs(7, 1, 3, 0)), Gate{AtLeast: new(0.7), Method: "fixed"}), statsgate.Nominated, "on these cases alone"},
		{"fixed, exactly on min_effect", gated(scored(10, runs(10, 0.2), runs(10, 0.3)), Gate{MinEffect: tenth, Method: "fixed"}), statsgate.Culled, "not better"},
		{"fixed names failures", gated(scored(10, runs(2, 1, 7, 0, 1, gap)), Gate{AtLeast: new(1.0), Method: "fixed"}), statsgate.Culled,
			`Failing: case "id0002", case "id0003", case "id0004", case "id0005", case "id0006" and 2 more. Missing: case "id0009".`},
		{"fixed names rises where lower is better", gated(lower(scored(2, runs(2, 0.5), runs(1, 0.4, 1, 0.9))), Gate{Margin: zero, Method: "fixed"}), statsgate.Culled, `Worse: case "id0001".`},
		{"one failure in many is not rounded away", gated(scored(1e5, runs(1e5-1, 1, 1, 0)), Gate{AtLeast: new(1.0), Method: "fixed"}), statsgate.Culled, "it scores 0.99999 "},

		{"pass@2 with a repeat missing", gated(reduced(scored(2, []float64{1, 1, 0, gap}), "pass@2"), Gate{AtLeast: new(0.9), Method: "fixed"}), statsgate.Inconclusive, "from 0.5 to 1 on all"},
		{"pass^2 with a repeat missing", gated(reduced(scored(2, []float64{1, 1, 0, gap}), "pass^2"), Gate{AtLeast: new(0.9), Method: "fixed"}), statsgate.Culled, "from 0.5 to 0.5 on all"},
		{"more repeats buy no pass@1", gated(reduced(scored(1, []float64{1, 0}, []float64{1, 0, 1, 0, 1, 0}), "pass@1"), Gate{Method: "fixed"}), statsgate.Culled, "the difference is 0 "},
	} {
		t.Run(test.name, func(t *testing.T) {
			if report := wantDecision(t, test.results, "m", test.verdict, test.phrase); report.ExitCode() != test.verdict.ExitCode() {
				t.Errorf("exit %d", report.ExitCode())
			}
		})
	}
}

// sameFor is Evidence that says for each grader whether the outputs that it saw are identical.
type sameFor []bool

func (s sameFor) Identical(_, grader int) (bool, error) { return s[grader], nil }
func (sameFor) Texts(int, int, int, int) (Texts, error) { return Texts{}, nil }

func TestEqualRecordedScoresOfOtherOutputsAreNotIdentical(t *testing.T) {
	r := gated(scored(5, runs(5, 1), runs(5, 1)), Gate{Margin: new(0.02)})
	r.Graders = append(r.Graders, Grader{Name: "other"})
	for i, arm := range r.Arms {
		r.Arms[i].Columns = append(arm.Columns, arm.Columns[0])
	}
	r.Graders[0].Recorded, r.Evidence = true, sameFor{true, false}
	wantDecision(t, r, "m", statsgate.Indeterminate, "cannot tell")

	r.Graders[1].Recorded = true // such as latency, which differs even for the same outputs
	report := wantDecision(t, r, "m", statsgate.Nominated, "no error guarantee")
	if want := "b is identical to the baseline on m in these cases, with no error guarantee."; report.Reason != want {
		t.Errorf("the run's reason is %q, want %q", report.Reason, want)
	}
}

func TestALargeClusterCannotHideAmongSmallOnes(t *testing.T) {
	for _, lower := range []bool{false, true} {
		r := gated(scored(1100, runs(100, 0, 1000, 1), runs(100, 1, 1000, 0)), Gate{MinEffect: new(0.0)})
		r.Cases.Cluster = labelled(1100, func(i int) string { return string(r.Cases.ID(min(i, 100))) })
		if r.Graders[0].Lower = lower; lower {
			slices.Reverse(r.Arms)
		}
		report := wantDecision(t, r, "m", statsgate.Indeterminate, "over clusters, but not over cases")
		if c := report.Arms[1].VersusBaseline["m"]; c.Units != 101 || c.Wins != 100 || c.Losses != 1000 {
			t.Errorf("%+v", c)
		}
	}
}

func TestTheRunsVerdict(t *testing.T) {
	base, better, worse, open, gaps := runs(100, 0.5), runs(100, 0.9), runs(100, 0.1), runs(100, 0.47), runs(1, 0.5, 99, gap)
	beat, keepUp := Gate{}, Gate{Margin: new(0.05)}
	for i, test := range []struct {
		results *Results
		verdict statsgate.Verdict
		exit    int
	}{
		{gated(scored(100, base, worse, gaps, better), beat), statsgate.Nominated, 0},
		{gated(scored(100, base, worse, gaps, open), beat), statsgate.Inconclusive, 2},
		{gated(scored(100, base, worse, open), beat), statsgate.Indeterminate, 1},
		{gated(scored(100, base, better, gaps, worse), keepUp), statsgate.Culled, 1},
		{gated(scored(100, base, better, gaps, open), keepUp), statsgate.Inconclusive, 2},
		{gated(scored(100, base, better, open), keepUp), statsgate.Indeterminate, 1},
		{scored(100, base), "", 0},
		{scored(100, gaps), "", 2},
	} {
		if report := mustSummarize(t, test.results); report.Verdict != test.verdict || report.ExitCode() != test.exit {
			t.Errorf("run %d: %q, exit %d: %s", i, report.Verdict, report.ExitCode(), report.Reason)
		}
	}
}

func TestAnOverdrawnBudgetDecidesNothing(t *testing.T) {
	r := scored(100, runs(100, 0), runs(100, 1))
	r.Overdrawn = true
	if report := wantDecision(t, r, "m", statsgate.Inconclusive, "budget is spent"); report.ExitCode() != 2 {
		t.Errorf("exit %d", report.ExitCode())
	}
}

func TestRanks(t *testing.T) {
	r := scored(2, runs(2, 0), runs(2, 0.2), runs(2, gap), runs(2, 0.7), runs(2, 0.2), runs(2, 0.1))
	for lower, want := range map[bool][]int{false: {0, 2, 0, 1, 2, 4}, true: {0, 2, 0, 4, 2, 1}} {
		r.Graders[0].Lower = lower
		var got []int
		for _, arm := range mustSummarize(t, r).Arms {
			got = append(got, arm.Rank)
		}
		if !slices.Equal(got, want) {
			t.Errorf("lower %v: ranks %v, want %v", lower, got, want)
		}
	}
}

// randomComparison returns two arms' scores in quarters, and a gate on them.
func randomComparison(rng *rand.Rand) (cases int, baseline, candidate []float64, gate Gate) {
	cases = 1 + rng.IntN(60)
	draw := func() []float64 {
		scores, level := make([]float64, cases*(1+rng.IntN(3))), rng.Float64()
		for i := range scores {
			scores[i] = math.Round(2*(level+rng.Float64())) / 4
		}
		return scores
	}
	x := new(float64(rng.IntN(4)) / 8)
	gate = []Gate{{MinEffect: x}, {Margin: x}, {AtLeast: new(0.25 + *x)}, {AtMost: new(0.25 + *x)}}[rng.IntN(4)]
	gate.Method = []string{"", "fixed"}[rng.IntN(2)]
	return cases, draw(), draw(), gate
}

// A verdict reached with results missing must stand whatever they were.
func TestLosingResultsNeverDecides(t *testing.T) {
	rng, decided := rand.New(rand.NewPCG(1, 2)), 0
	for range 1500 {
		cases, baseline, candidate, gate := randomComparison(rng)
		lower, clusters := rng.IntN(2) == 0, rng.IntN(2) == 0
		verdict := func() statsgate.Verdict {
			r := gated(scored(cases, baseline, candidate), gate)
			if r.Graders[0].Lower = lower; clusters {
				r.Cases.Cluster = labelled(cases, func(i int) string { return string(r.Cases.ID(i * i / 70)) })
			}
			return mustSummarize(t, r).Verdict
		}
		whole := verdict()
		for range 1 + rng.IntN(4) {
			scores := [][]float64{baseline, candidate}[rng.IntN(2)]
			scores[rng.IntN(len(scores))] = gap
		}
		if partial := verdict(); partial == statsgate.Nominated || partial == statsgate.Culled {
			if decided++; partial != whole {
				t.Fatalf("%s with gaps, %s without: %v against %v", partial, whole, candidate, baseline)
			}
		}
	}
	if decided < 300 {
		t.Errorf("only %d verdicts were put to the test", decided)
	}
}

func TestLowerIsBetterMirrorsHigher(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		cases, baseline, candidate, gate := randomComparison(rng)
		candidate[0] = []float64{0, gap}[rng.IntN(2)]
		negate := func(scores []float64) (negated []float64) {
			for _, x := range scores {
				negated = append(negated, -x)
			}
			return negated
		}
		mirrored := gate
		if gate.AtLeast != nil {
			mirrored.AtLeast, mirrored.AtMost = nil, new(-*gate.AtLeast)
		} else if gate.AtMost != nil {
			mirrored.AtLeast, mirrored.AtMost = new(-*gate.AtMost), nil
		}
		r := gated(scored(cases, negate(baseline), negate(candidate)), mirrored)
		r.Graders[0].Lower, r.Graders[0].Range = true, Range{Bounded, -1, 0}
		got, want := mustSummarize(t, r).Arms[1], mustSummarize(t, gated(scored(cases, baseline, candidate), gate)).Arms[1]
		if got.Verdict != want.Verdict || got.VersusBaseline["m"].Wins != want.VersusBaseline["m"].Wins {
			t.Fatalf("%s\nis not the mirror of\n%s", got.Gates["m"].Reason, want.Gates["m"].Reason)
		}
	}
}

func TestAReplayIsGatedByDefaultAndNamesItsStep(t *testing.T) {
	r := scored(3, runs(3, 1))
	r.Graders[0].Replay = true
	wantDecision(t, r, "m", statsgate.Nominated)
	r.Arms[0].Columns[0].Set(1, &Row{Status: OK, Note: []byte("step 2\n\x1bdiffers")})
	wantDecision(t, r, "m", statsgate.Culled, `Failing: case "id0001" (step 2  differs).`)
}
