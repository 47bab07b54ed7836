package reports_test

import (
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"pgregory.net/rapid"

	"github.com/gradebox/gradebox/reports"
)

var nan = math.NaN()

// wantAll ignores how much space stands between words.
func wantAll(t *testing.T, text string, wants ...string) {
	t.Helper()
	squeezed := strings.Join(strings.Fields(text), " ")
	for _, want := range wants {
		if !strings.Contains(squeezed, want) {
			t.Errorf("no %q in:\n%.5000s", want, text)
		}
	}
}

func TestEveryRenderingGivesTheVerdictAndDifference(t *testing.T) {
	for name, render := range renderers {
		t.Run(name, func(t *testing.T) {
			text := rendered(t, render, madeUp{cases: 200}.results())
			wantAll(t, html.UnescapeString(text), "nominated", "+0.3")
			if again := rendered(t, render, madeUp{cases: 200}.results()); again != text {
				t.Error("a second rendering differs")
			}
		})
	}
}

func TestNotAssessedIsNotZero(t *testing.T) {
	for name, render := range renderers {
		for score, want := range map[float64]bool{0: false, nan: true} {
			text := rendered(t, render, madeUp{cases: 30, arms: []string{"only"}, score: func(int, int) float64 { return score }}.results())
			if strings.Contains(text, "not assessed") != want || strings.Contains(text, "0.0000") == want {
				t.Errorf("%s of scores that are all %v:\n%s", name, score, text)
			}
		}
	}
}

func TestTables(t *testing.T) {
	table := func(r *reports.Results) string { return rendered(t, renderers["table"], r) }
	t.Run("candidates are ranked, with a caution", func(t *testing.T) {
		text := table(madeUp{cases: 100, arms: []string{"base", "fair", "good"}, score: func(arm, c int) float64 { return float64(min((c%4+arm)/3, 1)) }}.results())
		if !regexp.MustCompile(`good +1 +\+0.5000 .*\n +fair +2 +\+0.2500 .*\n.*does not make one the best`).MatchString(text) {
			t.Error(text)
		}
	})
	t.Run("with clusters the case mean leads", func(t *testing.T) {
		r := madeUp{cases: 4, arms: []string{"only"}, score: func(_, c int) float64 { return float64(min(c, 1)) }}.results()
		r.Cases.Cluster = reports.Labels{Names: []string{"a", "b"}, Index: []int32{0, 1, 1, 1}}
		wantAll(t, table(r), "arm case mean mean over clusters", "only 0.7500 0.5000", "Warning:")
	})
	t.Run("groups", func(t *testing.T) {
		r := madeUp{cases: 100}.results()
		r.Cases.Group = inGroups(100, "even", "odd")
		wantAll(t, table(r), "accuracy by group", "even old (baseline) 50 0.4000", "new 50 0.8000", "+0.4000 20 0")
	})
	t.Run("a recorded metric with no range", func(t *testing.T) {
		r := madeUp{cases: 101, score: func(arm, c int) float64 { return float64(c * (2 - arm)) }}.results()
		r.Graders[0] = reports.Grader{Name: "cost", Range: reports.Range{Kind: reports.Unbounded}, Recorded: true, Lower: true}
		wantAll(t, table(r), "cost (recorded, lower is better)", "median p95 max", "50.00 95.00 100.00", "≈ marks an approximate interval (padded)", "-50.00 ≈")
		for _, render := range renderers {
			wantAll(t, rendered(t, render, r), "recorded")
		}
	})
	t.Run("missing results and failing cases are named", func(t *testing.T) {
		r := madeUp{cases: 30, arms: []string{"only"}, score: func(_, c int) float64 { return []float64{nan, 1}[min(c, 1)] * float64(min(c%29, 1)) }}.results()
		r.Gates = map[string]reports.Gate{"accuracy": {AtLeast: new(1.0), Method: "fixed"}}
		wantAll(t, table(r), "only accuracy 1 1 fuel", "case id-0000029 scored 0: note-0000029", "case id-0000000 of only is not assessed (fuel): note-0000000")
	})
}

func TestTheBaselinesGapsAreNamedToo(t *testing.T) {
	r := madeUp{cases: 30, score: func(arm, c int) float64 { return []float64{nan, 1}[min(arm+c, 1)] }}.results()
	wantAll(t, rendered(t, renderers["table"], r), "inconclusive", "case id-0000000 of old is not assessed")
}

func TestTableOnATerminal(t *testing.T) {
	text := rendered(t, func(w io.Writer, report *reports.Report, results *reports.Results) error {
		return reports.WriteTable(w, report, results, reports.Terminal{Color: true, Width: 72})
	}, madeUp{cases: 200}.results())
	wantAll(t, text, "\x1b[32m✓ nominated\x1b[0m")
	for line := range strings.Lines(regexp.MustCompile("\x1b.*?m").ReplaceAllString(text, "")) {
		if uniseg.StringWidth(line) > 72 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestJUnitIsRedExactlyWhenTheRunIs(t *testing.T) {
	type counts struct{ Tests, Failures, Errors, Skipped int }
	byArm := func(scores ...float64) madeUp {
		return madeUp{cases: 50, arms: []string{"a", "b", "c"}[:len(scores)], score: func(arm, _ int) float64 { return scores[arm] }}
	}
	for name, test := range map[string]struct {
		madeUp
		want counts
	}{
		"nominated":                {byArm(0, 1), counts{Tests: 1}},
		"culled":                   {byArm(1, 0), counts{Tests: 1, Failures: 1}},
		"inconclusive":             {byArm(1, nan), counts{Tests: 1, Errors: 1}},
		"one nomination is enough": {byArm(0.5, 1, 0), counts{Tests: 2, Skipped: 1}},
		"no gate":                  {byArm(0), counts{Tests: 1}},
		"no gate, and gaps":        {byArm(nan), counts{Tests: 1, Errors: 1}},
	} {
		var document struct {
			Suite struct {
				Tests    int        `xml:"tests,attr"`
				Failures int        `xml:"failures,attr"`
				Errors   int        `xml:"errors,attr"`
				Failed   []struct{} `xml:"testcase>failure"`
				Erred    []struct{} `xml:"testcase>error"`
				Skipped  []struct{} `xml:"testcase>skipped"`
			} `xml:"testsuite"`
		}
		err := xml.Unmarshal([]byte(rendered(t, reports.WriteJUnit, test.results())), &document)
		s := document.Suite
		if got := (counts{s.Tests, len(s.Failed), len(s.Erred), len(s.Skipped)}); err != nil || got != test.want || s.Failures != got.Failures || s.Errors != got.Errors {
			t.Errorf("%s: %+v (%v), want %+v", name, s, err, test.want)
		}
	}
}

func TestListedCasesAreTheCountedOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		reduce := rapid.SampledFrom([]string{"mean", "pass@2", "pass^2"}).Draw(t, "reduce")
		values := []float64{0, 1, 0, 1, 0, 1, nan}
		if reduce == "mean" {
			values = append(values, 0.1, 0.2, 0.3, 0.3+1e-12)
		}
		scores := rapid.SliceOfN(rapid.SampledFrom(values), 60, 60).Draw(t, "scores")
		r := madeUp{cases: 10, repeat: 3, score: func(arm, slot int) float64 { return scores[30*arm+slot] }}.results()
		r.Graders[0].Reduce, r.Graders[0].Lower = reduce, rapid.Bool().Draw(t, "lower")
		report, err := reports.Summarize(r)
		if err != nil {
			t.Fatal(err)
		}
		versus := report.Arms[1].VersusBaseline["accuracy"]
		incomplete := 10 - report.Arms[1].Metrics["accuracy"].Cases
		for outcome, want := range map[reports.Outcome]int{reports.Win: versus.Wins, reports.Loss: versus.Losses, reports.Missing: incomplete} {
			tally, err := reports.WriteCases(io.Discard, report, r, reports.CaseQuery{Outcomes: outcome, Arms: []string{"new"}})
			if err != nil || tally.Written != want {
				t.Fatalf("%v: %d listed (%v), %d counted", outcome, tally.Written, err, want)
			}
		}
	})
}

func TestALossShowsTheRepeatThatLost(t *testing.T) {
	r := madeUp{cases: 1, repeat: 3, score: func(arm, slot int) float64 { return [][]float64{{0, 1, 1}, {1, 0.5, 0}}[arm][slot] }}.results()
	wantAll(t, rendered(t, casesAs(reports.CaseQuery{Cases: []int{0}, Outcomes: reports.Loss}), r),
		"old (baseline): 0.6667", "arm0 try1", "new (loss): 0.5", "arm1 try2", "1, 0.5, 0.")
}

func TestThePageKeepsTheWidestGaps(t *testing.T) {
	const cases = 20_000
	r := madeUp{cases: cases, score: func(arm, c int) float64 { return 1 - float64(arm*(c+1))/cases }}.results()
	page := rendered(t, reports.WriteHTML, r)
	wantAll(t, page, `[{"id":"id-0019999"`, "id-0017000", "holds 3,000 of them", "leaves out 17,000")
	if strings.Contains(page, "id-0016999") {
		t.Error("a narrower gap was kept")
	}
}

// portability.sh runs this on each processor. The plot is where renderings do arithmetic.
func TestPinnedPlot(t *testing.T) {
	plot := rendered(t, reports.WriteSVG, madeUp{cases: 137, arms: []string{"a", "b", "c"}, score: func(arm, c int) float64 { return float64(c*(arm+3)%11) / 13 }}.results())
	if got := fmt.Sprintf("%x", sha256.Sum256([]byte(plot))); got != "66249d56fec7e725b8a07d3d8400626b6638de32bacd5e21b9f90922c199ead7" {
		t.Errorf("the plot's hash is %s; if it was meant to change, pin that", got)
	}
}

func BenchmarkRenderAMillion(b *testing.B) {
	r := madeUp{cases: 500_000, text: func(kind string, c int) string {
		return usualText(kind, c) + strings.Repeat(" a dozen more", map[string]int{"output": 25}[kind])
	}}.results()
	report, err := reports.Summarize(r)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		for _, render := range renderers {
			if err := render(io.Discard, report, r); err != nil {
				b.Fatal(err)
			}
		}
	}
}
