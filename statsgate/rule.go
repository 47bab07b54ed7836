package statsgate

import "math"

// A Rule says on which side of a threshold an interval must lie.
type Rule struct {
	Threshold   float64
	Below       bool    // the interval must lie below the threshold, not above
	Paired      bool    // it judges a candidate minus the baseline, not one arm
	Superiority bool    // reaching the threshold is not enough
	HalfWidth   float64 // if above 0, the widest that a nominating interval may be, either side
}

// MinEffect is the rule that a candidate scores above the baseline by more than effect.
func MinEffect(effect float64) Rule { return Rule{Threshold: effect, Paired: true, Superiority: true} }

// Margin is the rule that a candidate scores below the baseline by no more than margin.
func Margin(margin float64) Rule { return Rule{Threshold: -margin, Paired: true} }

// AtLeast is the rule that an arm's own metric is x or more.
func AtLeast(x float64) Rule { return Rule{Threshold: x} }

// AtMost is the rule that an arm's own metric is x or less.
func AtMost(x float64) Rule { return Rule{Threshold: x, Below: true} }

// LowerIsBetter mirrors a rule against the baseline, for a metric such as cost.
// AtLeast and AtMost already say which way they point, and stay as they are.
func (r Rule) LowerIsBetter() Rule {
	if r.Paired {
		r.Threshold, r.Below = -r.Threshold, true
	}
	return r
}

// Clears reports whether x is on the right side of the threshold, to nine decimals.
func (r Rule) Clears(x float64) bool {
	threshold := r.Threshold
	if x != threshold && math.Abs(x-threshold) < 2e-9 { // only here can rounding matter
		x, threshold = Round(x), Round(threshold)
	}
	if x == threshold {
		return !r.Superiority
	}
	if r.Below {
		return x < threshold
	}
	return x > threshold
}

// A Ground is the fact that settled a verdict.
type Ground int

// The grounds. The last four leave the verdict open.
const (
	NothingComplete Ground = iota // no case has all its results
	Identical                     // the arms do not differ; this has no error guarantee
	RuledOut                      // the whole interval is on the wrong side
	Cleared                       // the whole interval is on the right side
	NoInterval                    // the method cannot bound these results
	Straddles                     // the interval holds the threshold
	CaseMeanFails                 // the mean over clusters clears, and that over cases does not
	TooWide                       // the interval clears, but is wider than HalfWidth
)

// Judge applies the rule. Identical says that the two arms' outputs and scores
// are all the same; it matters only to a rule against the baseline.
func (r Rule) Judge(e Estimate, identical bool) (Verdict, Ground) {
	ground := r.ground(&e, identical)
	switch {
	case ground == RuledOut, ground == Identical && r.Superiority:
		return Culled, ground
	case ground == Cleared, ground == Identical:
		return Nominated, ground
	case ground == NothingComplete, e.Missing > 0:
		return Inconclusive, ground
	}
	return Indeterminate, ground
}

func (r Rule) ground(e *Estimate, identical bool) Ground {
	worst, best, worstCaseMean := e.Lower, e.Upper, e.CaseLower
	if r.Below {
		worst, best, worstCaseMean = e.Upper, e.Lower, e.CaseUpper
	}
	switch {
	case e.Complete == 0:
		return NothingComplete
	case identical && r.Paired && e.Missing == 0:
		return Identical
	case !e.HasInterval():
		return NoInterval
	case !r.Clears(best):
		return RuledOut
	case !r.Clears(worst):
		return Straddles
	case !math.IsNaN(worstCaseMean) && !r.Clears(worstCaseMean):
		return CaseMeanFails
	case r.HalfWidth > 0 && e.HalfWidth() > r.HalfWidth:
		return TooWide
	}
	return Cleared
}

// UnitsToDecide returns about how many units in all would settle an open
// verdict, if the truth is the estimate. It is 0 if no number would.
func (r Rule) UnitsToDecide(e Estimate) int {
	units := e.Units + 1
	if e.Method.Approximate() {
		units = max(units, MinUnits)
	}
	var needs []int
	if r.ground(&e, false) != TooWide {
		plan, effect := e.Plan, Round(e.Value)-Round(r.Threshold)
		if r.Paired && e.Method == Bounded && e.Value*effect > 0 {
			plan.Span += math.Abs(e.Value) // the imaginary worst unit is that much further away
		}
		needs = append(needs, plan.UnitsForEffect(math.Abs(effect), DefaultPower))
	}
	if r.HalfWidth > 0 && r.Clears(e.Value) {
		needs = append(needs, e.Plan.UnitsForHalfWidth(r.HalfWidth))
	}
	for _, need := range needs {
		if need == 0 {
			return 0
		}
		units = max(units, need)
	}
	return units
}
