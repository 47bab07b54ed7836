package statsgate

import "math"

// A Formula computes a corpus metric from summed counts, or NaN if it is undefined.
type Formula func(counts []float64) float64

// Ratio divides the first of two counts by the second.
func Ratio(counts []float64) float64 {
	if counts[1] == 0 {
		return math.NaN()
	}
	return counts[0] / counts[1]
}

// BLEU is sacreBLEU's corpus score, from 0 to 100. Its ten counts are the
// matching 1- to 4-grams, all the output's 1- to 4-grams, the output's length
// and the reference's. The k-th order with no match is given 1/2^k of one.
func BLEU(counts []float64) float64 {
	matches, totals, length, reference := counts[:4], counts[4:8], counts[8], counts[9]
	product, smoothed, matched := 1.0, 1.0, false
	for order, match := range matches {
		if totals[order] <= 0 {
			return 0
		}
		if match > 0 {
			matched = true
		} else {
			smoothed /= 2
			match = smoothed
		}
		product *= match / totals[order]
	}
	if !matched || length <= 0 {
		return 0
	}
	score := 100 * math.Sqrt(math.Sqrt(product))
	if length < reference {
		score *= exp(1 - reference/length)
	}
	return score
}

// ChrF is sacreBLEU's chrF, from 0 to 100, with recall weighted twice as much
// as precision. It takes three counts for each order: the output's n-grams, the
// reference's, and those that match. With orders of words too it is chrF++.
func ChrF(counts []float64) float64 {
	var precision, recall, orders float64
	for ; len(counts) >= 3; counts = counts[3:] {
		if output, reference, match := counts[0], counts[1], counts[2]; output > 0 && reference > 0 {
			precision += match / output
			recall += match / reference
			orders++
		}
	}
	if precision+recall == 0 {
		return 0
	}
	precision, recall = precision/orders, recall/orders
	return float64(500*precision*recall) / (float64(4*precision) + recall)
}
