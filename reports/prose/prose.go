// Package prose writes counts and users' text the same way in reports and in messages.
package prose

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Count prints a number that is not negative, with thousands separators.
func Count(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// CountOf prints a count and its noun: "1 case", "2 losses".
func CountOf(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Printable spells out, as \x1b or \u202e, every character that could move a cursor, reorder
// text or break XML. Line ends and tabs stay.
func Printable(s string) string {
	if isPlainASCII(s) {
		return s
	}
	s = strings.ToValidUTF8(strings.ReplaceAll(s, "\r\n", "\n"), "\uFFFD")
	return spellOut(s, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// PrintableJSON is Printable for a JSON text, whose value it does not change. JSON allows some
// characters raw that a terminal would obey.
func PrintableJSON(s string) string {
	return spellOut(s, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func isPlainASCII(s string) bool {
	for _, c := range []byte(s) {
		if c > '~' || c < ' ' && c != '\n' {
			return false
		}
	}
	return true
}

func spellOut(s string, spell func(rune) string) string {
	if !strings.ContainsFunc(s, hazardous) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if hazardous(r) {
			b.WriteString(spell(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func hazardous(r rune) bool {
	if r < '\u2028' {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	// The line and paragraph separators, the bidirectional overrides, and two non-characters.
	return r <= '\u202e' || '\u2066' <= r && r <= '\u2069' || r == '\ufffe' || r == '\uffff'
}
