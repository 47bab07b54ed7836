// Package overlap measures how much two texts have in common, in memory that
// grows only with the shorter one.
package overlap

import "math/bits"

// A vocabulary numbers words from 1. In the sandbox it is several times as fast
// as a map, and half the size.
type vocabulary struct {
	slots []int32 // open addressing; 0 is free
	words []string
}

func newVocabulary(expected int) vocabulary {
	expected = min(expected, 1<<10)
	return vocabulary{make([]int32, 2<<bits.Len(uint(expected))), make([]string, 0, expected)}
}

func hash(word string) uint32 {
	h := uint64(len(word))
	for i := range len(word) {
		h = (h ^ uint64(word[i])) * 0x9E3779B97F4A7C15
	}
	return uint32(h >> 32)
}

// slot returns where the word's number is, or would be.
func (v *vocabulary) slot(word string) *int32 {
	for i := uint64(hash(word)); ; i++ {
		slot := &v.slots[i&uint64(len(v.slots)-1)]
		if *slot == 0 || v.words[*slot-1] == word {
			return slot
		}
	}
}

// find returns a word's number, or 0.
func (v *vocabulary) find(word string) int32 { return *v.slot(word) }

func (v *vocabulary) add(word string) int32 {
	if 2*len(v.words) >= len(v.slots) {
		v.slots = make([]int32, 2*len(v.slots))
		for i, known := range v.words {
			*v.slot(known) = int32(i + 1)
		}
	}
	slot := v.slot(word)
	if *slot == 0 {
		v.words = append(v.words, word)
		*slot = int32(len(v.words))
	}
	return *slot
}
