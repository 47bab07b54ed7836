package canon

import (
	"encoding/binary"
	"math/bits"
)

// Every byte of every input passes through this file, which is over twice as fast as
// jsontext because it only says where a token ends. Each function takes the offset of a
// token, and returns the one past it, or -1 if it is not well formed: jsontext then says
// why. Whether the text is UTF-8 is left to the caller.

// Eight bytes are examined at once, as a word; a finding is a byte's high bit.
const (
	ones  = 0x0101010101010101
	highs = ones << 7
)

// special finds a word's first quote, backslash or control character: a subtraction
// borrows into the high bit of an ASCII byte only if that byte is the smaller.
func special(word uint64) uint64 {
	return (((word ^ ones*2) - ones*'!') | ((word ^ ones*'\\') - ones)) &^ word & highs // 2 swaps the quote and the space
}

// each finds every c in a word.
func each(word uint64, c byte) uint64 {
	word ^= ones * uint64(c)
	return ^((word&^highs + (highs - ones)) | word) & highs
}

// Peek passes white space, and returns the next byte with its offset. At the end the byte is 0.
func Peek(text []byte, i int) (byte, int) {
	for ; uint(i) < uint(len(text)); i++ {
		if c := text[i]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c, i
		}
	}
	return 0, i
}

// Escapes says which escapes a string holds.
type Escapes uint8

const (
	// NoEscapes means that the string's text is as it is written.
	NoEscapes Escapes = iota
	shortEscapes
	otherEscapes // that canonical JSON may spell differently
)

var escapeKinds = [256]Escapes{
	'"': shortEscapes, '\\': shortEscapes, 'b': shortEscapes, 'f': shortEscapes, 'n': shortEscapes, 'r': shortEscapes, 't': shortEscapes,
	'/': otherEscapes, 'u': otherEscapes,
}

// StringEnd scans the string whose opening quote is at i.
func StringEnd(text []byte, i int) (end int, escapes Escapes) {
	for i++; ; {
		for ; i+8 <= len(text); i += 8 {
			if found := special(binary.LittleEndian.Uint64(text[i : i+8])); found != 0 {
				i += bits.TrailingZeros64(found) >> 3
				break
			}
		}
		switch {
		case i >= len(text) || text[i] < ' ':
			return -1, escapes
		case text[i] == '"':
			return i + 1, escapes
		case text[i] != '\\':
			i++
			continue
		case i+1 == len(text) || escapeKinds[text[i+1]] == NoEscapes || text[i+1] == 'u' && !isCodeUnit(text[i+2:]):
			return -1, escapes
		}
		escapes = max(escapes, escapeKinds[text[i+1]])
		if i += 2; text[i-1] == '"' {
			i = skipQuoted(text, i)
		}
	}
}

// skipQuoted passes text whose only escape is \", without stopping at each. JSON held
// in a string, as tools' arguments and results are, has one every few bytes.
func skipQuoted(text []byte, i int) int {
	var carry uint64 // whether the byte before the word is a backslash
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i : i+8])
		backslashes := each(word, '\\')
		if odd := each(word, '"') ^ (backslashes<<8 | carry) | (word-ones*' ')&^word&highs; odd != 0 {
			first := bits.TrailingZeros64(odd)
			return i + first>>3 - int((backslashes<<8|carry)>>first&1)
		}
		carry = backslashes >> 56
	}
	return i - int(carry>>7)
}

func isCodeUnit(text []byte) bool {
	isHex := func(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 6 }
	return len(text) >= 4 && isHex(text[0]) && isHex(text[1]) && isHex(text[2]) && isHex(text[3])
}

// literalEnd scans a number, true, false or null.
func literalEnd(text []byte, i int) int {
	switch rest := text[i:]; {
	case len(rest) >= 4 && (string(rest[:4]) == "null" || string(rest[:4]) == "true"):
		return i + 4
	case len(rest) >= 5 && string(rest[:5]) == "false":
		return i + 5
	}
	if byteAt(text, i) == '-' {
		i++
	}
	if byteAt(text, i) == '0' {
		i++
	} else {
		i = digitsEnd(text, i)
	}
	if byteAt(text, i) == '.' {
		i = digitsEnd(text, i+1)
	}
	if byteAt(text, i)|0x20 != 'e' {
		return i
	}
	if sign := byteAt(text, i+1); sign == '+' || sign == '-' {
		i++
	}
	return digitsEnd(text, i+1)
}

func digitsEnd(text []byte, start int) int {
	i := start
	for byteAt(text, i)-'0' < 10 {
		i++
	}
	if i == start {
		return -1
	}
	return i
}

func byteAt(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// ValueEnd scans any value that nests no deeper than depth.
func ValueEnd(text []byte, i, depth int) int {
	first := byteAt(text, i)
	switch {
	case first == '"':
		i, _ = StringEnd(text, i)
		return i
	case first != '{' && first != '[':
		return literalEnd(text, i)
	case depth == 0:
		return -1
	}
	i, more := Open(text, i)
	for more {
		if first == '{' {
			if _, _, i = Key(text, i); i < 0 {
				return -1
			}
		}
		i, more = Next(text, ValueEnd(text, i, depth-1), first)
	}
	return i
}

// Open passes the bracket at i. If more is true, it returns where the first
// member starts, and otherwise where the empty array or object ends.
func Open(text []byte, i int) (_ int, more bool) {
	c, next := Peek(text, i+1)
	if c == text[i]+2 { // in ASCII, ] and } lie two after [ and {
		return next + 1, false
	}
	return next, true
}

// Next is Open for the end of a member, which may be -1, in what a bracket opened.
func Next(text []byte, end int, bracket byte) (_ int, more bool) {
	switch c, i := Peek(text, end); c {
	case ',':
		_, i = Peek(text, i+1)
		return i, true
	case bracket + 2:
		return i + 1, false
	}
	return -1, false
}

// Key scans a key and its colon. It returns the key in its quotes, and where its value starts.
func Key(text []byte, i int) (quoted []byte, escapes Escapes, value int) {
	if byteAt(text, i) != '"' {
		return nil, escapes, -1
	}
	end, escapes := StringEnd(text, i)
	c, colon := Peek(text, end)
	if c != ':' {
		return nil, escapes, -1
	}
	_, value = Peek(text, colon+1)
	return text[i:end], escapes, value
}
