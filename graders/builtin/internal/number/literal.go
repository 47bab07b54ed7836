package number

import (
	"strconv"
	"strings"
)

// exponentBits leaves room in an int64 to add a few exponents.
const exponentBits = 61

// literal reads an unsigned decimal such as 1,234.5, .5, 1.5e3 or 1.5*10^3.
func (s *scanner) literal() (d decimal, ok bool) {
	whole, fraction := s.integer(), ""
	if s.peek(0) == '.' && isDigit(s.peek(1)) {
		s.at++
		fraction = s.digits()
	}
	if whole == "" && fraction == "" {
		return d, false
	}
	d = newDecimal(whole, fraction)
	mark := s.at
	if s.eat("e") || s.eat("E") {
		if power, ok := s.signedInteger(); ok {
			return d.shifted(power), true
		}
	} else if s.spaces(); s.eat("*") || s.eat("x") {
		if s.spaces(); s.eat("10^") {
			if power, ok := s.exponent(); ok {
				return d.shifted(power), true
			}
		}
	}
	s.at = mark
	return d, true
}

// integer reads digits, and returns them without their thousands separators.
func (s *scanner) integer() string {
	start := s.at
	first := s.digits()
	separator, end := s.peek(0), s.at
	if first == "" || len(first) > 3 || first[0] == '0' || start < s.ungroupedUntil || !isDigit(s.peek(1)) ||
		strings.IndexByte(",.'_ "+string(thinSpace), separator) < 0 {
		return first
	}
	groups := func(digits int) (count int) {
		for ; s.peek(0) == separator && len(leadingDigits(s.text[s.at+1:])) == digits; count++ {
			s.at += 1 + digits
		}
		return count
	}
	pairs, triples := groups(2), groups(3)
	grouped := s.text[start:s.at]
	// 100 200 is two numbers in prose, but 000 is not a number of its own.
	padded := strings.Contains(grouped, grouped[len(first):min(len(first)+1, len(grouped))]+"0")
	valid := pairs == 0 && triples > 0
	switch {
	case separator == ' ':
		valid = valid && (padded || s.alone && start <= 1)
	case separator == '.':
		valid = valid && triples > 1
	case separator == ',' && pairs > 0: // India's 1,00,000
		valid = triples == 1 && len(first) < 3 && (padded || strings.HasSuffix(s.text[:start], "$"))
	}
	if valid {
		return strings.ReplaceAll(grouped, grouped[len(first):][:1], "")
	}
	// What was passed over need not be tried again, but for a last pair that starts a number.
	s.at, s.ungroupedUntil = end, s.at
	if pairs > 0 {
		s.ungroupedUntil = end + 3*pairs - 2
	}
	return first
}

// exponent reads what follows ^ if it is a whole number: 3, -3, {-3} or (-3).
func (s *scanner) exponent() (power int64, ok bool) {
	mark, closing := s.at, ""
	if s.eat("{") {
		closing = "}"
	} else if s.eat("(") {
		closing = ")"
	}
	if power, ok = s.signedInteger(); ok && s.eat(closing) && (s.peek(0) != '.' || !isDigit(s.peek(1))) {
		return power, true
	}
	s.at = mark
	return 0, false
}

func (s *scanner) signedInteger() (int64, bool) {
	start := s.at
	_ = s.eat("-") || s.eat("+")
	if s.digits() == "" {
		return 0, false
	}
	value, err := strconv.ParseInt(s.text[start:s.at], 10, exponentBits)
	s.symbolic = s.symbolic || err != nil
	return value, true
}

func (s *scanner) digits() string {
	digits := leadingDigits(s.text[s.at:])
	s.at += len(digits)
	return digits
}

// peek returns the byte at an offset from the position, or 0 outside the text.
func (s *scanner) peek(offset int) byte {
	if i := uint(s.at + offset); i < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) eat(prefix string) bool {
	if prefix != "" && s.peek(0) != prefix[0] || !strings.HasPrefix(s.text[s.at:], prefix) {
		return false
	}
	s.at += len(prefix)
	return true
}

func (s *scanner) spaces() {
	for s.peek(0) == ' ' || s.peek(0) == thinSpace {
		s.at++
	}
}
