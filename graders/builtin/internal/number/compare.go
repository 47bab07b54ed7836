package number

import (
	"math"
	"strconv"
)

// A Tolerance is how far an answer may be from the expected number. The larger
// of its two allowances holds. The zero Tolerance allows nothing.
type Tolerance struct{ Absolute, Relative float64 }

// Allows reports whether answer is close enough to expected. The arithmetic is
// exact, so 0.31 is within 0.01 of 0.3.
func (t Tolerance) Allows(answer, expected *Number) bool {
	if answer.Symbolic || expected.Symbolic {
		return false
	}
	if !answer.isFraction() && !expected.isFraction() {
		a, b := &answer.numerator, &expected.numerator
		equal := a.digits == b.digits && a.exponent == b.exponent && (a.negative == b.negative || a.isZero())
		if equal || t == (Tolerance{}) {
			return equal
		}
	}
	aTop, aBottom := answer.terms()
	bTop, bBottom := expected.terms()

	// Floating point settles all but the closest calls.
	a, b := aTop.float()/aBottom.float(), bTop.float()/bBottom.float()
	excess := math.Abs(a-b) - max(t.Absolute, t.Relative*math.Abs(b))
	if math.Abs(excess) > 1e-9*(math.Abs(a)+math.Abs(b)) {
		return excess < 0
	}
	// Everything is multiplied by both denominators.
	wanted := bTop.times(aBottom)
	gap := distance(aTop.times(bBottom), wanted)
	return gap.isZero() || compareSize(gap, asWritten(t.Absolute).times(aBottom).times(bBottom)) <= 0 ||
		compareSize(gap, asWritten(t.Relative).times(wanted)) <= 0
}

// asWritten returns the shortest decimal that x stands for.
func asWritten(x float64) decimal {
	s := scanner{text: strconv.FormatFloat(math.Abs(x), 'e', -1, 64)}
	d, _ := s.literal()
	return d
}
