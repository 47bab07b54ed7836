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

const padding = 8

// Eight bytes are examined at once, as a word; a finding is a byte's high bit.
const (
	ones  = 0x0101010101010101
	highs = ones << 7
)

// special finds the first quote, backslash or control character of a word.
func special(word uint64) uint64 {
	return (((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones) | (word - ones*' ')) &^ word & highs
}

// each finds every c in a word.
func each(word uint64, c byte) uint64 {
	word ^= ones * uint64(c)
	return ^((word&^highs + (highs - ones)) | word) & highs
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
		for i += substring.Index(string(t[i:]), `"`); t.at(i-1) == '\\'; {
			i--
		}
	}
	var carry uint64 // whether the byte before the word is a backslash
	for {
		word := t.word(i)
		backslashes := each(word, '\\')
		escaped := backslashes<<8 | carry
		found := each(word, '"')&^escaped | backslashes&escaped
		if found == 0 {
			i, carry = i+8, backslashes>>56
			continue
		}
		if i, carry = i+firstOf(found)+1, 0; t.at(i-1) == '"' {
			return i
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
