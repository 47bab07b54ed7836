package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// normalizeSQuAD does what SQuAD's scorer does, with Python's idea of case, words
// and spaces: lower case, no ASCII punctuation, no articles, single spaces.
func normalizeSQuAD(text string) string {
	normal := make([]byte, 0, len(text)+len(text)/64)
	word := 0 // where the current run of letters and digits starts
	endWord := func() {
		if w := normal[word:]; len(w) <= 3 && (string(w) == "a" || string(w) == "an" || string(w) == "the") {
			normal = appendSpace(normal[:word])
		}
	}
	for i := 0; i < len(text); {
		if normal, i = appendASCIIWord(normal, text, i); i == len(text) {
			break
		}
		r, width := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			r, width = utf8.DecodeRuneInString(text[i:])
		}
		switch i += width; {
		case ' ' < r && r < unicode.MaxASCII: // punctuation joins what it stood between
		case r == ' ' || unicode.IsSpace(r) || '\x1c' <= r && r <= '\x1f':
			endWord()
			normal = appendSpace(normal)
			word = len(normal)
		case r == 'İ':
			normal = append(normal, "i\u0307"...)
			word = len(normal)
		case r == 'Σ' && endsGreekWord(text, i-width):
			normal = append(normal, "ς"...)
		case isIdeograph(r):
			normal = append(normal, text[i-width:i]...)
		case unicode.IsLetter(r) || unicode.IsNumber(r):
			normal = utf8.AppendRune(normal, unicode.ToLower(r))
		default:
			endWord()
			normal = utf8.AppendRune(normal, unicode.ToLower(r))
			word = len(normal)
		}
	}
	endWord()
	return strings.TrimSuffix(asString(normal), " ")
}

// endsGreekWord reports whether the Σ at i takes the final form in lower case.
func endsGreekWord(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i+len("Σ"):])
	return unicode.IsLetter(before) && !unicode.IsLetter(after)
}
