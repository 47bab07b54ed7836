package number

import (
	"cmp"
	"math"
	"strings"
)

// Arithmetic is exact up to this many significant digits. Comparing two decimals
// has no such limit.
const maxDigits = 1000

// A decimal is digits × 10^exponent. Digits have no zero at either end, so zero
// has none at all. Unlike math/big, this takes 1e999999999 in its stride, and
// does not double the module's size.
type decimal struct {
	negative bool
	digits   string
	exponent int64
}

var one = decimal{digits: "1"}

func newDecimal(whole, fraction string) decimal {
	digits := whole
	if fraction != "" {
		digits += fraction
	}
	start, end := 0, len(digits)
	for start < end && digits[start] == '0' {
		start++
	}
	if start == end {
		return decimal{}
	}
	for digits[end-1] == '0' {
		end--
	}
	return decimal{digits: digits[start:end], exponent: int64(len(whole) - end)}
}

func (d decimal) isZero() bool { return d.digits == "" }

// shifted returns d × 10^power.
func (d decimal) shifted(power int64) decimal {
	if !d.isZero() {
		d.exponent += power
	}
	return d
}

// magnitude is the power of ten just above d.
func (d decimal) magnitude() int64 { return d.exponent + int64(len(d.digits)) }

// compareSize compares absolute values.
func compareSize(a, b decimal) int {
	if a.isZero() || b.isZero() {
		return cmp.Compare(len(a.digits), len(b.digits))
	}
	return cmp.Or(cmp.Compare(a.magnitude(), b.magnitude()), strings.Compare(a.digits, b.digits))
}

// shortened ends overlong digits in a 1, which keeps the value strictly between
// its neighbours of maxDigits digits.
func (d decimal) shortened() decimal {
	if excess := len(d.digits) - maxDigits; excess > 1 {
		d.digits, d.exponent = d.digits[:maxDigits]+"1", d.exponent+int64(excess-1)
	}
	return d
}

func (d decimal) times(e decimal) decimal {
	if e == one {
		return d
	}
	places := make([]int32, len(d.digits)+len(e.digits))
	for i := range len(d.digits) {
		for j := range len(e.digits) {
			places[i+j+1] += int32(d.digits[i]-'0') * int32(e.digits[j]-'0')
		}
	}
	product := fromPlaces(places).shifted(d.exponent + e.exponent)
	product.negative = d.negative != e.negative
	return product
}

// distance returns |a - b|.
func distance(a, b decimal) decimal {
	if compareSize(a, b) < 0 {
		a, b = b, a
	}
	if b.isZero() {
		return decimal{digits: a.digits, exponent: a.exponent}
	}
	// This far below every digit of a and of a tolerance, only b's sign matters.
	b.exponent = max(b.exponent, a.exponent-10*maxDigits)
	lowest, top := min(a.exponent, b.exponent), a.magnitude()+1
	places := make([]int32, top-lowest)
	add := func(d decimal, sign int32) {
		for i := range len(d.digits) {
			places[top-d.magnitude()+int64(i)] += sign * int32(d.digits[i]-'0')
		}
	}
	if add(a, 1); a.negative == b.negative {
		add(b, -1)
	} else {
		add(b, 1)
	}
	return fromPlaces(places).shifted(lowest)
}

// fromPlaces carries and borrows through sums of digits, the highest place first.
func fromPlaces(places []int32) decimal {
	digits := make([]byte, len(places))
	var carry int32
	for i := len(places) - 1; i >= 0; i-- {
		sum := places[i] + carry + 10 // a place borrows at most once
		digits[i], carry = '0'+byte(sum%10), sum/10-1
	}
	return newDecimal(string(digits), "")
}

// float returns d roughly, or NaN if it is extreme.
func (d decimal) float() (x float64) {
	leading := d.digits[:min(len(d.digits), 17)]
	for i := range len(leading) {
		x = 10*x + float64(leading[i]-'0')
	}
	power := d.magnitude() - int64(len(leading))
	if power < -100 || power > 100 {
		return math.NaN()
	}
	if d.negative {
		x = -x
	}
	return x * math.Pow10(int(power))
}
