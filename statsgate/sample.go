package statsgate

import (
	"math"
	"slices"
)

// Scores returns the score of each repeat of case i, NaN for a missing one, or
// nothing if the metric does not apply to the case. It may reuse the slice.
type Scores func(i int) []float64

// Each returns the Scores of cases that have one repeat each.
func Each(scores []float64) Scores {
	return func(i int) []float64 { return scores[i : i+1] }
}

// A Sample is one arm's scores or, with a Baseline, the differences between
// two arms on the same cases.
type Sample struct {
	Cases    int
	Scores   Scores
	Baseline Scores  // nil for one arm
	Range    *Range  // must hold every score; nil if unbounded
	Reduce   Reduce  // each case needs at least Reduce.K repeats
	Clusters []int32 // each case's cluster, numbered from 0; nil if cases are independent
}

// Estimate returns the sample's mean with an interval, each end of which is
// wrong with chance tail. The method is T, Fixed, or empty for the default.
func (s Sample) Estimate(method Method, tail float64) (Estimate, Changes) {
	complete := s.gather(0)
	if method == "" {
		method = s.defaultMethod(complete)
	}
	e := newEstimate(method, tail)
	e.Complete, e.Missing, e.LeftOut = complete.cases, complete.missing, complete.leftOut
	e.Cases, e.Units = s.Cases-e.LeftOut, s.Cases-e.LeftOut
	e.Value = complete.units.mean()
	e.setPilot(&complete.units, s.Range)
	if s.Clusters != nil {
		e.Units = 0
		for _, c := range complete.clusters {
			if c.applies {
				e.Units++
			}
		}
		e.CaseMean, e.Stderr = complete.caseMean(), complete.robustStderr()
	}
	if e.Complete == 0 || (e.Missing > 0 && s.Range == nil) {
		return e, complete.Changes
	}

	e.setEnds(func(side float64) *tally {
		filled := complete
		if e.Missing > 0 {
			filled = s.gather(side)
		}
		if s.Clusters != nil && side < 0 {
			e.CaseLower = filled.caseMean()
		} else if s.Clusters != nil {
			e.CaseUpper = filled.caseMean()
		}
		return &filled.units
	}, s.Range, s.Baseline != nil)
	return e, complete.Changes
}

// Case returns the score of case i, or its difference from the baseline's. It
// is NaN if any result is missing or the metric does not apply.
func (s Sample) Case(i int) (score float64, missing int) {
	score, baseline, missing, repeats := s.read(i, 0, 0)
	if repeats == 0 {
		return math.NaN(), 0
	}
	if missing > 0 {
		return math.NaN(), missing
	}
	return score - baseline, 0
}

// defaultMethod may look at the scores: on zeros and ones in the range 0 to 1
// Clopper-Pearson is the exact form of the bound that would otherwise be used.
func (s Sample) defaultMethod(g *gathered) Method {
	switch {
	case s.Range == nil:
		return Padded
	case *s.Range == Range{0, 1} && s.Baseline == nil && s.Clusters == nil && !g.repeated && g.units.binary():
		return ClopperPearson
	}
	return Bounded
}

// gathered is the outcome of one pass over the cases.
type gathered struct {
	Changes
	units                   tally
	clusters                []cluster
	cases, missing, leftOut int
	repeated                bool
}

type cluster struct {
	sum     float64
	cases   int32
	applies bool
}

// gather forms the units. Side 0 takes complete cases only; -1 and +1 take all,
// filling the gaps so as to push the mean down or up.
func (s Sample) gather(side float64) *gathered {
	g := &gathered{units: tally{room: s.Cases}}
	if len(s.Clusters) > 0 {
		g.clusters = make([]cluster, slices.Max(s.Clusters)+1)
		g.units.room = len(g.clusters)
	}
	var fill, baselineFill float64
	if side != 0 {
		fill, baselineFill = s.Range.edge(side), s.Range.edge(-side)
	}
	for i := range s.Cases {
		x, baseline, missing, repeats := s.read(i, fill, baselineFill)
		g.repeated = g.repeated || repeats > 1
		if repeats == 0 {
			g.leftOut++
			continue
		}
		if g.clusters != nil {
			g.clusters[s.Clusters[i]].applies = true
		}
		if g.missing += missing; missing > 0 && side == 0 {
			continue
		}
		if s.Baseline != nil {
			g.count(Change(x, baseline))
			x -= baseline
		}
		g.cases++
		if g.clusters == nil {
			g.units.add(x)
		} else {
			c := &g.clusters[s.Clusters[i]]
			c.sum, c.cases = c.sum+x, c.cases+1
		}
	}
	for _, c := range g.clusters {
		if c.cases > 0 {
			g.units.add(c.sum / float64(c.cases))
		}
	}
	return g
}

// read returns both arms' scores on case i, and the most repeats that either has.
func (s *Sample) read(i int, fill, baselineFill float64) (score, baseline float64, missing, repeats int) {
	scores, others := s.Scores(i), noBaseline
	if s.Baseline != nil {
		others = s.Baseline(i)
	}
	if len(scores) == 1 && len(others) == 1 && !math.IsNaN(scores[0]-others[0]) {
		return scores[0], others[0], 0, 1
	}
	score, missing = s.reduce(scores, fill)
	if s.Baseline == nil {
		return score, 0, missing, len(scores)
	}
	baseline, gaps := s.reduce(others, baselineFill)
	if missing += gaps; len(scores) == 0 || len(others) == 0 {
		missing = max(missing, 1) // the metric applies to one arm only
	}
	return score, baseline, missing, max(len(scores), len(others))
}

var noBaseline = []float64{0}

// reduce returns a case's score, with fill for each missing repeat.
func (s *Sample) reduce(repeats []float64, fill float64) (score float64, missing int) {
	if len(repeats) == 0 {
		return fill, 0
	}
	for _, x := range repeats {
		if math.IsNaN(x) {
			x = fill
			missing++
		}
		score += x
	}
	return s.Reduce.Of(score, len(repeats)), missing
}

func (g *gathered) caseMean() (sum float64) {
	for _, c := range g.clusters {
		sum += c.sum
	}
	return sum / float64(g.cases)
}

// robustStderr is the cluster-robust standard error of the case mean, with the
// usual correction for few clusters.
func (g *gathered) robustStderr() float64 {
	if g.units.n < 2 {
		return math.NaN()
	}
	mean, n, squares := g.caseMean(), float64(g.units.n), 0.0
	for _, c := range g.clusters {
		residual := c.sum - float64(float64(c.cases)*mean)
		squares += float64(residual * residual)
	}
	return math.Sqrt(float64(squares*n)/(n-1)) / float64(g.cases)
}
