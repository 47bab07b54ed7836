package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// fold returns text in the one case that ignore_case compares.
func (r *reader) fold(text string) string {
	if !r.ignoreCase {
		return text
	}
	folded := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		c, width := rune(text[i]), 1
		if c >= utf8.RuneSelf {
			if c, width = utf8.DecodeRuneInString(text[i:]); !isIdeograph(c) {
				c = unicode.ToLower(unicode.ToUpper(c))
			}
		} else if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		folded, i = utf8.AppendRune(folded, c), i+width
	}
	return asString(folded)
}

// lowerWords returns the runs of letters and digits in lower case, parted by
// single spaces. In scripts that put no space between words, each character is one.
func lowerWords(text string, asciiOnly bool) string {
	size := len(text)
	if size > 1<<16 { // growing would hold two copies
		size += (size - utf8.RuneCountInString(text)) / 2
	}
	words := make([]byte, 0, size+1)
	for i := 0; i < len(text); {
		if words, i = appendASCIIWord(words, text, i); i == len(text) {
			break
		}
		r, width := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			if r, width = utf8.DecodeRuneInString(text[i:]); !isIdeograph(r) {
				r = unicode.ToLower(r)
			}
		}
		switch i += width; {
		case r == 'i' && asciiOnly: // from İ, whose dot Python keeps as a character of its own
			words = append(words, "i "...)
		case 'a' <= r && r <= 'z': // from İ or the Kelvin sign
			words = append(words, byte(r))
		case r < utf8.RuneSelf || asciiOnly || !isIdeograph(r) && !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r):
			words = appendSpace(words)
		case isIdeograph(r), r >= 'ก' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			words = append(utf8.AppendRune(appendSpace(words), r), ' ')
		default:
			words = utf8.AppendRune(words, r)
		}
	}
	return strings.TrimSuffix(asString(words), " ")
}

// lowerAlphanumeric holds each ASCII letter and digit in lower case, and else 0.
var lowerAlphanumeric = func() (table [256]byte) {
	for _, c := range []byte("0123456789" + alphabet) {
		table[c], table[c|0x20] = c|0x20, c|0x20
	}
	return table
}()

// appendASCIIWord appends the ASCII letters and digits at i in lower case, and
// returns where they end.
func appendASCIIWord(dst []byte, text string, i int) ([]byte, int) {
	for ; i < len(text) && lowerAlphanumeric[text[i]] != 0; i++ {
		dst = append(dst, lowerAlphanumeric[text[i]])
	}
	return dst, i
}

func appendSpace(text []byte) []byte {
	if len(text) == 0 || text[len(text)-1] == ' ' {
		return text
	}
	return append(text, ' ')
}

// isIdeograph spares most Chinese the search of Unicode's tables.
func isIdeograph(r rune) bool { return 0x4E00 <= r && r <= 0x9FFF }
