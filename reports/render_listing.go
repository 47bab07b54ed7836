package reports

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/reports/internal/view"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/statsgate"
)

const (
	listedCases   = 3000 // the most that the page offers
	obstacleCases = 10   // the most of one outcome named under a verdict
	exampleCases  = 3    // the same, where they are only examples
)

// A shortlist keeps the cases of one arm, metric and outcome that have the widest gaps.
type shortlist struct {
	judge   *caseJudge
	outcome Outcome
	limit   int
	seen    int
	floor   float64 // a gap no wider cannot be kept
	kept    []shortlisted
}

type shortlisted struct {
	caseIndex int
	gap       float64
}

func (s *shortlist) offer(caseIndex int, gap float64) {
	s.seen++
	if gap > s.floor {
		if s.kept = append(s.kept, shortlisted{caseIndex, gap}); len(s.kept) == 2*s.limit {
			s.trim()
			s.floor = s.kept[s.limit-1].gap
		}
	}
}

func (s *shortlist) trim() {
	slices.SortFunc(s.kept, func(a, b shortlisted) int { return cmp.Or(cmp.Compare(b.gap, a.gap), a.caseIndex-b.caseIndex) })
	s.kept = s.kept[:min(len(s.kept), s.limit)]
}

// shortlists returns one for each outcome. Renderings reach cases only through here, which is
// what keeps val content out of them.
func (j *caseJudge) shortlists(limit int) (lists [len(outcomes)]shortlist) {
	for i, o := range outcomes {
		lists[i] = shortlist{judge: j, outcome: o, limit: limit, floor: math.Inf(-1)}
	}
	for caseIndex := range j.results.Cases.Count {
		if j.results.Cases.IsVal(caseIndex) {
			continue
		}
		if found, gap := j.outcome(caseIndex); found != 0 {
			for i := range lists {
				if found&lists[i].outcome != 0 {
					lists[i].offer(caseIndex, gap)
				}
			}
		}
	}
	for i := range lists {
		lists[i].trim()
	}
	return lists
}

// obstacles names some of the cases that keep an arm from passing a gate, and counts the rest.
func (p presenter) obstacles(m *Metric, arm int, incomplete bool) (cases []view.Case, more int) {
	decision := p.report.Arms[arm].Gates[m.Name]
	if decision.Verdict == statsgate.Nominated || p.report.Cases.Val > 0 {
		return nil, 0 // with a split, the cases that decide cannot be named
	}
	var wanted Outcome
	if incomplete {
		wanted = Missing
	}
	// Single cases decide a fixed gate. Of a statistical one they are only examples, worth a
	// line where the grader explains them.
	fixed := decision.Method == statsgate.Fixed
	if failed := fixed || decision.Verdict == statsgate.Culled; failed && isAbsolute(m) {
		wanted |= Shortfall
	} else if failed {
		wanted |= Loss
	}
	if wanted == 0 {
		return nil, 0
	}
	own := p.judge(m, arm).shortlists(obstacleCases)
	lists := own[:]
	if arm > 0 && !isAbsolute(m) && p.report.Arms[0].Metrics[m.Name].Missing > 0 {
		baseline := p.judge(m, 0).shortlists(obstacleCases)
		lists = append(lists, baseline[:]...)
	}
	for _, list := range lists {
		if list.outcome&wanted == 0 {
			continue
		}
		more += list.seen
		for rank, kept := range list.kept {
			c := list.judge.describe(kept.caseIndex, list.outcome)
			if fixed || rank < exampleCases && (list.outcome == Missing || c.Own.Note != "") {
				cases = append(cases, c)
			}
		}
	}
	if cases == nil {
		return nil, 0
	}
	return cases, more - len(cases)
}

// listing offers the page's cases. It takes from each shortlist in turn, so that every arm,
// metric and outcome has a share of whatever fits.
func (p presenter) listing() view.Listing {
	metrics, arms := p.headlineMetrics(), len(p.report.Arms)
	var lists []shortlist
	// A recorded metric's cases come last, as they have only a number to show.
	last := map[bool]int{true: 1}
	slices.SortStableFunc(metrics, func(a, b *Metric) int { return last[a.Recorded] - last[b.Recorded] })
	for _, m := range metrics {
		for arm := range arms {
			all := p.judge(m, arm).shortlists(max(listedCases/(len(metrics)*max(arms-1, 1)), 1))
			lists = append(lists, all[:]...)
		}
	}
	slices.SortStableFunc(lists, func(a, b shortlist) int { return cmp.Compare(a.outcome, b.outcome) })
	type pick struct{ list, rank int }
	var picks []pick
	totals := map[Outcome]int{}
	for i, list := range lists {
		totals[list.outcome] += list.seen
		for rank := range list.kept {
			picks = append(picks, pick{i, rank})
		}
	}
	slices.SortStableFunc(picks, func(a, b pick) int { return a.rank - b.rank })
	return view.Listing{
		Count: min(len(picks), listedCases),
		Fetch: func(i int) (view.Case, int, error) {
			list := &lists[picks[i].list]
			caseIndex := list.kept[picks[i].rank].caseIndex
			c := list.judge.describe(caseIndex, list.outcome)
			err := list.judge.addTexts(&c, caseIndex)
			return c, picks[i].list, err
		},
		Note: func(shown int) string { return p.listingNote(totals, shown) },
	}
}

func (p presenter) listingNote(totals map[Outcome]int, shown int) string {
	var counts []string
	total := 0
	for _, o := range outcomes {
		noun := o.String()
		if o == Missing {
			noun = "missing result"
		}
		if totals[o] > 0 {
			counts, total = append(counts, prose.CountOf(totals[o], noun)), total+totals[o]
		}
	}
	var withheld, found, leftOut string
	if val := p.report.Cases.Val; val > 0 {
		withheld = "Val cases are never listed, which leaves out " + prose.Count(val) + "."
	}
	if found = "In all: " + strings.Join(counts, ", ") + "."; total == 0 {
		found = "There is no loss, win, shortfall or missing result to list."
	}
	if shown < total {
		leftOut = "This page holds " + prose.Count(shown) + " of them, the widest gaps first, and leaves out " +
			prose.Count(total-shown) + "; gradebox show lists them all."
	}
	return sentences(withheld, found, leftOut)
}
