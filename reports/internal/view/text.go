package view

import (
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/reports/prose"
)

// Line is prose.Printable for text that must stay on one line.
func Line(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(prose.Printable(s), "\n", `\n`), "\t", " ")
}

// indented spreads a long line of compact JSON, such as a transcript, over many lines. JSON
// with spacing of its own stays as it is, since a grader may have cared.
func indented(s string) string {
	const shortest, longest, deepest = 80, 1 << 20, 24
	if len(s) < shortest || len(s) > longest || s[0] != '[' && s[0] != '{' {
		return s
	}
	for i, depth := 0, 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			if depth++; depth > deepest {
				return s // its indents would dwarf it
			}
		case ']', '}':
			depth--
		case ' ', '\t', '\n', '\r':
			return s
		}
	}
	value := jsontext.Value(s)
	if value.Indent(jsontext.WithIndent("  ")) != nil {
		return s
	}
	return string(value)
}

// Clip shortens s to about limit bytes, keeping both ends.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return s[:runeStart(s, limit*2/3)] + "…" + s[runeStart(s, len(s)-limit/3):]
}

// Excerpts shortens two texts that will be compared to about limit bytes each. It keeps their
// first difference, and their ends, where final answers stand, and says how much it left out.
func Excerpts(a, b string, limit int) (string, string) {
	if len(a) <= limit && len(b) <= limit {
		return a, b
	}
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	lead := ""
	if shared > limit/2 && a != b {
		skip := runeStart(a, shared-limit/8)
		lead, a, b = leftOut(skip)+"\n", a[skip:], b[skip:]
	}
	return lead + Excerpt(a, limit), lead + Excerpt(b, limit)
}

// Excerpt shortens s to about limit bytes and says how much it left out.
func Excerpt(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	head, tail := runeStart(s, limit*2/3), runeStart(s, len(s)-limit/3)
	return s[:head] + "\n" + leftOut(tail-head) + "\n" + s[tail:]
}

func leftOut(bytes int) string { return "[… " + prose.CountOf(bytes, "byte") + " left out …]" }

// runeStart moves i back to the start of the character that it falls in.
func runeStart(s string, i int) int {
	for 0 < i && i < len(s) && !utf8.RuneStart(s[i]) {
		i--
	}
	return i
}
