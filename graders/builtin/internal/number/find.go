// Package number finds the final number in a text, and compares numbers exactly.
package number

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/builtin/internal/substring"
)

// Final returns the answer that a text gives: the last number in its last
// \boxed{} if it has one, and otherwise its last number.
func Final(text string) (n Number, found bool) {
	if n, found = simpleFinal(text); found {
		return n, true
	}
	return anyFinal(text, false)
}

// Expected is Final for an expected value, which must give one plain number. Of
// 3:30, 2,5 or x+3, the last is only a piece.
func Expected(text string) (n Number, ok bool) {
	if n, ok = simpleFinal(text); !ok || !strings.HasSuffix(text, n.Text) {
		n, ok = anyFinal(text, true)
	}
	if len(n.Text) < len(text) {
		bare := strings.Trim(text, " \r\n.,")
		lead, _ := strings.CutSuffix(bare, n.Text)
		ok = ok && (strings.Trim(bare, "0123456789.,:/-") != "" || lead == bare || lastDigit(lead) < 0)
	}
	return n, ok && !n.Symbolic
}

// simpleFinal is a short cut for the usual ending: a word, a space, digits and
// plain prose, with no LaTeX anywhere.
func simpleFinal(text string) (n Number, found bool) {
	end := len(text)
	for end > 0 && !isDigit(text[end-1]) {
		if end--; text[end] >= utf8.RuneSelf || text[end] == '^' {
			return n, false
		}
	}
	start := end
	for start > 0 && isDigit(text[start-1]) {
		start--
	}
	if start > 0 && text[start-1] != '\n' && (start < 2 || text[start-1] != ' ' || !isLetter(text[start-2]) && text[start-2] != ':') ||
		start == end || end-start < len(text) && substring.Contains(text, `\`) {
		return n, false
	}
	n.Text = text[start:end]
	n.numerator = newDecimal(n.Text, "")
	return n, true
}

func anyFinal(text string, expected bool) (n Number, found bool) {
	box, boxed := LastBox(text)
	if boxed {
		text = box
	}
	// Only the end of the text is read, a formula at a time.
	for end := len(text); ; {
		digit := lastDigit(text[:end])
		if digit < 0 {
			return Number{}, false
		}
		start := formulaStart(text, digit)
		formula := text[start:formulaEnd(text[:end], digit)]
		s := scanner{text: simplify(formula), boxed: boxed && start == 0, alone: len(formula) == len(text)}
		s.bare = s.alone && (boxed || expected && !strings.Contains(text, "\n"))
		if n, found := s.last(); found {
			return n, true
		}
		end = start
	}
}

// LastBox returns the content of the last \boxed{} or \fbox{} that is not empty,
// as one is where a model repeats its instructions.
func LastBox(text string) (content string, found bool) {
	for rest := text; ; {
		backslash := substring.Index(rest, `\`)
		if backslash < 0 {
			break
		}
		rest = rest[backslash+1:]
		after, ok := strings.CutPrefix(rest, "boxed")
		if !ok {
			after, ok = strings.CutPrefix(rest, "fbox")
		}
		if !ok {
			continue
		}
		after = strings.TrimLeft(after, " ")
		inside, braced := strings.CutPrefix(after, "{")
		if braced && !strings.HasPrefix(strings.TrimLeft(inside, " .…"), "}") ||
			!braced && inside != "" && (isDigit(inside[0]) || inside[0] == '-') {
			content, found = after, true
		}
	}
	if !found {
		return "", false
	}
	if strings.HasPrefix(content, "{") {
		content, _ = cutGroup(content)
	} else if end := strings.IndexAny(content, " $\n"); end >= 0 {
		content = content[:end]
	}
	return content, true
}

// cutGroup returns what is inside the braces that text starts with, which may
// never close, and what follows them.
func cutGroup(text string) (inside, rest string) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return text[1:i], text[i+1:]
			}
		}
	}
	return text[1:], ""
}

func lastDigit(text string) int {
	for i := len(text) - 1; i >= 0; i-- {
		if isDigit(text[i]) {
			return i
		}
		if text[i] >= 0xC0 {
			if r, _ := utf8.DecodeRuneInString(text[i:]); unicode.IsDigit(r) || vulgarFraction(r) != "" {
				return i
			}
		}
	}
	return -1
}

// formulaStart returns a position before i that the last number cannot span: the
// start of the line or of a word of prose, or failing that one far enough back.
func formulaStart(text string, i int) int {
	for letters, others := 0, 0; i > 0; i-- {
		switch c := text[i-1]; {
		case c == '\n', c == ' ' && letters > 1:
			return i
		case 0xE4 <= c && c <= 0xE9, // starts a Chinese character
			others > 1024 && (c == ' ' || c == '+' || c == '='):
			return i - 1
		case isDigit(c):
			letters = 0
		case isLetter(c):
			letters++
		default:
			letters, others = 0, others+1
		}
	}
	return 0
}

// formulaEnd leaves room after the last digit for what can change its meaning,
// such as a superscript or \pi.
func formulaEnd(text string, digit int) int {
	end := min(digit+32, len(text))
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end++
	}
	return end
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func leadingDigits(text string) string {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i]
}

func allDigits(text string) bool { return text != "" && len(leadingDigits(text)) == len(text) }
