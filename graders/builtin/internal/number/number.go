package number

// A Number is a fraction of two decimals.
type Number struct {
	Text     string // how it was written, in ASCII where possible
	Symbolic bool   // it is something like \sqrt{2} or 1/0, and equals nothing

	numerator   decimal
	denominator decimal // zero if it is no fraction
}

func (n *Number) isFraction() bool { return !n.denominator.isZero() }

// terms returns the numerator and denominator, short enough for arithmetic.
func (n *Number) terms() (top, bottom decimal) {
	if !n.isFraction() {
		return n.numerator.shortened(), one
	}
	return n.numerator.shortened(), n.denominator.shortened()
}

func (n *Number) over(bottom Number) Number {
	symbolic := n.Symbolic || bottom.Symbolic || bottom.numerator.isZero() || n.isFraction() || bottom.isFraction()
	return Number{Symbolic: symbolic, numerator: n.numerator, denominator: bottom.numerator}
}

// isProper reports whether n can be the second half of a mixed number.
func (n *Number) isProper() bool {
	top, bottom := n.numerator, n.denominator
	return !top.negative && !bottom.negative && top.exponent >= 0 && bottom.exponent >= 0 && compareSize(top, bottom) < 0
}

// plus returns the mixed number of a whole n and a proper fraction.
func (n *Number) plus(part Number) Number {
	top, bottom := part.terms()
	top.negative = true
	return Number{numerator: distance(n.numerator.shortened().times(bottom), top), denominator: bottom}
}

// toThe returns a decimal n raised to a power.
func (n *Number) toThe(power int64) Number {
	base, count := n.numerator, max(power, -power)
	if base.isZero() || max(base.exponent, -base.exponent) > 1<<(exponentBits-1)/max(count, 1) {
		return Number{Symbolic: true}
	}
	raised := Number{numerator: one}
	if base.digits == "1" {
		raised.numerator.exponent = base.exponent * power
		return raised
	}
	if count > maxDigits/int64(len(base.digits)) {
		return Number{Symbolic: true}
	}
	for range count {
		raised.numerator = raised.numerator.times(base)
	}
	if power < 0 {
		raised.numerator, raised.denominator = one, raised.numerator
	}
	return raised
}
