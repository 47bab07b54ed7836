package statsgate

import "math"

// A Range holds the least and greatest possible score.
type Range struct{ Min, Max float64 }

func (r Range) span() float64 { return r.Max - r.Min }

// ofDifferences is the range of one score minus another.
func (r Range) ofDifferences() Range { return Range{-r.span(), r.span()} }

// An Estimate describes one arm's metric, or a candidate's minus the
// baseline's. A unit is a case or, with clusters, the mean of one cluster.
type Estimate struct {
	Value        float64 // the mean of the units, from complete cases alone
	Lower, Upper float64 // each missing result counted at its worst for that end
	Stderr       float64 // the conventional one; with clusters, the cluster-robust one of CaseMean
	Method       Method

	// With clusters, the plain mean of the complete cases, and of all cases
	// filled as for Lower and for Upper.
	CaseMean, CaseLower, CaseUpper float64

	Cases    int // to which the metric applies
	Complete int // cases with no missing result
	Units    int // complete or not
	Missing  int // results
	LeftOut  int // cases to which the metric does not apply

	Plan Plan // how the interval would narrow with more units like these
}

func newEstimate(method Method, tail float64) Estimate {
	nan := math.NaN()
	return Estimate{
		Value: nan, Lower: nan, Upper: nan, Stderr: nan, Method: method,
		CaseMean: nan, CaseLower: nan, CaseUpper: nan,
		Plan: Plan{SD: nan, Tail: tail},
	}
}

// HasInterval reports whether Lower and Upper are known.
func (e *Estimate) HasInterval() bool { return finite(e.Lower) && finite(e.Upper) }

// HalfWidth is half the distance between the rounded ends.
func (e *Estimate) HalfWidth() float64 { return Round((Round(e.Upper) - Round(e.Lower)) / 2) }

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// end returns one end of the interval for the mean of the units: the lower
// if side is -1 and the upper if it is +1. Limits is nil if they have no range.
func (e *Estimate) end(units *tally, limits *Range, side float64) float64 {
	n, tail := float64(units.n), e.Plan.Tail
	switch {
	case e.Method == Fixed:
		return units.mean()
	case e.Method == ClopperPearson && side < 0:
		return binomialLower(units.sum(), n, tail)
	case e.Method == ClopperPearson:
		return 1 - binomialLower(n-units.sum(), n, tail)
	case e.Method.Approximate() && units.n < MinUnits:
		return math.NaN()
	}

	seen := units.extent()
	if (e.Method == T || limits == nil) && !(seen.span() > 1e-9) {
		return math.NaN() // with no spread there is no scale for the error
	}
	if e.Method == T {
		return units.mean() + float64(side*studentCritical(tail, n-1)*units.sd())/math.Sqrt(n)
	}
	if limits == nil {
		limits = &Range{seen.Min - seen.span(), seen.Max + seen.span()}
		return bound(units, limits.edge(side), critical(tail))
	}
	// Jackknife values can fall outside the metric's range.
	widened := Range{min(limits.Min, seen.Min), max(limits.Max, seen.Max)}
	return min(max(bound(units, widened.edge(side), critical(tail)), limits.Min), limits.Max)
}

func (r Range) edge(side float64) float64 {
	if side < 0 {
		return r.Min
	}
	return r.Max
}

// setEnds computes the interval from the units as filled for each end.
func (e *Estimate) setEnds(units func(side float64) *tally, scores *Range, paired bool) {
	if scores != nil && paired {
		scores = new(scores.ofDifferences())
	}
	e.Lower, e.Upper = e.end(units(-1), scores, -1), e.end(units(+1), scores, +1)
	if !e.HasInterval() {
		e.Lower, e.Upper = math.NaN(), math.NaN()
	}
}

// setPilot records the spread of the complete units.
func (e *Estimate) setPilot(units *tally, scores *Range) {
	e.Plan.SD = units.sd()
	e.Stderr = e.Plan.SD / math.Sqrt(float64(units.n))
	switch {
	case e.Method == T: // its width does not depend on a range
	case scores != nil:
		e.Plan.Span = scores.span()
	case units.n > 0:
		e.Plan.Span = 1.5 * units.extent().span() // from the middle to a padded edge
	}
}
