package statsgate

import "slices"

// Counts adds the counts of case i, over all its repeats, to sum, and returns
// how many of those repeats are missing.
type Counts func(i int, sum []float64) (missing int)

// A Corpus is like a Sample, for a metric that is a formula of summed counts
// and not a mean of scores.
type Corpus struct {
	Cases    int
	Formula  Formula
	Width    int // how many counts a case has
	Counts   Counts
	Baseline Counts  // nil for one arm
	Range    *Range  // of the formula; nil if unbounded
	Clusters []int32 // as in a Sample
}

// Estimate returns the metric with a jackknife interval. With any result
// missing there is neither, because no worst case can be filled in for counts.
// The method is T, Fixed, or empty for the default.
func (c Corpus) Estimate(method Method, tail float64) Estimate {
	if method == "" {
		method = Jackknife
	}
	e := newEstimate(method, tail)
	e.Cases = c.Cases
	arms := []*corpusArm{c.newArm(c.Counts, +1)}
	if c.Baseline != nil {
		arms = append(arms, c.newArm(c.Baseline, -1))
	}
	for i := range c.Cases {
		missing := 0
		for _, arm := range arms {
			missing += arm.counts(i, arm.total)
		}
		if e.Missing += missing; missing == 0 {
			e.Complete++
		}
	}
	units := c.units()
	for range units {
		e.Units++
	}
	if e.Missing > 0 || e.Complete == 0 {
		return e
	}
	e.Value = 0
	for _, arm := range arms {
		e.Value += float64(arm.sign * c.Formula(arm.total))
	}

	pseudo := c.pseudoValues(arms, units, e.Units, e.Value)
	if pseudo != nil {
		e.setPilot(pseudo, c.Range)
	}
	if method == Fixed {
		e.Lower, e.Upper = e.Value, e.Value
	} else if pseudo != nil {
		e.setEnds(func(float64) *tally { return pseudo }, c.Range, c.Baseline != nil)
	}
	return e
}

type corpusArm struct {
	counts Counts
	sign   float64
	total  []float64
}

func (c Corpus) newArm(counts Counts, sign float64) *corpusArm {
	return &corpusArm{counts, sign, make([]float64, c.Width)}
}

// unitCases yields the cases of each unit.
type unitCases func(yield func([]int32) bool)

func (c Corpus) units() unitCases {
	order := make([]int32, c.Cases)
	for i := range order {
		order[i] = int32(i)
	}
	if c.Clusters != nil {
		slices.SortFunc(order, func(a, b int32) int { return int(c.Clusters[a] - c.Clusters[b]) })
	}
	return func(yield func([]int32) bool) {
		for rest := order; len(rest) > 0; {
			size := 1
			for c.Clusters != nil && size < len(rest) && c.Clusters[rest[size]] == c.Clusters[rest[0]] {
				size++
			}
			if !yield(rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// pseudoValues returns n numbers whose mean is value and whose spread is that
// of the metric as each unit is left out in turn, or nil if it is then undefined.
func (c Corpus) pseudoValues(arms []*corpusArm, units unitCases, n int, value float64) *tally {
	shifts := make([]float64, 0, n)
	rest, sum := make([]float64, c.Width), 0.0
	for cases := range units {
		shift := -value
		for _, arm := range arms {
			clear(rest)
			for _, i := range cases {
				arm.counts(int(i), rest)
			}
			for j, total := range arm.total {
				rest[j] = total - rest[j]
			}
			shift += float64(arm.sign * c.Formula(rest))
		}
		shifts, sum = append(shifts, shift), sum+shift
	}
	if !finite(sum) {
		return nil
	}
	mean := sum / float64(n)
	pseudo := &tally{rest: shifts[:0]} // it never overtakes the loop that feeds it
	for _, shift := range shifts {
		pseudo.add(value + float64(float64(n-1)*(mean-shift)))
	}
	return pseudo
}
