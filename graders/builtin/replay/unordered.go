package replay

import (
	"slices"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
)

// maxPairings bounds the search for consistent ids, which is as hard as subgraph
// isomorphism on contrived transcripts.
const maxPairings = 2000

// A search pairs calls in any order. Every left needs a right of its own: the
// lefts are the golden's calls, but with order = "subset" the output's.
type search struct {
	jsontree.Pairing
	lefts, rights []call
	leftIsOutput  bool
	pinned        []int // for each left, the right that it must have, or -1
	pairings      int
	stuck         int // the furthest left at which consistent ids failed
}

// sides returns a pair as the output's call and the golden's.
func (s *search) sides(left, right int) (got, want *call) {
	if s.leftIsOutput {
		return &s.lefts[left], &s.rights[right]
	}
	return &s.rights[right], &s.lefts[left]
}

// compareInAnyOrder notes the first call without a counterpart, and returns how
// many precede it. It leaves the consistency of ids between calls to checkIDs.
func (g *grader) compareInAnyOrder() (agreed int) {
	s := &g.search
	s.lefts, s.rights, s.leftIsOutput = g.want.calls, g.got.calls, g.order == "subset"
	if s.leftIsOutput {
		s.lefts, s.rights = s.rights, s.lefts
	}
	fits := func(left, right int) bool { return g.wouldFit(s.sides(left, right)) }
	if left := s.Pair(len(s.lefts), len(s.rights), fits); left >= 0 {
		g.noteUnpaired(left, fits)
		return left
	}
	for right := 0; g.order == "any" && right < len(s.rights); right++ {
		if !s.Paired(right) {
			g.noteCall(&s.rights[right], ": unexpected call")
			break
		}
	}
	return len(s.lefts)
}

// noteUnpaired prefers to show how a spare call to the same tool differs.
func (g *grader) noteUnpaired(left int, fits func(left, right int) bool) {
	s := &g.search
nextRight:
	for right := range s.rights {
		if s.Paired(right) || s.rights[right].name != s.lefts[left].name {
			continue
		}
		for later := left + 1; later < len(s.lefts); later++ {
			if fits(later, right) {
				continue nextRight
			}
		}
		g.noteMismatch(s.sides(left, right))
		return
	}
	if s.leftIsOutput {
		g.noteCall(&s.lefts[left], ": unexpected call")
	} else {
		g.noteCall(&s.lefts[left], ": missing call")
	}
}

// checkIDs notes it if no pairing of the calls keeps the ids consistent. It
// returns false if it gave up. Those of the final answer are already bound.
func (g *grader) checkIDs() (decided bool) {
	s := &g.search
	s.pinned, s.pairings, s.stuck = slices.Repeat([]int{-1}, len(s.lefts)), 0, 0
	// Where all of a left's ids are compared, each must stand for one that is used as often.
	if !s.leftIsOutput {
		g.ids.lesser = g.ids.want
	} else if g.arguments == "exact" && !slices.ContainsFunc(s.rights, func(c call) bool { return c.arguments == nil }) {
		g.ids.lesser = g.ids.got
	}
	found := g.pairGreedily() || g.pairConsistently()
	g.ids.lesser = nil
	if !found {
		g.note = append(appendStep(g.note, &s.lefts[s.stuck]), ": however the calls are paired, an id does not differ consistently"...)
	}
	return found || s.pairings <= maxPairings
}

// pairGreedily gives each left the first right that fits, which mostly works and
// is far quicker on long transcripts.
func (g *grader) pairGreedily() bool {
	s, start := &g.search, len(g.ids.bindings)
	taken := make([]bool, len(s.rights))
	for left := range s.lefts {
		right, bound := 0, len(g.ids.bindings)
		for ; right < len(taken) && (taken[right] || !g.fit(s.sides(left, right))); right++ {
			g.ids.unbind(bound)
		}
		if right == len(taken) {
			g.ids.unbind(start)
			return false
		}
		taken[right] = true
	}
	return true
}

// pairConsistently pairs the calls under the ids bound so far. If the pairs
// then contradict each other, it tries every partner for the first call that
// binds a new id.
func (g *grader) pairConsistently() bool {
	s := &g.search
	if s.pairings++; s.pairings > maxPairings {
		return false
	}
	if left := s.Pair(len(s.lefts), len(s.rights), func(left, right int) bool {
		return (s.pinned[left] < 0 || s.pinned[left] == right) && g.wouldFit(s.sides(left, right))
	}); left >= 0 {
		s.stuck = max(s.stuck, left)
		return false
	}
	bound, first, left := len(g.ids.bindings), -1, 0
	for ; left < len(s.lefts) && g.fit(s.sides(left, s.Partner(left))); left++ {
		if first < 0 && len(g.ids.bindings) > bound {
			first = left
		}
	}
	if left == len(s.lefts) {
		return true
	}
	for right := range s.rights {
		g.ids.unbind(bound)
		if s.pinned[first] = right; g.fit(s.sides(first, right)) && g.pairConsistently() {
			return true
		}
	}
	g.ids.unbind(bound)
	s.pinned[first] = -1
	return false
}
