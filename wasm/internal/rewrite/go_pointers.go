package rewrite

import "github.com/gradebox/gradebox/wasm/internal/format"

// Go's pointers are 64 bits wide, and it narrows one afresh for each access, so
// wazero checks the bounds of every field of a struct.

const (
	maxField    = 1 << 12 // the greatest offset that shares a pointer's check
	maxPointers = 20      // the locals that can be Go's registers
)

// narrows returns how many of the first steps make an address of a pointer, if any, and what they add to it.
func narrows(steps []step) (length int, plus int64) {
	switch {
	case steps[0].Op == format.I32WrapI64:
		return 1, 0
	case steps[0].Op == format.I64Const && steps[1].Op == format.I64Add && steps[2].Op == format.I32WrapI64:
		return 3, int64(int32(steps[0].Value))
	}
	return 0, 0
}

// accessAt returns the load or store whose address is the result of one of a segment's steps, or nil.
func (s *segment) accessAt(i int) *step {
	user := s.steps[i].consumer - s.start
	if user <= i || user >= len(s.steps) {
		return nil
	}
	if access := &s.steps[user]; access.Op.HasOffset() && access.Op < format.V128Load && access.source == s.start+i {
		return access
	}
	return nil
}

// sharePointers narrows a pointer once for all its accesses in straight code, and checks the furthest first.
func (f *function) sharePointers(steps []step) (out []step) {
	code := segment{steps: steps}
	probes := map[uint32]int{} // by pointer, where in out its probe is
	for i := 0; i < len(steps); i++ {
		switch in := steps[i]; {
		case in.Op == format.LocalSet, in.Op == format.LocalTee:
			delete(probes, in.Index)
		case in.Op <= format.CallIndirect && in.Op != format.Nop:
			clear(probes)
		case in.Op == format.LocalGet && in.Index < maxPointers:
			length, plus := narrows(steps[i+1:])
			access := code.accessAt(i + length)
			if length == 0 || access == nil || plus < 0 || plus+access.Value > maxField {
				break
			}
			narrow := f.temp(pointerRole+role(in.Index), format.I32)
			if _, known := probes[in.Index]; !known {
				out = append(out, free(new(format.Code).Get(in.Index).Op(format.I32WrapI64).Tee(narrow).Op(format.I32Load8U).Op(format.Drop))...)
				probes[in.Index] = len(out) - 2
			}
			access.Value += plus
			probe := &out[probes[in.Index]]
			probe.Value = max(probe.Value, access.Value+widths[access.Op-format.I32Load]-1)
			out = append(out, step{Instr: format.Instr{Op: format.LocalGet, Index: narrow}, fuel: fuelIn(steps[i : i+1+length])})
			i += length
			continue
		}
		out = append(out, steps[i])
	}
	return out
}

// widths has the bytes that each load and store of a number takes, from i32.load on.
var widths = [...]int64{4, 8, 4, 8, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4, 4, 8, 4, 8, 1, 2, 1, 2, 4}
