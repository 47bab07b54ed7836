package wasm

import (
	"bytes"
	"fmt"

	"github.com/tetratelabs/wazero/api"

	"github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
)

const (
	cardSize = 1 << rewrite.CardBits

	// keptGrowth is how much memory beyond the snapshot stays resident after a record that grew.
	keptGrowth = 16 << 20
)

// memory is a guest's memory and its card table. It is reserved whole, outside
// Go's heap, so that it never moves and costs only the pages that are touched.
type memory struct {
	region   []byte // the card table, then data
	data     []byte // by guest address, with a spare page for the last card's overhang
	size     uint32
	maxPages uint32
	engine   api.Memory
}

func newMemory(pages, maxPages uint32) (*memory, error) {
	region, err := reserve(rewrite.Shift + (int(maxPages)+1)*format.PageSize)
	if err != nil {
		return nil, fmt.Errorf("reserving the guest's memory: %w", err)
	}
	return &memory{region: region, data: region[rewrite.Shift:], size: pages * format.PageSize, maxPages: maxPages}, nil
}

// Reallocate implements wazero's LinearMemory. It gives the size that resize chose, whatever was asked for.
func (m *memory) Reallocate(uint64) []byte { return m.region[:rewrite.Shift+int(m.size)] }

// Free implements wazero's LinearMemory. The Instance releases the region itself.
func (m *memory) Free() {}

// resize grows or shrinks. wazero cannot shrink a memory, but it takes whatever length
// Reallocate returns. That is outside its contract, so TestResetUndoesGrowth pins it.
func (m *memory) resize(size uint32) {
	if size != m.size {
		m.size = size
		m.engine.Grow(1)
	}
}

func (m *memory) refusal() string {
	return fmt.Sprintf("out of memory: the cap is %g MiB", float64(m.maxPages)*format.PageSize/(1<<20))
}

func (m *memory) Read(address, size uint32) ([]byte, bool) {
	end := uint64(address) + uint64(size)
	if end > uint64(m.size) {
		return nil, false
	}
	return m.data[address:end:end], true
}

func (m *memory) Writable(address, size uint32) ([]byte, bool) {
	view, ok := m.Read(address, size)
	if len(view) > 0 {
		for card := address / cardSize; card <= (address+size-1)/cardSize; card++ {
			m.region[card] = rewrite.Dirty
		}
	}
	return view, ok
}

func (m *memory) cards() []byte { return m.region[:m.size/cardSize] }

// markAll marks the cards that are marked in another table.
func (m *memory) markAll(cards []byte) {
	for i, card := range cards {
		m.region[i] |= card
	}
}

// sweep clears the card table, and yields the spans of memory that may have been written.
func (m *memory) sweep(yield func(start, end int) bool) {
	cards := m.cards()
	for next := 0; ; {
		clean := bytes.IndexByte(cards[next:], rewrite.Dirty)
		if clean < 0 {
			return
		}
		first := next + clean
		for next = first; next < len(cards) && cards[next] != 0; next++ {
			cards[next] = 0
		}
		if !yield(first*cardSize, next*cardSize+rewrite.Overhang) {
			return
		}
	}
}

// save returns the memory's contents, given that all but the marked cards are zero.
func (m *memory) save() []byte {
	image := make([]byte, m.size)
	for start, end := range m.sweep {
		copy(image[start:], m.data[start:end])
	}
	return image
}

// restore returns to a saved image, given that all but the marked cards match it.
func (m *memory) restore(image []byte) error {
	if kept := len(image) + keptGrowth; int(m.size) > kept {
		if err := discard(m.data[kept:m.size]); err != nil {
			return fmt.Errorf("releasing the guest's memory: %w", err)
		}
		clear(m.cards()[kept/cardSize:])
	}
	for start, end := range m.sweep {
		if start < len(image) {
			start += copy(m.data[start:end], image[start:])
		}
		if start < end {
			clear(m.data[start:end])
		}
	}
	m.resize(uint32(len(image)))
	return nil
}
