package jsontree

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A decimal is sign × 0.digits × 10^exponent. Its digits start and end with
// one that is not zero, and may have the literal's point among them.
type decimal struct {
	sign     int
	digits   string
	exponent int64
}

func parseDecimal(literal string) decimal {
	d := decimal{sign: 1}
	if literal[0] == '-' {
		d.sign, literal = -1, literal[1:]
	}
	point, first, last, end := -1, -1, -1, 0
	for ; end < len(literal) && literal[end]|0x20 != 'e'; end++ {
		if literal[end] == '.' {
			point = end
		} else if literal[end] != '0' {
			if last = end; first < 0 {
				first = end
			}
		}
	}
	if first < 0 {
		return decimal{}
	}
	if end < len(literal) {
		d.exponent, _ = strconv.ParseInt(literal[end+1:], 10, 62) // saturates, with room for the shift below
	}
	if point < 0 {
		point = end
	}
	if d.exponent += int64(point - first); point < first {
		d.exponent++
	}
	d.digits = literal[first : last+1]
	return d
}

// compareNumbers orders two literals by their exact values.
func compareNumbers(a, b string) int {
	x, y := parseDecimal(a), parseDecimal(b)
	if x.sign != y.sign {
		return x.sign - y.sign
	}
	if x.exponent != y.exponent {
		return x.sign * cmp.Compare(x.exponent, y.exponent)
	}
	for a, b = x.digits, y.digits; a != "" && b != ""; a, b = a[1:], b[1:] {
		if a, b = strings.TrimPrefix(a, "."), strings.TrimPrefix(b, "."); a[0] != b[0] {
			return x.sign * (int(a[0]) - int(b[0]))
		}
	}
	return x.sign * (len(a) - len(b))
}

// within reports whether two literals of different values are at most tolerance apart.
func within(a, b string, tolerance float64) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	if errX != nil || errY != nil {
		return false // beyond 1e308
	}
	gap, rounding := math.Abs(x-y), (math.Abs(x)+math.Abs(y)+tolerance)*1e-15
	if math.Abs(gap-tolerance) > rounding {
		return gap < tolerance
	}
	// Floats cannot tell: 1.1 is within 0.1 of 1, and 2^53+1 is not within 0.5 of 2^53.
	exactGap := new(big.Rat).Sub(exact(a, x), exact(b, y))
	return exactGap.Abs(exactGap).Cmp(exact(strconv.FormatFloat(tolerance, 'e', -1, 64), tolerance)) <= 0
}

func exact(literal string, rounded float64) *big.Rat {
	value := new(big.Rat)
	if rounded != 0 { // else 1e-999999999 would be written out in full
		value.SetString(literal)
	}
	return value
}
