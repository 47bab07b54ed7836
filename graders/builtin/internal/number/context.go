package number

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isPiece reports whether a number, with this text around it, is only a piece of
// an expression, a tuple or a ratio, such as x+2, 2y, (1,2) or 3:4.
func isPiece(before, after string) bool {
	if after != "" && strings.IndexByte("ixyz", after[0]) >= 0 && (len(after) == 1 || !isLetter(after[1])) {
		return true
	}
	before, after = strings.TrimRight(before, " "), strings.TrimLeft(after, " ")
	if strings.HasPrefix(after, "+") && len(after) > 1 {
		return true
	}
	if before == "" {
		return false
	}
	operand := strings.TrimRight(before[:len(before)-1], " ")
	switch before[len(before)-1] {
	case '+', '-', '*':
		return endsTerm(operand)
	case ',', ':':
		operand = strings.TrimRight(operand, "}")
		return operand != "" && isDigit(operand[len(operand)-1])
	}
	return false
}

// atFlatScript reports whether the position holds a power or a subscript that was
// typed on the line, as in cm2 or CO2.
func (s *scanner) atFlatScript() bool {
	if c := s.peek(0); c != '2' && c != '3' || !isLetter(s.peek(-1)) || isDigit(s.peek(1)) {
		return false
	}
	start := s.at
	for start > 0 && isLetter(s.text[start-1]) {
		start--
	}
	switch s.text[start:s.at] {
	case "mm", "cm", "m", "km", "in", "ft", "yd", "mi", "CO", "H", "O":
		return true
	}
	return false
}

func (s *scanner) startsTerm() bool { return s.peek(-1) != '.' && !endsTerm(s.text[:s.at]) }

// signBefore returns the position of the minus sign of the number at start, or -1.
func (s *scanner) signBefore(start int) int {
	before := strings.TrimSuffix(s.text[:start], "**")
	if bare, ok := strings.CutSuffix(strings.TrimSuffix(before, " "), "$"); ok {
		before = strings.TrimRight(bare, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") // as in US$
	}
	unspaced := strings.TrimSuffix(before, " ")
	rest, ok := strings.CutSuffix(unspaced, "-")
	if !ok || strings.HasSuffix(rest, "-") || endsTerm(rest) {
		return -1
	}
	// With a space after it, a hyphen is a bullet or a subtraction, unless
	// nothing but a sign can stand there.
	if lead := strings.TrimRight(rest, " "); unspaced != before && (lead != "" || !s.boxed) &&
		(lead == "" || strings.IndexByte("={(", lead[len(lead)-1]) < 0) {
		return -1
	}
	return len(rest)
}

// endsTerm reports whether text ends in a word or a number, so that a hyphen or
// a full stop after it belongs to no number.
func endsTerm(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	if r < utf8.RuneSelf && isLetter(byte(r)) {
		i := len(text)
		for i > 0 && isLetter(text[i-1]) {
			i--
		}
		return i == 0 || text[i-1] != '\\' // \approx is no word
	}
	if r == '$' { // after an amount: 5$-10$
		return len(text) > 1 && isDigit(text[len(text)-2])
	}
	const firstIdeograph = 0x2E80 // from here on, scripts put no space before a number
	return '0' <= r && r <= '9' || r == ')' || r == ']' || r == '%' || r == '°' || r == '}' && !strings.HasSuffix(text, " }") ||
		r >= utf8.RuneSelf && r < firstIdeograph && unicode.IsLetter(r)
}
