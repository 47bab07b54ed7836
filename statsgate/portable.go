package statsgate

import (
	"math"
	"strconv"
)

// Results must be the same bits on every CPU. So every product that feeds a
// sum is wrapped in float64(), which forbids a fused multiply-add, and the
// series below replace math.Log and math.Exp, which differ between CPUs.

// Round rounds x to the nine decimals at which results are compared and
// printed. It never returns -0.
func Round(x float64) float64 {
	if x != math.Trunc(x) {
		var buf [32]byte
		x, _ = strconv.ParseFloat(string(strconv.AppendFloat(buf[:0], x, 'f', 9, 64)), 64)
	}
	if x == 0 {
		return 0
	}
	return x
}

// ln is the natural logarithm of a positive, finite x.
func ln(x float64) float64 {
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 { // keeps full precision just above 1
		m, e = m+m, e-1
	}
	return float64(float64(e)*math.Ln2) + twiceAtanh((m-1)/(m+1))
}

// ln1p is ln(1+x), without losing the digits of a small x.
func ln1p(x float64) float64 {
	if math.Abs(x) > 0.25 {
		return ln(1 + x)
	}
	return twiceAtanh(x / (2 + x))
}

// twiceAtanh is ln((1+v)/(1-v)), to full precision for |v| up to 0.18.
func twiceAtanh(v float64) float64 {
	square, sum := float64(v*v), 0.0
	for k := 23.0; k > 0; k -= 2 {
		sum = float64(sum*square) + 2/k
	}
	return float64(v * sum)
}

// exp is e to the power x, for x up to 0.
func exp(x float64) float64 {
	if x < -745 {
		return 0
	}
	twos := math.Round(x / math.Ln2)
	rest, sum := x-float64(twos*math.Ln2), 1.0
	for k := 15.0; k > 0; k-- {
		sum = 1 + float64(sum*rest)/k
	}
	return math.Ldexp(sum, int(twos))
}
