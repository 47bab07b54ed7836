package number

import (
	"math"
	"math/big"
	"strconv"
)

// A Tolerance is how far an answer may be from the expected number. The larger
// of its two allowances holds. The zero Tolerance allows nothing.
type Tolerance struct{ Absolute, Relative float64 }

// Allows reports whether answer is close enough to expected. The arithmetic is
// exact, so 0.31 is within 0.01 of 0.3.
func (t Tolerance) Allows(answer, expected Number) bool {
	if answer.Symbolic || expected.Symbolic {
		return false
	}
	if answer.denominator.digits == "" && expected.denominator.digits == "" {
		a, b := answer.numerator, expected.numerator
		equal := a == b || a.digits == "" && b.digits == ""
		if equal || t == (Tolerance{}) {
			return equal
		}
	}
	// Floating point settles all but the closest calls.
	a, b := answer.float(), expected.float()
	excess := math.Abs(a-b) - max(t.Absolute, t.Relative*math.Abs(b))
	if math.Abs(excess) > 1e-9*(math.Abs(a)+math.Abs(b)) {
		return excess < 0
	}
	return t.allowsExactly(answer, expected)
}

func (t Tolerance) allowsExactly(answer, expected Number) bool {
	a, aPower := answer.split()
	b, bPower := expected.split()
	if a.Sign() == 0 {
		aPower = bPower
	} else if b.Sign() == 0 {
		bPower = aPower
	}
	// Powers such as 1e999999999 cannot be written out. Beyond this bound they
	// dwarf any digits and tolerance, so drawing them in changes no answer.
	const bound = 5 * maxDigits
	top := max(aPower, bPower)
	shift := top - min(max(top, -bound), bound)
	a, b = scaled(a, max(aPower-shift, -3*bound)), scaled(b, max(bPower-shift, -3*bound))

	distance := a.Abs(a.Sub(a, b))
	return distance.Cmp(asWritten(t.Absolute)) <= 0 || distance.Cmp(b.Mul(b.Abs(b), asWritten(t.Relative))) <= 0
}

// asWritten returns the shortest decimal that x stands for.
func asWritten(x float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64))
	return r
}

// float returns n roughly, or NaN if it is extreme.
func (n Number) float() float64 {
	if n.denominator.digits == "" {
		return n.numerator.float()
	}
	return n.numerator.float() / n.denominator.float()
}

func (d decimal) float() float64 {
	var x float64
	leading := d.digits[:min(len(d.digits), 17)]
	for i := range len(leading) {
		x = 10*x + float64(leading[i]-'0')
	}
	power := d.exponent + int64(len(d.digits)-len(leading))
	if power < -100 || power > 100 {
		return math.NaN()
	}
	if d.negative {
		x = -x
	}
	return x * math.Pow10(int(power))
}
