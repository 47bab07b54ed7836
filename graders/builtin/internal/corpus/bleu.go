package corpus

import (
	"math"

	"github.com/gradebox/gradebox/graders/sdk"
)

const bleuOrder = 4

var tokenizers = map[string]tokenizer{"13a": split13a, "zh": splitChinese, "char": splitCharacters, "none": splitAtSpaces}

type bleu struct {
	tokenize tokenizer
	tokens   []string
	matcher  matcher
	// counts holds the matches of each order, the output's n-grams of each order,
	// the output's length and the reference's.
	counts [2*bleuOrder + 2]int64
}

func newBLEU(options *sdk.Options) (sdk.Grader, error) {
	b := &bleu{tokenize: tokenizers[options.OneOf("tokenize", "13a", "zh", "char", "none")]}
	return newGrader("bleu", options, b.score), nil
}

func (b *bleu) score(output string, references []string) sdk.Result {
	m := &b.matcher
	m.reset()
	b.tokens = b.tokenize(b.tokens[:0], output)
	m.learn(b.tokens)
	length := m.endText()

	closest := math.MaxInt32 // the length nearest to the output's; of two, the shorter
	for _, reference := range references {
		b.tokens = b.tokenize(b.tokens[:0], reference)
		m.translate(b.tokens)
		n := m.endText()
		if gap, best := max(n-length, length-n), max(closest-length, length-closest); gap < best || gap == best && n < closest {
			closest = n
		}
	}

	matches, totals := b.counts[:bleuOrder], b.counts[bleuOrder:2*bleuOrder]
	m.count(matches)
	for n := range totals {
		totals[n] = int64(max(0, length-n))
	}
	b.counts[2*bleuOrder], b.counts[2*bleuOrder+1] = int64(length), int64(closest)
	return sdk.Result{Score: sentenceBLEU(matches, totals, length, closest), Counts: b.counts[:]}
}

// sentenceBLEU differs from the corpus formula in leaving out the orders that a
// short output has no n-grams of.
func sentenceBLEU(matches, totals []int64, length, reference int) float64 {
	if matches[0] == 0 {
		return 0
	}
	orders, product, smoothed := min(length, bleuOrder), 1.0, 1.0
	for n := range orders {
		hits := float64(matches[n])
		if hits == 0 {
			smoothed /= 2
			hits = smoothed
		}
		product *= hits / float64(totals[n])
	}
	brevity := min(0, 1-float64(reference)/float64(length))
	return 100 * math.Exp(brevity+math.Log(product)/float64(orders))
}
