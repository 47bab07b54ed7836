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

// What can stand between a letter and the words about it.
var (
	opening = anyOf(" ", "*", "(", "_", "`", "$", "[", "{", `"`, "'", `\`, "#", "“", "（", "【", `\text`, `\textbf`, `\mathrm`, `\mathbf`)
	closing = anyOf(")", "*", "_", "`", "$", "]", "}", `"`, "'", `\`, "”", "）", "】")
	nouns   = anyOf("option", "choice", "letter", "选项")
	padding = opening.or("\n", "\r", "\t", ":", "：", "=", "-", "—", ">", ",",
		" therefore", " thus", " then", " clearly", " probably", " likely", " most", " definitely", " actually", " indeed", " still").or(nouns.list...)
	stops   = anyOf(".", ":", ",", ";", "\n", "\r", "-", "<", "。", "—", "–", "、")
	lineEnd = closing.or(".", "。", " ", "\r", "\n")
	spaces  = anyOf(" ")
	pauses  = anyOf(" ", ",", ".", ":", "-", "–", "—", "*")
)

// The words about it.
var (
	deniedBefore   = anyOf("not", "n't", "than", "incorrect", "incorrect answer is", "wrong answer is")
	deniedAfter    = anyOf("is wrong", "is incorrect", "is not", "isn't")
	answer         = anyOf("answer", "答案")
	declaredBefore = anyOf("the answer is", "correct answer is", "final answer is")
	declaredAfter  = anyOf("is the answer", "is the correct answer", "is the right answer", "is the best answer", "is my answer")
	links          = anyOf(" is", " be", " was", "'s", "’s", "是", "为")
	aboutAnswer    = answer.or("option", "choice")
	correct        = anyOf("correct")
	secondThoughts = anyOf("wait", "actually", "reconsider", "correction")
	conclusions    = anyOf(" so", "\nso", "thus", "therefore", "hence", "leaving", "leaves")
	aboutOthers    = anyOf("incorrect", "wrong", "other", "tempting", "not ", "if ")
	chosenBefore   = anyOf("choose", "chose", "select", "pick", "go with", "选", "选择")
	otherPeople    = anyOf("people", "students", "might", "if you")
	chosenAfter    = anyOf("is correct", "is right", "is the correct", "is the right", "is the best")
	afterNoWord    = anyOf("because ", "or ")
	afterNoArticle = anyOf("is ", "and ", "since ", "as ", "seems ", "fits ")
	conjunctions   = anyOf(",", " ", "or ", "and ", "/", "&")
	disjunctions   = anyOf("or ", "/")
)

func (m *mention) rank() rank {
	after := closing.skip(m.after)
	enclosed := len(after) < len(m.after)
	if !enclosed && m.isWord() {
		return unranked
	}
	before := opening.drop(m.before)
	if after = spaces.skip(after); deniedBefore.end(before) || deniedAfter.start(after) {
		return unranked
	}
	lead := padding.drop(before)
	closed := enclosed || after == "" || stops.start(after)
	opensText := m.first && strings.TrimSpace(before) == ""
	opensLine := opensText || strings.HasSuffix(before, "\n")
	endsText := m.last && lineEnd.skip(after) == ""
	introduced := strings.Contains(m.before[len(lead):], ":")
	// "Pick an answer:\nA) ...\nB) ..." only repeats the question.
	listed := opensLine && m.letter|0x20 == 'a' && (strings.Contains(m.after, "\nB") || strings.Contains(m.after, "\n(B"))
	if listed {
		lead = ""
	}

	switch {
	case declaredBefore.end(lead), declaredAfter.start(after), links.end(lead) && isAbout(aboutAnswer, lead),
		answer.end(lead) && (introduced || closed && !strings.HasPrefix(after, ":")):
		return declared
	case chosenAfter.start(after), chosenBefore.end(lead) && !otherPeople.within(lastClause(lead)),
		correct.end(lead) && introduced, links.end(lead) && isAbout(correct, lead):
		if secondThoughts.within(m.before) {
			return declared
		}
		return chosen
	case isMarkedCorrect(after):
		return chosen
	case opensLine && m.letter == 'A' && isSpeaker(after):
		return unranked
	case listed:
		return heading
	case opensText && closed, endsText && (opensLine || conclusions.end(pauses.drop(nouns.drop(before)))):
		return chosen
	case opensLine && closed:
		return heading
	case !isCapital(m.letter) && !strings.HasSuffix(m.before, " ("):
		return unranked
	case enclosed || nouns.end(before) || answer.end(before):
		return marked
	}
	return bare
}

// isMarkedCorrect reports whether that one word follows a letter: "B. Correct."
func isMarkedCorrect(after string) bool {
	after = pauses.skip(after)
	length := correct.prefixLength(after)
	rest := spaces.skip(closing.skip(after[length:]))
	return length > 0 && (rest == "" || stops.start(rest))
}

// isSpeaker reports whether an A stands for "Answer", by the text after it: "A: (B)".
func isSpeaker(after string) bool {
	rest, ok := strings.CutPrefix(after, ":")
	rest = opening.skip(rest)
	return ok && rest != "" && isCapital(rest[0]) && (len(rest) == 1 || lineEnd.start(rest[1:]) && rest[1] != ' ')
}

// isAbout reports whether the last clause of text has the subject, and is not
// about a wrong answer.
func isAbout(subject *phrases, text string) bool {
	clause := lastClause(text)
	return subject.within(clause) && !aboutOthers.within(clause)
}

func lastClause(text string) string { return text[strings.LastIndexAny(text, ".!?;\n")+1:] }

// isWord reports whether the letter is an article, a pronoun or a variable.
func (m *mention) isWord() bool {
	next, spaced := strings.CutPrefix(m.after, " ")
	if !spaced || next == "" || afterNoWord.start(next) {
		return false
	}
	if !isCapital(m.letter) {
		return next[0] != '\n' && next[0] != '\r'
	}
	startsWord := isLetter(next[0]) || next[0]-'0' < 10
	// Within a sentence, the article would have no capital.
	before := spaces.drop(m.before)
	article := m.letter == 'A' && (before == "" || !isLetter(before[len(before)-1]))
	return (article || m.letter == 'I') && startsWord && !afterNoArticle.start(next)
}

// hedged reports whether the letter is one of several, as in "A or B".
func (m *mention) hedged() bool {
	after := spaces.skip(closing.skip(m.after))
	rest := conjunctions.skip(after)
	if len(rest) == len(after) {
		// Only "or" ties a letter to one before it: "not A, B" picks B.
		before, ok := strings.CutSuffix(opening.drop(m.before), " or")
		before = closing.drop(before)
		return ok && before != "" && isCapital(before[len(before)-1]) && standsAlone(before, len(before)-1)
	}
	if rest = opening.skip(rest); rest == "" || !isCapital(rest[0]) || !standsAlone(rest, 0) {
		return false
	}
	// In "B, and A is wrong", another clause has begun.
	tail, spaced := strings.CutPrefix(closing.skip(rest[1:]), " ")
	return disjunctions.start(after) || !spaced || tail == "" || conjunctions.start(tail)
}
