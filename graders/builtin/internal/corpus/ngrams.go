package corpus

import (
	"math/bits"

	"github.com/gradebox/gradebox/graders/builtin/internal/vocabulary"
)

// A matcher counts the n-grams that an output shares with references. It works
// up from single symbols: an n-gram is named by the table slot of its first n-1
// symbols and its last symbol, so keys are exact and of one size, and a
// reference's position drops out as soon as its n-gram is not in the output.
type matcher struct {
	// symbols holds the output and then the references; ends has where each ends.
	symbols []uint32
	ends    []int
	// prefix has, for each position, the name of the n-gram that starts there.
	prefix     []uint32
	table      []gram
	vocabulary vocabulary.Vocabulary // where the symbols are words
}

type gram struct {
	key       uint64 // 0 in a free slot
	inOutput  uint32
	credited  uint32 // the most seen in any one reference, up to inOutput
	reference uint32 // the reference that seen counts in
	seen      uint32
}

// reset empties the matcher. The first text added is the output.
func (m *matcher) reset() { m.symbols, m.ends = m.symbols[:0], m.ends[:0] }

// dropReferences keeps only the output.
func (m *matcher) dropReferences() { m.symbols, m.ends = m.symbols[:m.ends[0]], m.ends[:1] }

// endText ends the text whose symbols have been appended, and returns its length.
func (m *matcher) endText() int {
	start := 0
	if len(m.ends) > 0 {
		start = m.ends[len(m.ends)-1]
	}
	m.ends = append(m.ends, len(m.symbols))
	return len(m.symbols) - start
}

// count sets matches[n] to the number of the output's (n+1)-grams that are in
// the references, each counted at most as often as one reference has it.
func (m *matcher) count(matches []int64) {
	size := bits.Len(uint(m.ends[0] * 2))
	m.table, m.prefix = sized(m.table, 1<<size), sized(m.prefix, len(m.symbols))
	for i := range m.prefix {
		m.prefix[i] = 1
	}
	clear(matches)
	for n := range min(len(matches), m.ends[0]) {
		clear(m.table)
		insert(m.table, m.prefix[:m.ends[0]-n], m.symbols[n:m.ends[0]])
		for r := 1; r < len(m.ends); r++ {
			if start, end := m.ends[r-1], m.ends[r]; end-start > n {
				matches[n] += credit(m.table, m.prefix[start:end-n], m.symbols[start+n:end], uint32(r))
			}
		}
		if matches[n] == 0 {
			return
		}
	}
}

func hash(key uint64) uint64 { return key * 0x9E3779B97F4A7C15 >> 36 }

func insert(table []gram, prefix, last []uint32) {
	mask := uint64(len(table) - 1)
	for i, symbol := range last[:len(prefix)] {
		key := uint64(prefix[i])<<32 | uint64(symbol)
		slot := hash(key) & mask
		for table[slot].key != 0 && table[slot].key != key {
			slot = (slot + 1) & mask
		}
		g := &table[slot]
		g.key = key
		g.inOutput++
		prefix[i] = uint32(slot) + 1
	}
}

func credit(table []gram, prefix, last []uint32, reference uint32) (matches int64) {
	mask := uint64(len(table) - 1)
	for i, symbol := range last[:len(prefix)] {
		if prefix[i] == 0 {
			continue
		}
		key := uint64(prefix[i])<<32 | uint64(symbol)
		slot := hash(key) & mask
		for table[slot].key != key && table[slot].key != 0 {
			slot = (slot + 1) & mask
		}
		g := &table[slot]
		if g.key == 0 {
			prefix[i] = 0
			continue
		}
		prefix[i] = uint32(slot) + 1
		if g.reference != reference {
			g.reference, g.seen = reference, 0
		}
		if g.seen++; g.seen > g.credited && g.seen <= g.inOutput {
			g.credited++
			matches++
		}
	}
	return matches
}

// sized returns s with length n, reallocated if need be. Its content is arbitrary.
func sized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

// learn starts a vocabulary afresh with the output's words, and adds their symbols.
func (m *matcher) learn(words []string) {
	m.vocabulary.Reset(len(words))
	for _, word := range words {
		m.symbols = append(m.symbols, uint32(m.vocabulary.Add(word)))
	}
}

// translate adds a reference's symbols: 0 for every word that the output lacks.
func (m *matcher) translate(words []string) {
	for _, word := range words {
		m.symbols = append(m.symbols, uint32(m.vocabulary.Find(word)))
	}
}
