package secrets

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// introducers start the escapes: of JSON and C, of URLs, of HTML, and the zero
// bytes that UTF-16 puts between ASCII characters.
const introducers = "\\%&\x00"

// unescape fills the layer from source, undoing the escapes that hide a wanted
// byte. If there are none, as is usual, it copies nothing and returns false.
func (l *layer) unescape(source []byte, wanted *byteSet) bool {
	l.text, l.shifts = l.text[:0], l.shifts[:0]
	var next [len(introducers)]int // where each next occurs
	for i := range next {
		next[i] = indexFrom(source, 0, introducers[i])
	}
	var buffer [utf8.UTFMax]byte
	copied := 0
	for {
		at := min(next[0], next[1], next[2], next[3])
		if at == len(source) {
			break
		}
		plain, width := decodeEscape(buffer[:0], source, at)
		if width > 0 && (len(plain) == 0 || wanted[plain[0]]) {
			l.text = append(append(l.text, source[copied:at]...), plain...)
			copied = at + width
			l.shifts = append(l.shifts, shift{len(l.text), copied - len(l.text)})
		}
		after := at + max(width, 1)
		for i := range next {
			if next[i] < after {
				next[i] = indexFrom(source, after, introducers[i])
			}
		}
	}
	if copied > 0 {
		l.text = append(l.text, source[copied:]...)
	}
	return copied > 0
}

// indexFrom returns the first offset of c from start on, or else len(text).
func indexFrom(text []byte, start int, c byte) int {
	if i := bytes.IndexByte(text[start:], c); i >= 0 {
		return start + i
	}
	return len(text)
}

// decodeEscape appends what the escape at text[at] stands for and returns its
// width, which is 0 if there is no escape.
func decodeEscape(dst, text []byte, at int) ([]byte, int) {
	switch rest := text[at:]; rest[0] {
	case '\\':
		return decodeBackslash(dst, rest)
	case '&':
		return decodeEntity(dst, rest)
	case '%':
		if value, n := number(rest[1:], 16, 2); n == 2 {
			return append(dst, byte(value)), 3
		}
	case 0:
		if at > 0 && text[at-1] != 0 && (at > 1 && text[at-2] == 0 || len(rest) > 2 && rest[2] == 0) {
			return dst, 1
		}
	}
	return dst, 0
}

func decodeBackslash(dst, text []byte) ([]byte, int) {
	if len(text) < 2 {
		return dst, 0
	}
	switch c := text[1]; c {
	case 'n', 'r', 't':
		return append(dst, "\n\r\t"[strings.IndexByte("nrt", c)]), 2
	case 'x':
		if value, n := number(text[2:], 16, 2); n == 2 {
			return append(dst, byte(value)), 4
		}
	case '0', '1', '2', '3':
		if value, n := number(text[1:], 8, 3); n == 3 {
			return append(dst, byte(value)), 4
		}
	case 'U':
		if value, n := number(text[2:], 16, 8); n == 8 {
			return utf8.AppendRune(dst, value), 10
		}
	case 'u':
		value, n := number(text[2:], 16, 4)
		if n < 4 {
			break
		}
		if utf16.IsSurrogate(value) && bytes.HasPrefix(text[6:], []byte(`\u`)) {
			if low, n := number(text[8:], 16, 4); n == 4 && utf16.IsSurrogate(low) {
				return utf8.AppendRune(dst, utf16.DecodeRune(value, low)), 12
			}
		}
		return utf8.AppendRune(dst, value), 6
	default:
		// JSON's \/ and \", a shell's "\ ", Markdown's \_ and a pattern's \. are all alike.
		if ' ' <= c && c <= '~' && !alphanumeric[c] {
			return append(dst, c), 2
		}
	}
	return dst, 0
}

var entities = [...]struct {
	name  string
	plain byte
}{{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}}

func decodeEntity(dst, text []byte) ([]byte, int) {
	if len(text) < 4 || text[1] != '#' {
		for _, e := range entities {
			if hasPrefix(text, e.name) {
				return append(dst, e.plain), len(e.name)
			}
		}
		return dst, 0
	}
	start, base := 2, rune(10)
	if text[2] == 'x' || text[2] == 'X' {
		start, base = 3, 16
	}
	value, n := number(text[start:], base, 7)
	if n == 0 || !hasPrefix(text[start+n:], ";") {
		return dst, 0
	}
	return utf8.AppendRune(dst, value), start + n + 1
}

// number reads at most `most` digits and says how many there were.
func number(text []byte, base rune, most int) (value rune, n int) {
	for ; n < min(most, len(text)); n++ {
		digit := base
		if c := rune(text[n]); '0' <= c && c <= '9' {
			digit = c - '0'
		} else if lower := c | ' '; 'a' <= lower && lower <= 'f' {
			digit = lower - 'a' + 10
		}
		if digit >= base {
			break
		}
		value = value*base + digit
	}
	return value, n
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// endsInControl reports whether text ends with the spelling of a line break, a
// tab or a terminal colour, whose last letter is no part of a word.
func endsInControl(text []byte) bool {
	if len(text) < 2 {
		return false
	}
	last, before := text[len(text)-1], text[max(len(text)-16, 0):len(text)-1]
	if last == 'm' {
		return bytes.HasSuffix(bytes.TrimRight(before, "0123456789;"), []byte("["))
	}
	if before[len(before)-1] == '\\' {
		return strings.IndexByte("nrtbf", last) >= 0
	}
	if n := len(text) - len(`\u0000`); n >= 0 && hasPrefix(text[n:], `\u00`) {
		return text[n+4] == '0' || text[n+4] == '1'
	}
	return false
}
