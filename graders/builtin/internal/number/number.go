package number

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Arithmetic is exact up to this many significant digits. Comparing decimals
// for equality has no such limit.
const maxDigits = 1000

// A Number is a fraction of two decimals.
type Number struct {
	Text     string // how it was written, in ASCII where possible
	Symbolic bool   // it is something like \sqrt{2} or 1/0, and equals nothing

	numerator   decimal
	denominator decimal // the zero decimal stands for 1
}

// A decimal is digits × 10^exponent. Digits have no zero at either end, so zero
// has none at all.
type decimal struct {
	negative bool
	digits   string
	exponent int64
}

func newDecimal(whole, fraction string) decimal {
	digits, exponent := whole, int64(0)
	if fraction != "" {
		digits, exponent = whole+fraction, -int64(len(fraction))
	}
	for digits != "" && digits[0] == '0' {
		digits = digits[1:]
	}
	for digits != "" && digits[len(digits)-1] == '0' {
		digits, exponent = digits[:len(digits)-1], exponent+1
	}
	return decimal{digits: digits}.shifted(exponent)
}

func (d decimal) shifted(power int64) decimal {
	if d.digits != "" {
		d.exponent += power
	}
	return d
}

// split returns d as an integer and a power of ten.
func (d decimal) split() (*big.Int, int64) {
	if len(d.digits) > maxDigits {
		// A last 1 keeps the value strictly between its neighbours.
		d.digits, d.exponent = d.digits[:maxDigits]+"1", d.exponent+int64(len(d.digits)-maxDigits-1)
	}
	integer, _ := new(big.Int).SetString("0"+d.digits, 10)
	if d.negative {
		integer.Neg(integer)
	}
	return integer, d.exponent
}

// split returns n as a fraction and a power of ten.
func (n Number) split() (*big.Rat, int64) {
	top, power := n.numerator.split()
	if n.denominator.digits == "" {
		return new(big.Rat).SetInt(top), power
	}
	bottom, bottomPower := n.denominator.split()
	return new(big.Rat).SetFrac(top, bottom), power - bottomPower
}

func scaled(r *big.Rat, power int64) *big.Rat {
	factor := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(max(power, -power)), nil))
	if power < 0 {
		return r.Quo(r, factor)
	}
	return r.Mul(r, factor)
}

func (n Number) over(bottom Number) Number {
	symbolic := n.Symbolic || bottom.Symbolic || bottom.numerator.digits == "" || n.denominator.digits != "" || bottom.denominator.digits != ""
	return Number{Symbolic: symbolic, numerator: n.numerator, denominator: bottom.numerator}
}

// small returns d if it is a whole number from 0 to 999,999,999.
func (d decimal) small() (value int64, ok bool) {
	if d.negative || d.exponent < 0 || int64(len(d.digits))+d.exponent > 9 {
		return 0, false
	}
	value, _ = strconv.ParseInt("0"+d.digits+strings.Repeat("0", int(d.exponent)), 10, 64)
	return value, true
}

// isProper reports whether n can be the second half of a mixed number.
func (n Number) isProper() bool {
	top, topOK := n.numerator.small()
	bottom, bottomOK := n.denominator.small()
	return topOK && bottomOK && top < bottom
}

// plus returns the mixed number of a whole n and a proper fraction.
func (n Number) plus(part Number) Number {
	whole, ok := n.numerator.small()
	top, _ := part.numerator.small()
	bottom, _ := part.denominator.small()
	return Number{Symbolic: !ok, numerator: newDecimal(strconv.FormatInt(whole*bottom+top, 10), ""), denominator: part.denominator}
}

// toThe returns a decimal n raised to a power.
func (n Number) toThe(power int64) Number {
	d, size := n.numerator, max(power, -power)
	if d.digits == "1" && max(d.exponent, -d.exponent) <= math.MaxInt64>>2/max(size, 1) {
		return Number{numerator: decimal{digits: "1", exponent: d.exponent * power}}
	}
	if d.digits == "" || size > maxDigits/int64(len(d.digits)) || max(d.exponent, -d.exponent) > math.MaxInt32 {
		return Number{Symbolic: true}
	}
	base, exponent := d.split()
	raised := Number{numerator: newDecimal(base.Exp(base, big.NewInt(size), nil).String(), "").shifted(exponent * size)}
	if power < 0 {
		return Number{numerator: decimal{digits: "1"}}.over(raised)
	}
	return raised
}
