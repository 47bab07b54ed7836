package lineage

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/statsgate"
)

// Twenty candidates that are no better than the incumbent, tried one at a time,
// may lead to a promotion alpha/2 of the time. With one look declared they do far
// more often, which shows that the simulation can tell.
func TestTwentyLooksKeepTheErrorRate(t *testing.T) {
	const searches, tries, cases, promised = 1000, 20, 200, 0.025
	rate := func(looks int) float64 {
		random, promoted := rand.New(rand.NewPCG(20, 1)), 0
		draw := func(name string) reports.Arm {
			column := reports.NewColumn(cases)
			for c := range cases {
				column.Set(c, &reports.Row{Status: reports.OK, Score: float64(random.IntN(2))})
			}
			return reports.Arm{Name: name, Repeats: 1, Columns: []*reports.Column{column}}
		}
		for range searches {
			incumbent := draw("incumbent")
			for range tries {
				report, err := reports.Summarize(&reports.Results{
					Cases:   reports.Cases{Count: cases, ID: func(int) []byte { return nil }},
					Graders: []reports.Grader{{Name: "score", Range: reports.Range{Kind: reports.Bounded, Max: 1}}},
					Arms:    []reports.Arm{incumbent, draw("candidate")},
					Stats:   reports.Stats{Looks: looks},
				})
				if err != nil {
					t.Fatal(err)
				}
				if report.Verdict == statsgate.Nominated {
					promoted++
					break
				}
			}
		}
		return float64(promoted) / searches
	}
	honest, naive := rate(tries), rate(1)
	t.Logf("false promotions in %d searches: %.3f with looks = %d, %.3f with looks = 1", searches, honest, tries, naive)
	if honest > promised || naive < promised+3*math.Sqrt(promised/searches) {
		t.Errorf("false promotions: %v with looks = %d and %v with 1, against %v", honest, tries, naive, promised)
	}
}

func TestTheTwentyFirstCandidateCannotBePromoted(t *testing.T) {
	l, err := ledger.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	incumbent := &ledger.Incumbent{Arm: ledger.Arm{Digest: "old", Outputs: "old"}}
	if err := l.Append(&ledger.Row{Seal: &ledger.Seal{Looks: 20}, Incumbent: incumbent}); err != nil {
		t.Fatal(err)
	}
	for n := 1; n <= 21; n++ {
		candidate := ledger.Candidate{Arm: ledger.Arm{Outputs: fmt.Sprint(n, ".")}}
		trial := &ledger.Trial{Baseline: incumbent.Arm, Candidates: []ledger.Candidate{candidate}}
		l.Charge(trial)
		if err := l.Append(&ledger.Row{Trial: trial}); err != nil {
			t.Fatal(err)
		}
		if err := checkStanding(&try{Candidate: candidate, trial: trial}, l); errors.As(err, &Refusal{}) != (n == 21) {
			t.Errorf("candidate %d: %v", n, err)
		}
	}
}
