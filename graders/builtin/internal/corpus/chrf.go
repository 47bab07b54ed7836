package corpus

import "github.com/gradebox/gradebox/graders/sdk"

const (
	characterOrder = 6
	maxWordOrder   = 2
	betaSquared    = 4
)

type chrf struct {
	wordOrder         int
	tokens            []string
	characters, words matcher
	// For each order, characters first: the output's n-grams, the reference's, and the matches.
	counts, best []int64
}

func newCHRF(options *sdk.Options) (sdk.Grader, error) {
	c := &chrf{wordOrder: options.Int("word_order", 0, 0, maxWordOrder)}
	return newGrader("chrf", options, c.score), nil
}

// score gives the counts of the first reference that scores best.
func (c *chrf) score(output string, references []string) sdk.Result {
	c.characters.reset()
	c.characters.symbols = appendCharacters(c.characters.symbols, output)
	c.characters.endText()
	if c.wordOrder > 0 {
		c.words.reset()
		c.tokens = splitWords(c.tokens[:0], output)
		c.words.learn(c.tokens)
		c.words.endText()
	}
	bestScore := -1.0
	for _, reference := range references {
		c.characters.symbols = appendCharacters(c.characters.symbols, reference)
		c.counts = appendCounts(c.counts[:0], &c.characters, characterOrder)
		if c.wordOrder > 0 {
			c.tokens = splitWords(c.tokens[:0], reference)
			c.words.translate(c.tokens)
			c.counts = appendCounts(c.counts, &c.words, c.wordOrder)
		}
		if score := fScore(c.counts); score > bestScore {
			bestScore, c.best = score, append(c.best[:0], c.counts...)
		}
	}
	return sdk.Result{Score: bestScore, Counts: c.best}
}

func appendCharacters(dst []uint32, text string) []uint32 {
	for _, r := range text {
		if !isSpace(r) {
			dst = append(dst, uint32(r))
		}
	}
	return dst
}

// appendCounts compares the output with the reference whose symbols have just
// been appended, and then drops that reference.
func appendCounts(dst []int64, m *matcher, orders int) []int64 {
	var matches [characterOrder]int64
	referenceLength := m.endText()
	m.count(matches[:orders])
	m.dropReferences()
	for n := range orders {
		if n < referenceLength {
			dst = append(dst, int64(max(0, len(m.symbols)-n)), int64(referenceLength-n), matches[n])
		} else {
			dst = append(dst, 0, 0, 0) // the output is not blamed where the reference is too short
		}
	}
	return dst
}

// fScore keeps to sacreBLEU's order of operations, so that references tie just
// where they do there.
func fScore(counts []int64) float64 {
	var precision, recall, orders float64
	for ; len(counts) > 0; counts = counts[3:] {
		if counts[0] > 0 && counts[1] > 0 {
			precision += float64(counts[2]) / float64(counts[0])
			recall += float64(counts[2]) / float64(counts[1])
			orders++
		}
	}
	if precision == 0 {
		return 0
	}
	precision, recall = precision/orders, recall/orders
	return 100 * ((1 + betaSquared) * precision * recall / (betaSquared*precision + recall))
}
