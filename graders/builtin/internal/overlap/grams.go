// Package overlap measures how much two texts have in common, in memory that
// grows only with the shorter one.
package overlap

import (
	"runtime"

	"github.com/gradebox/gradebox/graders/builtin/internal/vocabulary"
)

// A Count is how many items two texts share, and how many each has.
type Count struct{ Shared, Output, Expected int }

// Precision is the share of the output's items that were expected.
func (c Count) Precision() float64 { return float64(c.Shared) / float64(max(c.Output, 1)) }

// Recall is the share of the expected items that the output has.
func (c Count) Recall() float64 { return float64(c.Shared) / float64(max(c.Expected, 1)) }

// F1 is the harmonic mean of precision and recall.
func (c Count) F1() float64 { return float64(2*c.Shared) / float64(max(c.Output+c.Expected, 1)) }

func (c Count) swapped() Count { return Count{c.Shared, c.Expected, c.Output} }

// Grams counts runs of n words, in texts whose words are parted by single spaces.
func Grams(output, expected string, n int) (c Count) {
	if len(expected) > len(output) {
		return Grams(expected, output, n).swapped()
	}
	// The grams of very long texts are counted a share at a time, to bound memory.
	shares := uint32(len(expected)/bytesPerShare + 1)
	for share := range shares {
		if share > 0 {
			runtime.GC() // which knows nothing of the memory cap
		}
		c.add(output, expected, n, share, shares)
	}
	return c
}

const bytesPerShare = 4 << 20

func (c *Count) add(output, expected string, n int, share, shares uint32) {
	var v vocabulary.Vocabulary
	v.Reset(len(expected) / 4)
	unused := make([]int32, 1, min(len(expected)/4, 1<<10)+1)
	for gram, rest := cutGram(expected, n); gram != ""; gram, rest = cutGram(rest, n) {
		if shares > 1 && vocabulary.Hash(gram)>>24%shares != share {
			continue
		}
		id := v.Add(gram)
		if int(id) == len(unused) {
			unused = append(unused, 0)
		}
		unused[id]++
		c.Expected++
	}
	c.Output = 0
	for gram, rest := cutGram(output, n); gram != ""; gram, rest = cutGram(rest, n) {
		if id := v.Find(gram); unused[id] > 0 {
			unused[id]--
			c.Shared++
		}
		c.Output++
	}
}

// cutGram returns the first n words of text, or "" if it has fewer, and the text
// from its second word on.
func cutGram(text string, n int) (gram, rest string) {
	end := wordEnd(text, 0)
	rest = text[min(end+1, len(text)):]
	for ; n > 1; n-- {
		if end == len(text) {
			return "", ""
		}
		end = wordEnd(text, end+1)
	}
	return text[:end], rest
}

func wordEnd(text string, i int) int {
	for i < len(text) && text[i] != ' ' {
		i++
	}
	return i
}
