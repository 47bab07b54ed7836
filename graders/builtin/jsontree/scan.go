package jsontree

import (
	"math/bits"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/graders/builtin/internal/substring"
)

// A padded text is a Parser's own copy, followed by zeros at which every scan stops.
// The scanners return the offset just past their token or, if it is malformed,
// the complement (^) of the offset of the fault.
type padded string

const padding = 16

// Eight bytes are examined at once, as a word; a finding is a byte's high bit.
const (
	ones  = 0x0101010101010101
	highs = ones << 7
)

// special finds the first quote, backslash or control character of a word.
func special(word uint64) uint64 {
	return (((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones) | (word - ones*' ')) &^ word & highs
}

// mayClose finds the quotes in a word, but for those after just one backslash, given
// the words that start two bytes and one byte before it. It may find the byte after one too.
func mayClose(twoBefore, before, word uint64) uint64 {
	quote := word ^ ones*'"'
	escaped := quote | (before ^ ones*'\\')
	twice := escaped | (twoBefore ^ ones*'\\')
	return (quote-ones)&^quote&^((escaped-ones)&^escaped) | (twice-ones)&^twice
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
func (t padded) skipEscaped(i int) int {
	if t.at(i+1) != '"' { // prose, which has few quotes
		i += substring.Index(string(t[i:]), `"`)
	}
	for i = max(i, 2); ; i++ {
		var first, second uint64
		for ; ; i += 16 {
			near := t.from(i - 2)
			first, second = mayClose(near.word(0), near.word(1), near.word(2)), mayClose(near.word(8), near.word(9), near.word(10))
			if (first|second)&highs != 0 {
				break
			}
		}
		if first&highs == 0 {
			i, first = i+8, second
		}
		i += firstOf(first & highs)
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
