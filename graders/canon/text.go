package canon

import (
	"bytes"
	"encoding/hex"
	"unicode/utf16"
	"unicode/utf8"
)

// StringLength returns the length, with both quotes, of the JSON string that
// opens src, or -1 if it is not closed. It does not check what lies between.
func StringLength(src []byte) int {
	for end := 1; ; end++ {
		n := bytes.IndexByte(src[end:], '"')
		if n < 0 {
			return -1
		}
		end += n
		backslashes := 0
		for src[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end + 1
		}
	}
}

// AppendText appends the text of a JSON string that is known to be well formed,
// quotes included, with U+FFFD for each lone surrogate. Not checking it again
// makes this several times as fast as jsontext.AppendUnquote.
func AppendText(dst, quoted []byte) []byte {
	const unitLength = len(`\u0000`)
	for rest := quoted[1 : len(quoted)-1]; ; {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			return append(dst, rest...)
		}
		if dst, rest = append(dst, rest[:i]...), rest[i:]; rest[1] != 'u' {
			dst, rest = append(dst, unescaped[rest[1]]), rest[2:]
			continue
		}
		r := codeUnit(rest)
		if rest = rest[unitLength:]; utf16.IsSurrogate(r) && bytes.HasPrefix(rest, []byte(`\u`)) {
			if r = utf16.DecodeRune(r, codeUnit(rest)); r != utf8.RuneError {
				rest = rest[unitLength:]
			}
		}
		dst = utf8.AppendRune(dst, r) // which writes U+FFFD for a surrogate
	}
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func codeUnit(escape []byte) rune {
	var unit [2]byte
	_, _ = hex.Decode(unit[:], escape[2:6]) // it is well formed
	return rune(unit[0])<<8 | rune(unit[1])
}
