package rewrite

import (
	"fmt"
	"math"
	"slices"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// Memory begins with the card table, one byte for each card of the guest's
// memory. Every guest address is moved up by Shift, so none can reach the table.
const (
	CardBits   = 10
	Shift      = 1 << (32 - CardBits)
	ShiftPages = Shift / format.PageSize
	// MaxPages keeps the whole memory under 4 GiB, whose length wazero cannot hold.
	MaxPages = 1<<16 - ShiftPages - 1

	// Dirty marks a card. The mark also covers the Overhang bytes after the card,
	// so a store that straddles two cards needs one mark, and so does a run of
	// stores at small offsets from one address.
	Dirty    = 1
	Overhang = 256

	window = Overhang - 16 // offsets that share a mark; 16 is the widest store
)

func (r *rewriter) shiftMemory() (Layout, error) {
	var layout Layout
	if memory := r.in.Memory; memory != nil {
		layout.MinPages, layout.MaxPages = memory.Min, MaxPages
		if memory.HasMax {
			layout.MaxPages = min(memory.Max, MaxPages)
		}
	}
	if layout.MinPages > MaxPages {
		return layout, fmt.Errorf("%w: %d pages of memory, and the most is %d", format.ErrLimit, layout.MinPages, MaxPages)
	}
	r.out.Memory = &format.Limits{Min: layout.MinPages + ShiftPages} // the Grow hook holds the maximum

	layout.DataStart = math.MaxUint32
	for _, data := range r.in.Data {
		if data.Mode == format.Active {
			end := uint64(data.Offset) + uint64(len(data.Bytes))
			if end > uint64(layout.MinPages)*format.PageSize {
				return layout, fmt.Errorf("%w: a data segment lies outside its memory", format.ErrInvalid)
			}
			layout.DataStart, layout.DataEnd = min(layout.DataStart, data.Offset), max(layout.DataEnd, uint32(end))
			data.Offset += Shift
		}
		r.out.Data = append(r.out.Data, data)
	}
	if r.in.FromGo {
		r.out.Data = joinData(r.out.Data)
	}
	layout.DataStart = min(layout.DataStart, layout.DataEnd)
	return layout, nil
}

// shiftOffset saturates: an offset that would overflow is out of bounds before and after.
func shiftOffset(offset int64) int64 { return min(offset+Shift, math.MaxUint32) }

// store emits a shifted store, then its mark. The store has not trapped by then, so the sum cannot wrap.
func (f *function) store(shifted format.Instr, s *step) {
	start := uint32(s.Value - s.Value%window)
	if s.marked || !f.marks.needed(s, start) {
		f.code.Add(shifted)
		return
	}
	address, value := f.temp(addressRole, format.I32), f.temp(valueRole, s.Op.Stores())
	f.code.Set(value).Tee(address).Get(value).Add(shifted).Get(address)
	if start != 0 {
		f.code.I32(start).Op(format.I32Add)
	}
	markCard(&f.code)
}

// markCard consumes an address.
func markCard(code *format.Code) {
	code.I32(CardBits).Op(format.I32ShrU).I32(Dirty).Op(format.I32Store8)
}

// marks finds the stores whose card is sure to have been marked already.
type marks struct {
	versions map[uint32]int // for each local, the step that last set it
	names    []name         // for each step, the name of its result
	made     []mark         // the latest marks that every path to this point has made
	depth    int
}

// A name says what a value's low 32 bits are: those of a base, plus a constant.
type name struct {
	base base
	plus uint32
}

// A base is the value that a local has between two assignments. The zero base is unknown.
type base struct {
	known   bool
	local   uint32
	version int
}

type mark struct {
	address name
	depth   int // of the block that made it
}

// maxRemembered bounds the search in needed.
const maxRemembered = 16

func (m *marks) reset(steps int) {
	*m = marks{versions: map[uint32]int{}, names: slices.Grow(m.names[:0], steps), made: m.made[:0]}
}

// follow must see every step in turn.
func (m *marks) follow(steps []step, i int) {
	var result name
	s := &steps[i]
	switch s.Op {
	case format.LocalSet, format.LocalTee:
		m.versions[s.Index] = i + 1
		fallthrough
	case format.LocalGet:
		result = name{base: base{true, s.Index, m.versions[s.Index]}}
	case format.I32WrapI64, format.I64ExtendI32U:
		result = m.nameOf(s.source)
	case format.I32Add, format.I64Add:
		if last := &steps[i-1]; last.Op == format.I32Const || last.Op == format.I64Const {
			result = m.nameOf(s.source)
			result.plus += uint32(last.Value)
		}
	case format.Block, format.If:
		m.depth++
	case format.Loop: // a later turn may come with other values under the same names
		m.depth++
		m.made = m.made[:0]
	case format.Else, format.End:
		m.made = slices.DeleteFunc(m.made, func(made mark) bool { return made.depth >= m.depth })
		if s.Op == format.End {
			m.depth--
		}
	case format.Call, format.CallIndirect: // a command is snapshotted, and its cards cleared, inside a call
		m.made = m.made[:0]
	}
	m.names = append(m.names, result)
}

func (m *marks) nameOf(step int) name {
	if step == unknown {
		return name{}
	}
	return m.names[step]
}

// needed reports whether a store must mark, and assumes that it then will.
func (m *marks) needed(s *step, start uint32) bool {
	address := m.nameOf(s.source)
	if !address.base.known {
		return true
	}
	for _, made := range m.made {
		if made.address.base == address.base && address.plus+uint32(s.Value)-made.address.plus < window {
			return false
		}
	}
	address.plus += start
	if len(m.made) == maxRemembered {
		m.made = slices.Delete(m.made, 0, 1)
	}
	m.made = append(m.made, mark{address, m.depth})
	return true
}
