package jsontree

import (
	"math/bits"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// A padded text is a Parser's own copy, followed by zeros at which every scan stops.
// The scanners return the offset just past their token or, if it is malformed,
// the complement (^) of the offset of the fault.
type padded string

const padding = 32

// Eight bytes are examined at once, as a word; a finding is a byte's high bit.
const (
	ones  = 0x0101010101010101
	highs = ones << 7
)

// special finds the first quote, backslash or control character of a word.
func special(word uint64) uint64 {
	return (((word ^ ones*2) - ones*'!') | ((word ^ ones*'\\') - ones)) &^ word & highs // 2 swaps the quote and the space
}

// allBut finds the bytes of a word other than c, which is ASCII. It may miss one that
// follows a c, or follows another that it missed.
func allBut(c byte, word uint64) uint64 { return (ones - 1 - (word ^ ones*uint64(c))) | word }

// goesOn finds those of a word's last six bytes that cannot end a string: all but
// quotes, which it is given, and the quotes after just one backslash. It may miss some.
func goesOn(word, unquoted uint64) uint64 {
	plain := allBut('\\', word) << 8
	return unquoted | plain<<8&^plain
}

func firstOf(found uint64) int { return bits.TrailingZeros64(found) >> 3 }

// skipSpace also returns the word that it stops at. A compact text has no space.
func (t padded) skipSpace(i int, compact bool) (int, uint64) {
	const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\r' | 1<<'\t'
	word := t.word(i)
	if !compact && word&0xff <= ' ' { // as the loop's own test, this would cost a fuel check
		for word&0xff <= ' ' && spaces>>(word&63)&1 != 0 {
			i++
			word = t.word(i)
		}
	}
	return i, word
}

// skipPlain returns where the plain run of a string's characters ends.
func (t padded) skipPlain(i int) int {
	for ; ; i += 8 {
		if found := special(t.word(i)); found != 0 {
			return i + firstOf(found)
		}
	}
}

// scanEscaped finishes a string, from a point outside any escape.
func (t padded) scanEscaped(i int) int {
	for i = t.skipPlain(i); t.at(i) == '\\'; i = t.skipPlain(i + 2) {
		switch t.at(i + 1) {
		case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		case 'u':
			if !isHex(t.at(i+2)) || !isHex(t.at(i+3)) || !isHex(t.at(i+4)) || !isHex(t.at(i+5)) {
				return ^i
			}
		default:
			return ^i
		}
	}
	if t.at(i) != '"' {
		return ^i
	}
	return i + 1
}

// skipEscaped is scanEscaped for a string that is known to be valid. It does not
// stop at each \" of JSON held in a string, which is most of a transcript.
// Its words overlap, so that each holds the two bytes before the six that it stands for.
func (t padded) skipEscaped(i int) int {
	const six = highs &^ 0xffff
	for i = max(i, 2); ; i++ {
		var a, b, c, d uint64
		for ; ; i += 24 {
			near := t.from(i - 2)
			last, first, second, third := near.word(18), near.word(0), near.word(6), near.word(12)
			if a, b, c, d = allBut('"', first), allBut('"', second), allBut('"', third), allBut('"', last); a&b&c&d&six == six {
				continue // as prose mostly does
			}
			if a, b, c, d = goesOn(first, a), goesOn(second, b), goesOn(third, c), goesOn(last, d); a&b&c&d&six != six {
				break
			}
		}
		if a&b&six == six {
			i, a, b = i+12, c, d
		}
		if a&six == six {
			i, a = i+6, b
		}
		i += firstOf(six&^a) - 2
		backslashes := 0
		for t.at(i-1-backslashes) == '\\' {
			backslashes++
		}
		if t.at(i) == '"' && backslashes%2 == 0 {
			return i + 1
		}
	}
}

func (t padded) scanNumber(i int) int {
	if t.at(i) == '-' {
		i++
	}
	if t.at(i) == '0' {
		i++
	} else if i = t.scanDigits(i); i < 0 {
		return i
	}
	if t.at(i) == '.' {
		if i = t.scanDigits(i + 1); i < 0 {
			return i
		}
	}
	if t.at(i)|0x20 != 'e' {
		return i
	}
	if c := t.at(i + 1); c == '+' || c == '-' {
		i++
	}
	return t.scanDigits(i + 1)
}

func (t padded) scanDigits(start int) int {
	i := start
	for t.at(i)-'0' < 10 {
		i++
	}
	if i == start {
		return ^i
	}
	return i
}

func isHex(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 6 }

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape decodes the checked content of a string in place, so the memory must
// be the Parser's own.
func unescape(content string) string {
	data, end := unsafe.StringData(content), 0
	for i := 0; i < len(content); i, end = i+1, end+1 {
		c := padded(content).at(i)
		if c == '\\' {
			if c = unescaped[padded(content).at(i+1)]; c == 0 {
				// The rest has a \u, and a lone surrogate comes out as U+FFFD.
				text, _ := jsontext.AppendUnquote(unsafe.Slice(data, len(content))[:end], `"`+content[i:]+`"`)
				return unsafe.String(unsafe.SliceData(text), len(text))
			}
			i++
		}
		*(*byte)(unsafe.Add(unsafe.Pointer(data), end)) = c
	}
	return content[:end]
}
