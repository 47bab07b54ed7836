package choice

import "strings"

// A mention is a lone letter, and the text near it.
type mention struct {
	letter        byte
	before, after string
	first, last   bool // before, or after, reaches the end of the text
}

func mentionAt(text string, i int) mention {
	const reach = 100
	start, end := max(i-reach, 0), min(i+reach, len(text))
	return mention{text[i], text[start:i], text[i+1 : end], start == 0, end == len(text)}
}

// What can stand between a letter and the words around it.
var (
	opening = []string{" ", "*", "(", "_", "`", "$", "[", "{", `"`, "'", `\`, "#", "“", "（", "【", `\text`, `\textbf`, `\mathrm`, `\mathbf`}
	closing = []string{")", "*", "_", "`", "$", "]", "}", `"`, "'", `\`, "”", "）", "】"}
	pauses  = []string{"\n", "\r", "\t", ":", "：", "=", "-", "—", ">", ","}
	nouns   = []string{"option", "choice", "letter", "选项"}
	links   = []string{" is", " be", " was", "'s", "’s", "是", "为"}
	fillers = []string{" therefore", " thus", " then", " clearly", " probably", " likely", " most", " definitely", " actually", " indeed", " still"}
)

func (m mention) rank() rank {
	after := skipPrefixes(m.after, closing)
	enclosed := len(after) < len(m.after)
	if !enclosed && m.isWord() {
		return unranked
	}
	before := dropSuffixes(m.before, opening)
	if after = strings.TrimLeft(after, " "); hasSuffix(before, "not", "n't", "than") || hasPrefix(after, "is wrong", "is incorrect", "is not", "isn't") {
		return unranked
	}
	lead := dropSuffixes(before, opening, pauses, nouns, fillers)
	gap := m.before[len(lead):]
	endsLine := strings.TrimLeft(skipPrefixes(strings.TrimLeft(after, ".。"), closing), " \r")
	closed := enclosed || after == "" || strings.IndexByte(".:,;\n\r-<", after[0]) >= 0 || hasPrefix(after, "。", "—", "–", "、")
	opensText := m.first && strings.TrimSpace(before) == ""
	opensLine := opensText || strings.HasSuffix(before, "\n")
	// "Which answer:\nA) ...\nB) ..." only repeats the question.
	listed := opensLine && m.letter|0x20 == 'a' && (strings.Contains(m.after, "\nB") || strings.Contains(m.after, "\n(B"))

	switch {
	case !listed && hasSuffix(lead, "answer", "答案") && (closed || strings.Contains(gap, ":")),
		!listed && hasSuffix(lead, links...) && namesAnswer(lead),
		hasPrefix(after, "is the answer", "is the correct answer", "is the right answer", "is the best answer", "is my answer"):
		return declared
	case hasSuffix(lead, "choose", "chose", "select", "pick", "go with", "correct", "选", "选择") && !hasSuffix(lead, "incorrect") && !listed,
		hasPrefix(after, "is correct", "is right", "is the correct", "is the right", "is the best"),
		opensText && closed && !listed,
		opensLine && m.last && strings.TrimSpace(endsLine) == "":
		return chosen
	case opensLine && closed:
		return heading
	case !isCapital(m.letter) && !strings.HasSuffix(m.before, " ("):
		return unranked
	case enclosed || hasSuffix(before, nouns...) || hasSuffix(before, "answer"):
		return marked
	}
	return bare
}

// namesAnswer reports whether the last clause of text is about the right answer.
func namesAnswer(text string) bool {
	clause := strings.ToLower(text[strings.LastIndexAny(text, ".!?;\n")+1:])
	holds := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(clause, word) {
				return true
			}
		}
		return false
	}
	return hasSuffix(dropSuffixes(text, links, []string{" would", " should", " must", " will"}), "the answer", "correct answer", "final answer") && !holds("incorrect answer", "if the") ||
		holds("answer", "correct", "option", "choice", "答案") && !holds("incorrect", "wrong", "other", "tempting", "not ", "if ")
}

// isWord reports whether the letter is an article, a pronoun or a variable.
func (m mention) isWord() bool {
	next, spaced := strings.CutPrefix(m.after, " ")
	if !spaced || next == "" || hasPrefix(next, "because ", "or ") {
		return false
	}
	if !isCapital(m.letter) {
		return strings.IndexByte("\n\r", next[0]) < 0
	}
	startsWord := isLetter(next[0]) || next[0]-'0' < 10
	return (m.letter == 'A' || m.letter == 'I') && startsWord && !hasPrefix(next, "is ", "and ", "since ", "as ", "seems ", "fits ")
}

// hedged reports whether the letter is one of several, as in "A or B".
func (m mention) hedged() bool {
	after := strings.TrimLeft(skipPrefixes(m.after, closing), " ")
	rest := skipPrefixes(after, []string{",", " ", "or ", "and ", "/", "&"})
	if len(rest) == len(after) {
		// Only "or" ties a letter to one before it: "not A, B" picks B.
		before, ok := strings.CutSuffix(dropSuffixes(m.before, opening), " or")
		before = dropSuffixes(before, closing)
		return ok && before != "" && isCapital(before[len(before)-1]) && standsAlone(before, len(before)-1)
	}
	if rest = skipPrefixes(rest, opening); rest == "" || !isCapital(rest[0]) || !standsAlone(rest, 0) {
		return false
	}
	// In "B, and A is wrong", another clause has begun.
	tail := skipPrefixes(rest[1:], closing)
	return hasPrefix(after, "or ", "/") || hasPrefix(tail, " or ", " and ") || len(tail) < 2 || tail[0] != ' '
}

func hasPrefix(text string, prefixes ...string) bool { return prefixLength(text, prefixes) > 0 }
func hasSuffix(text string, suffixes ...string) bool { return suffixLength(text, suffixes) > 0 }

// prefixLength returns the length of the first prefix that text has, in any case.
func prefixLength(text string, prefixes []string) int {
	for _, prefix := range prefixes {
		if n := len(prefix); n <= len(text) && text[0]|0x20 == prefix[0]|0x20 && strings.EqualFold(text[:n], prefix) {
			return n
		}
	}
	return 0
}

func suffixLength(text string, suffixes []string) int {
	for _, suffix := range suffixes {
		if n := len(suffix); n <= len(text) && text[len(text)-1]|0x20 == suffix[n-1]|0x20 && strings.EqualFold(text[len(text)-n:], suffix) {
			return n
		}
	}
	return 0
}

func skipPrefixes(text string, prefixes []string) string {
	for n := 1; n > 0; text = text[n:] {
		n = prefixLength(text, prefixes)
	}
	return text
}

func dropSuffixes(text string, lists ...[]string) string {
	for length := -1; length != len(text); {
		length = len(text)
		for _, suffixes := range lists {
			text = text[:len(text)-suffixLength(text, suffixes)]
		}
	}
	return text
}
