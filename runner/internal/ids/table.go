// Package ids numbers and sorts millions of ids in a few bytes each, with no
// pointer for the garbage collector to follow.
package ids

import (
	"bytes"
	"hash/maphash"
	"runtime"

	"github.com/gradebox/gradebox/runner/internal/large"
)

// A List holds ids by number. The zero List is empty.
type List struct {
	text []byte
	ends []int
}

// Len returns how many ids there are.
func (l *List) Len() int { return len(l.ends) }

// At returns the id with a number.
func (l *List) At(number int) []byte {
	start := 0
	if number > 0 {
		start = l.ends[number-1]
	}
	return l.text[start:l.ends[number]:l.ends[number]]
}

// Reserve makes room for so many ids in all, if they are about as long as those so far.
func (l *List) Reserve(count int) {
	l.text, l.ends = large.Reserve(l.text, count*(len(l.text)/max(l.Len(), 1)+2)), large.Reserve(l.ends, count)
}

func (l *List) append(id []byte) {
	l.text = append(l.text, id...)
	l.ends = append(l.ends, len(l.text))
}

// A Table numbers ids from 0 as it first meets them. The zero Table is empty.
type Table struct {
	List
	// Each used slot holds 32 bits of the id's hash, then its number plus one.
	slots []uint64
}

var seed = maphash.MakeSeed()

// Hash returns what a Table files an id under.
func Hash(id []byte) uint32 { return uint32(maphash.Bytes(seed, id) >> 32) }

// Prefetch brings what Find will read for some ids into the processor's cache, a
// stage at a time, and appends the numbers that those it knows most likely have.
func (t *Table) Prefetch(guesses []int32, hashes []uint32) []int32 {
	if t.Len() == 0 {
		return guesses
	}
	mask, seen := uint32(len(t.slots)-1), uint64(0)
	for _, hash := range hashes {
		seen += t.slots[hash&mask]
	}
	for _, hash := range hashes {
		for at := hash; t.slots[at&mask] != 0; at++ {
			if slot := t.slots[at&mask]; uint32(slot>>32) == hash {
				guesses = append(guesses, int32(slot)-1)
				break
			}
		}
	}
	for _, number := range guesses {
		if end := t.ends[number]; end > 0 {
			seen += uint64(t.text[end-1])
		}
	}
	runtime.KeepAlive(seen) // or the compiler would drop the loads
	return guesses
}

// Find returns the number of an id, if it has one.
func (t *Table) Find(id []byte) (number int, found bool) {
	if t.Len() == 0 {
		return 0, false
	}
	slot, _ := t.slot(id)
	return int(uint32(*slot)) - 1, *slot != 0
}

// Add returns the number of an id, and whether the id is new.
func (t *Table) Add(id []byte) (number int, added bool) {
	if isFull(len(t.slots), t.Len()) {
		t.grow(t.Len())
	}
	slot, hash := t.slot(id)
	if added = *slot == 0; added {
		t.append(id)
		*slot = hash<<32 | uint64(t.Len())
	}
	return int(uint32(*slot)) - 1, added
}

// slot returns the slot that holds id, or the free one that it belongs in.
func (t *Table) slot(id []byte) (slot *uint64, hash uint64) {
	hash = uint64(Hash(id))
	for at := hash; ; at++ {
		slot = &t.slots[at&uint64(len(t.slots)-1)]
		if *slot == 0 || *slot>>32 == hash && bytes.Equal(t.At(int(uint32(*slot))-1), id) {
			return slot, hash
		}
	}
}

// Reserve is the List's, and makes room in the slots too.
func (t *Table) Reserve(count int) {
	if t.List.Reserve(count); isFull(len(t.slots), count) {
		t.grow(count)
	}
}

func isFull(slots, ids int) bool { return 4*ids >= 3*slots }

func (t *Table) grow(count int) {
	size := 64
	for isFull(size, count) {
		size *= 2
	}
	slots := large.Make[uint64](size)
	clear(slots) // a new page that is read before it is written faults twice
	mask := uint64(len(slots) - 1)
	for _, slot := range t.slots {
		if slot != 0 {
			at := slot >> 32
			for slots[at&mask] != 0 {
				at++
			}
			slots[at&mask] = slot
		}
	}
	t.slots = slots
}
