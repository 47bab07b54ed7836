package jsontree

import (
	"math/bits"
	"strings"
)

// The scanners return the offset just past their token or, if it is malformed,
// the complement (^) of the offset of the fault.

// at returns text[i], or 0 past the end.
func at(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func skipSpace(text string, i int) int {
	const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\r' | 1<<'\t'
	for uint(i) < uint(len(text)) && text[i] <= ' ' && spaces>>(text[i]&63)&1 != 0 {
		i++
	}
	return i
}

func scanString(text string, i int) (end int, escaped bool) {
	if at(text, i) != '"' {
		return ^i, false
	}
	for i++; ; {
		if len(text)-i >= 8 {
			// Find the first quote, backslash or control character among eight bytes.
			const ones = 0x0101010101010101
			word := load64(text, i)
			found := (((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones) | (word - ones*' ')) &^ word & (ones << 7)
			if found == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(found) >> 3
		}
		switch c := at(text, i); {
		case c == '"':
			return i + 1, escaped
		case c == '\\':
			escaped = true
			switch at(text, i+1) {
			case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
				i += 2
			case 'u':
				if !isHex(at(text, i+2)) || !isHex(at(text, i+3)) || !isHex(at(text, i+4)) || !isHex(at(text, i+5)) {
					return ^i, false
				}
				i += 6
			default:
				return ^i, false
			}
		case c < ' ':
			return ^i, false
		default:
			i++
		}
	}
}

// scanLiteral reads a number, a boolean or null.
func scanLiteral(text string, i int) (kind Kind, end int) {
	switch rest := text[i:]; {
	case strings.HasPrefix(rest, "true"):
		return Bool, i + 4
	case strings.HasPrefix(rest, "false"):
		return Bool, i + 5
	case strings.HasPrefix(rest, "null"):
		return Null, i + 4
	}
	if at(text, i) == '-' {
		i++
	}
	if at(text, i) == '0' {
		i++
	} else {
		i = scanDigits(text, i)
	}
	if at(text, i) == '.' {
		i = scanDigits(text, i+1)
	}
	if at(text, i)|0x20 == 'e' {
		if c := at(text, i+1); c == '+' || c == '-' {
			i++
		}
		i = scanDigits(text, i+1)
	}
	return Number, i
}

func scanDigits(text string, start int) int {
	i := start
	for at(text, i)-'0' < 10 {
		i++
	}
	if i == start {
		return ^i
	}
	return i
}

func isHex(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 6 }
