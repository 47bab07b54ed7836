package lineage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/internal/ledger"
)

// Log checks the ledger of the campaign at path, and gives each row to visit.
func Log(path string, visit func(row *ledger.Row, line []byte)) (Standing, error) {
	dir, _ := LedgerFolder(path)
	l, err := ledger.Replay(dir, visit)
	if err != nil {
		return Standing{}, err
	} else if l.Seal == nil {
		return Standing{}, fmt.Errorf("%s: %w", path, ErrNotSealed)
	}
	return standingOf(l), nil
}

// Describe says what a row records, on one line.
func Describe(row *ledger.Row) string {
	var parts []string
	if row.Seal != nil {
		parts = append(parts, fmt.Sprintf("%s at %s", row.Seal.Campaign, short(row.Seal.Fingerprint)))
	}
	if row.Incumbent != nil {
		parts = append(parts, fmt.Sprintf("%q (%s) becomes the incumbent", row.Incumbent.Name, short(row.Incumbent.Digest)))
	}
	if graft := row.Graft; graft != nil {
		parts = append(parts, "bundle "+short(graft.Bundle))
		if graft.Claim != nil {
			parts = append(parts, "claimed "+cmp.Or(graft.Claim.Verdict, "nothing"))
		}
		if row.Trial == nil {
			parts = append(parts, graft.Outcome+": "+graft.Check)
		}
	}
	if trial := row.Trial; trial != nil && row.Kind != ledger.Promoted {
		for _, candidate := range trial.Candidates {
			parts = append(parts, fmt.Sprintf("%q %s", candidate.Name, why(trial, candidate)))
		}
		if trial.Look > 0 {
			parts = append(parts, fmt.Sprint("look ", trial.Look))
		}
	}
	if row.Reason != "" {
		parts = append(parts, fmt.Sprintf("reason: %q", row.Reason))
	}
	return strings.Join(parts, "; ")
}

func short(hash string) string {
	hash = strings.TrimPrefix(hash, "sha256:")
	return hash[:min(len(hash), 12)]
}

// why gives a candidate's verdict with the gates that decided it.
func why(trial *ledger.Trial, candidate ledger.Candidate) string {
	switch {
	case trial.Overdrawn:
		return "inconclusive: the error budget was overdrawn"
	case candidate.Verdict == "nominated":
		return candidate.Verdict
	}
	var metrics []string
	for _, gate := range candidate.Gates {
		if gate.Verdict == candidate.Verdict {
			metrics = append(metrics, gate.Metric)
		}
	}
	return candidate.Verdict + " on " + strings.Join(metrics, " and ")
}

// A Summary counts how the tries ended. A candidate that was run again against the
// same baseline and cases counts once, as it last ended.
type Summary struct {
	Promotions int
	endings    map[[2]string]string
}

// An Ending is one way in which tries ended.
type Ending struct {
	Outcome string `json:"outcome"`
	Tries   int    `json:"tries"`
}

// Add counts a row.
func (s *Summary) Add(row *ledger.Row, _ []byte) {
	if s.endings == nil {
		s.endings = map[[2]string]string{}
	}
	switch {
	case row.Kind == ledger.Promoted:
		s.Promotions++
	case row.Trial != nil:
		for _, candidate := range row.Trial.Candidates {
			if candidate.Outputs != row.Trial.Baseline.Outputs {
				s.endings[tryKey(row.Trial, candidate)] = why(row.Trial, candidate)
			}
		}
		if row.Graft != nil {
			delete(s.endings, [2]string{row.Graft.File}) // it was pending
		}
	case row.Graft != nil:
		s.endings[[2]string{row.Graft.File}] = row.Graft.Outcome + ": " + row.Graft.Check
	}
}

// Endings returns the counts, the commonest first.
func (s *Summary) Endings() []Ending {
	counts := map[string]int{}
	for _, outcome := range s.endings {
		counts[outcome]++
	}
	endings := []Ending{}
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		endings = append(endings, Ending{outcome, counts[outcome]})
	}
	slices.SortStableFunc(endings, func(a, b Ending) int { return b.Tries - a.Tries })
	return endings
}
