package rewrite

import (
	"slices"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// Go keeps its frames in memory, and most of its loads and stores go there. Its stack
// pointer is read afresh after every call, so each would have its bounds checked and its
// card marked. Pinning gives the frame one address for the whole function, which is
// checked and marked once.

const (
	returnAddressSize = 8
	maxFrame          = 4 << 10 // larger ones would mark more than they write
)

// reloadsSP reports whether steps start by reading the stack pointer into its local, as after a call.
func reloadsSP(steps []step) bool {
	return len(steps) > 2 && steps[0].is(format.GlobalGet, spGlobal) && steps[1].is(format.LocalSet, spLocal)
}

// endsInCall reports whether steps end as a call does that may unwind the stack.
func endsInCall(steps []step) bool {
	return reloadsSP(steps[max(len(steps)-3, 0):]) && steps[len(steps)-1].Op == format.BrIf
}

// movesSP reports whether steps start by adding a constant to the stack pointer.
func movesSP(steps []step) (by int64, ok bool) {
	if len(steps) < 4 || !steps[0].is(format.LocalGet, spLocal) || steps[1].Op != format.I32Const || !steps[3].is(format.LocalTee, spLocal) {
		return 0, false
	}
	if steps[2].Op == format.I32Sub {
		return -steps[1].Value, true
	}
	return steps[1].Value, steps[2].Op == format.I32Add
}

// A frame starts at its base, where a call from it puts the return address.
type frame struct {
	*goFunction
	base      uint32 // a local, which is set once
	size      int64
	premarked bool

	reach, written int64 // the greatest offsets of any access, and of a store
}

// lost is an offset from the base that is not known.
const lost = -1 << 40

// offsetAt returns how far the stack pointer is from the base at the start of a segment.
func (fr *frame) offsetAt(segment int) int64 {
	if segment == 0 {
		return returnAddressSize + fr.size
	}
	return returnAddressSize
}

// pinFrame changes nothing in a function that moves its stack pointer as compiled Go does not.
func (f *function) pinFrame(g *goFunction, index uint32) {
	if !reloadsSP(f.steps) || f.in.Globals[spGlobal].Type != format.I32 || f.in.Memory == nil || len(g.segments) < 2 {
		return
	}
	// A command's cards are cleared inside a call, while its frames live on.
	fr := &frame{goFunction: g, base: f.temp(frameRole, format.I32), premarked: !f.command, written: lost}
	prologue := g.segments[0].steps
	for i, depth := range depths(prologue) {
		if by, ok := movesSP(prologue[i:]); ok && depth == 0 {
			fr.size = max(-by, 0)
			break
		}
	}
	pinned := slices.Clone(g.segments)
	for s := range pinned {
		p := pinner{frame: fr, segment: g.segments[s], offset: fr.offsetAt(s)}
		if fr.size > maxFrame || !p.pin() {
			return
		}
		pinned[s].steps, pinned[s].usesFrame = p.out, p.usesFrame
	}
	for _, segment := range pinned {
		for i, in := range segment.steps {
			if in.Op == format.I32Load8U && in.Value == lost {
				segment.steps[i].Instr = probeOf(fr.reach)
			}
		}
	}
	// The last segment resumes the function at a pc, and gives back the fuel for starting it again.
	resume := free(new(format.Code).Get(pcLocal).With(format.Call, index).Op(format.Return))
	resume[0].fuel = -g.dispatchFuel() - fuelIn(g.before)
	g.frame = fr
	g.before, g.segments = slices.Concat(g.before, fr.enter()), append(pinned, segment{steps: resume, firstPC: uint32(len(g.segmentOf))})
}

// probeOf returns a load whose bounds check spares wazero those of all
// accesses up to an offset from the same value. Go's widest takes 8 bytes.
func probeOf(offset int64) format.Instr { return format.Instr{Op: format.I32Load8U, Value: offset + 7} }

// enter finds the base, checks that the frame is in memory, and marks it.
func (fr *frame) enter() []step {
	steps := free(new(format.Code).Get(spLocal).I32(uint32(fr.offsetAt(0))).I32(uint32(fr.offsetAt(1))).
		Get(pcLocal).I32(fr.segments[1].firstPC).Op(format.I32LtU).Op(format.Select).Op(format.I32Sub).
		Tee(fr.base).Add(probeOf(fr.reach)).Op(format.Drop))
	for offset, last := int64(0), max(fr.written-window, 0); fr.premarked && fr.written != lost; offset += 1 << CardBits {
		steps = append(steps, free(new(format.Code).Get(fr.base).I32(uint32(min(offset, last))).Op(format.I32Add).Op(format.Drop))...)
		if steps[len(steps)-1].marked = true; offset >= last {
			break
		}
	}
	return steps
}

// takes makes an access relative to the base, if it lies in the frame.
func (fr *frame) takes(access *step, offset int64) bool {
	if offset < 0 || offset > 2*maxFrame {
		return false
	}
	access.Value, fr.reach = offset, max(fr.reach, offset)
	if access.Op.Stores() != 0 {
		access.marked, fr.written = fr.premarked, max(fr.written, offset)
	}
	return true
}
