package statsgate

import "math"

// Change is +1 if a case's score is above the baseline's, -1 if below, and 0
// otherwise. Equal repeats summed in another order can differ in their last
// bits, which is no change.
func Change(score, baseline float64) int {
	d, noise := score-baseline, 1e-14*math.Abs(score)
	return oneIf(d > noise) - oneIf(d < -noise)
}

// Changes counts the complete cases on which a candidate scores above and
// below the baseline.
type Changes struct{ Above, Below int }

func (c *Changes) count(change int) {
	c.Above += oneIf(change > 0)
	c.Below += oneIf(change < 0)
}

// oneIf compiles to no branch, which matters where b is as good as random.
func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
