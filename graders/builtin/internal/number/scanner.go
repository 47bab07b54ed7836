package number

import "strings"

// A scanner reads the numbers of a simplified formula from left to right.
type scanner struct {
	text  string
	at    int
	boxed bool // the text starts a box
	alone bool // the formula is the whole text or box
	bare  bool // it should be an answer and nothing else, as a box or an expected value is

	symbolic       bool // the number being read is part of something that has no exact value here
	ungroupedUntil int  // up to here, separators are known to part numbers
}

func (s *scanner) last() (last Number, found bool) {
	for s.at < len(s.text) {
		start := s.at
		c := s.text[start]
		switch {
		case s.atFlatScript():
		case isDigit(c), c == '\\', c == '.' && isDigit(s.peek(1)) && s.startsTerm():
			if n, ok := s.number(); ok {
				last, found = n, true
				last.Text = s.text[start:s.at]
				if sign := s.signBefore(start); sign >= 0 {
					last.Text, last.numerator.negative = s.text[sign:s.at], !last.numerator.negative
				}
				if s.bare && isPiece(s.text[:s.at-len(last.Text)], s.text[s.at:]) || s.boxed && s.peek(0) == '!' {
					last.Text, last.Symbolic = strings.TrimSpace(s.text), true
				}
			}
		case c == '^', c == '_' && s.peek(-1) != '_' && !s.startsTerm(), c == '/' && isLetter(s.peek(-1)) && isDigit(s.peek(1)):
			// The 2 of cm^2, x_2 or x/2 is no answer.
			s.at++
			s.argument()
		}
		s.at = max(s.at, start+1)
	}
	return last, found
}

// number reads an unsigned number: a term, a fraction, or a mixed number.
func (s *scanner) number() (n Number, ok bool) {
	s.symbolic = false
	start := s.at
	n, isFraction, ok := s.fraction()
	if !ok {
		return n, false
	}
	if mark := s.at; !isFraction && allDigits(s.text[start:mark]) {
		s.eat(" ")
		part, isFraction, ok := Number{}, false, false
		if isDigit(s.peek(0)) || s.peek(0) == '\\' {
			part, isFraction, ok = s.fraction()
		}
		if ok && isFraction && (s.symbolic || part.isProper()) {
			n = n.plus(part)
		} else {
			s.at, s.symbolic = mark, false
		}
	}
	mark := s.at
	if s.spaces(); s.eat(`\pi`) && !isLetter(s.peek(0)) {
		s.symbolic = true
	} else {
		s.at = mark
	}
	n.Symbolic = n.Symbolic || s.symbolic
	return n, true
}

// fraction reads a/b or \frac{a}{b}, or else a single term.
func (s *scanner) fraction() (n Number, isFraction, ok bool) {
	start := s.at
	if s.eat(`\frac`) {
		top, bottom := s.operand(), s.operand()
		return top.over(bottom), true, lastDigit(s.text[start:s.at]) >= 0
	}
	if s.eat(`\sqrt`) || s.eat(`\overline`) {
		s.argument()
		s.divisor()
		return Number{Symbolic: true}, false, lastDigit(s.text[start:s.at]) >= 0
	}
	if s.eat(`\pi`) {
		_, ok := s.divisor()
		return Number{Symbolic: true}, false, ok
	}
	if n, ok = s.term(); !ok || start > 1 && s.text[start-1] == '/' && isDigit(s.text[start-2]) {
		return n, false, ok
	}
	mark := s.at
	// Three parts are a date, not a fraction.
	if bottom, ok := s.divisor(); ok && (s.peek(0) != '/' || !isDigit(s.peek(1))) {
		return n.over(bottom), true, true
	}
	s.at = mark
	return n, false, true
}

// divisor reads a slash and the term after it, if they come next.
func (s *scanner) divisor() (Number, bool) {
	mark := s.at
	if s.spaces(); s.eat("/") {
		s.spaces()
		if n, ok := s.signedTerm(); ok {
			return n, true
		}
	}
	s.at = mark
	return Number{}, false
}

// term reads a literal, and the power that it is raised to.
func (s *scanner) term() (Number, bool) {
	d, ok := s.literal()
	n := Number{numerator: d}
	if ok && s.peek(0) == '^' && !strings.HasPrefix(strings.TrimLeft(s.text[s.at:], "^{"), `\`) && s.eat("^") {
		if power, ok := s.exponent(); ok {
			return n.toThe(power), true
		}
		// A letter makes an ordinal or a degree sign: 3^{rd}, 90^o.
		s.symbolic = s.symbolic || lastDigit(s.argument()) >= 0
	}
	return n, ok
}

func (s *scanner) signedTerm() (Number, bool) {
	negative := s.eat("-")
	n, ok := s.term()
	n.numerator.negative = negative
	return n, ok
}

// operand reads an argument of \frac.
func (s *scanner) operand() Number {
	var text string
	if s.spaces(); isDigit(s.peek(0)) {
		text = s.text[s.at:][:1] // \frac12 is a half
		s.at++
	} else {
		text = s.argument()
	}
	inner := scanner{text: strings.TrimSpace(text)}
	n, ok := inner.signedTerm()
	s.symbolic = s.symbolic || !ok || inner.symbolic || inner.at < len(inner.text)
	return n
}

// argument passes over a group in braces, or a number, and returns it.
func (s *scanner) argument() string {
	s.spaces()
	start := s.at
	switch s.peek(0) {
	case '{':
		inside, rest := cutGroup(s.text[start:])
		s.at = len(s.text) - len(rest)
		return inside
	case '[', '(', '-':
		s.at++
	}
	if _, ok := s.literal(); !ok {
		s.at = start
	} else if s.eat("]") { // the degree of a root
		s.spaces()
		_, rest := cutGroup(s.text[s.at-1:])
		s.at = len(s.text) - len(rest)
	}
	return s.text[start:s.at]
}
