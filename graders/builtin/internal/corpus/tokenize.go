package corpus

import (
	"strings"
	"unicode/utf8"
)

// A tokenizer appends the tokens of a text, as sacreBLEU's of the same name gives them.
type tokenizer func(dst []string, text string) []string

// isSpace is Python's str.isspace, which also takes the separators U+001C to U+001F.
func isSpace(r rune) bool {
	if r <= ' ' {
		return r >= 0x1C || r >= '\t' && r <= '\r'
	}
	return r >= 0x85 && (r == 0x85 || r == 0xA0 || r == 0x1680 || r >= 0x2000 && r <= 0x200A ||
		r == 0x2028 || r == 0x2029 || r == 0x202F || r == 0x205F || r == 0x3000)
}

func splitAtSpaces(dst []string, text string) []string {
	start := 0
	for i, r := range text {
		if isSpace(r) {
			dst, start = appendToken(dst, text[start:i]), i+utf8.RuneLen(r)
		}
	}
	return appendToken(dst, text[start:])
}

func splitCharacters(dst []string, text string) []string {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if !isSpace(r) {
			dst = append(dst, text[:size])
		}
		text = text[size:]
	}
	return dst
}

func appendToken(dst []string, token string) []string {
	if token == "" {
		return dst
	}
	return append(dst, token)
}

// markup is what mteval-v13a replaces first, one pair after another.
var markup = [][2]string{{"<skipped>", ""}, {"-\n", ""}, {"&quot;", `"`}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}}

func split13a(dst []string, text string) []string {
	tokens, marked := splitPunctuation(dst, text, false)
	if marked {
		text = strings.TrimRightFunc(text, isSpace)
		for _, pair := range markup {
			text = strings.ReplaceAll(text, pair[0], pair[1])
		}
		tokens, _ = splitPunctuation(dst, text, false)
	}
	return tokens
}

func splitChinese(dst []string, text string) []string {
	tokens, _ := splitPunctuation(dst, strings.TrimFunc(text, isSpace), true)
	return tokens
}

// splitPunctuation does in one pass what mteval-v13a does with four regular
// expressions, and reports whether the text may hold markup. The Chinese form
// splits off Chinese characters too, and does not pad the text with spaces.
func splitPunctuation(dst []string, text string, chinese bool) (tokens []string, marked bool) {
	start := 0
	// The expression that splits a point from a preceding non-digit consumes the
	// point, which then cannot serve as the non-digit before another.
	consumed := -1
	for i, size := 0, 0; i < len(text); i += size {
		r := rune(text[i])
		if size = 1; uint8(r|0x20)-'a' < 26 {
			continue
		}
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[i:])
		}
		switch {
		case isSpace(r):
			marked = marked || r == '\n'
			dst, start = appendToken(dst, text[start:i]), i+size
			continue
		case r >= utf8.RuneSelf:
			if !chinese || !isChinese(r) {
				continue
			}
		case r == '.' || r == ',':
			if i == 0 && !chinese || i > 0 && !isDigit(text[i-1]) && consumed != i-1 {
				consumed = i
			} else if last := i+1 == len(text); last && chinese || !last && isDigit(text[i+1]) {
				continue
			}
		case r == '-':
			if i == 0 || !isDigit(text[i-1]) {
				continue
			}
		case r < ' ' || r == 0x7F || r == '\'' || isDigit(text[i]):
			continue
		}
		marked = marked || r == '&' || r == '<'
		dst, start = append(appendToken(dst, text[start:i]), text[i:i+size]), i+size
	}
	return appendToken(dst, text[start:]), marked
}

func isDigit(c byte) bool { return c-'0' < 10 }

// chineseRanges are the characters that sacreBLEU's zh tokenizer splits off.
// The first is where it means the supplementary planes, but reads "\u20000" as
// U+2000 and a zero; published scores depend on that.
var chineseRanges = [][2]rune{
	{0x2001, 0x2A6D}, {0x2E80, 0x2FDF}, {0x2FF0, 0x303F}, {0x3100, 0x312F}, {0x31A0, 0x31EF},
	{0x3200, 0x4DB5}, {0x4E00, 0x9FBB}, {0xF900, 0xFA2D}, {0xFA30, 0xFA6A}, {0xFA70, 0xFAD9},
	{0xFE10, 0xFE1F}, {0xFE30, 0xFE4F}, {0xFF00, 0xFFEF},
}

func isChinese(r rune) bool {
	for _, bounds := range chineseRanges {
		if r <= bounds[1] {
			return r >= bounds[0]
		}
	}
	return false
}

// splitWords gives chrF++ its words: one ASCII punctuation mark is split from
// the end of each or, failing that, from its start.
func splitWords(dst []string, text string) []string {
	count := len(dst)
	dst = splitAtSpaces(dst, text)
	words := dst[count:]
	for _, word := range words {
		cut := 0
		if isPunctuation(word[len(word)-1]) {
			cut = len(word) - 1
		} else if isPunctuation(word[0]) {
			cut = 1
		}
		dst = append(appendToken(dst, word[:cut]), word[cut:])
	}
	return append(dst[:count], dst[count+len(words):]...)
}

func isPunctuation(c byte) bool { return c > ' ' && c < 0x7F && !isDigit(c) && (c|0x20)-'a' >= 26 }
