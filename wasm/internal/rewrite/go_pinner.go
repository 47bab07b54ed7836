package rewrite

import (
	"slices"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// A pinner rewrites one segment to reach the frame from its base.
type pinner struct {
	*frame
	segment
	out    []step
	offset int64   // of the stack pointer
	outer  []int64 // the offset on entering each open if
	probed bool
}

func (p *pinner) add(code *format.Code) { p.out = append(p.out, free(code)...) }

func (p *pinner) pin() (ok bool) {
	p.steps = slices.Clone(p.steps)
	for i := 0; i < len(p.steps); i++ {
		switch in := p.steps[i]; {
		case in.is(format.LocalGet, spLocal) && p.offset != lost:
			i += p.useSP(i) - 1
			continue
		case in.is(format.LocalSet, spLocal), in.is(format.LocalTee, spLocal):
			p.offset = lost
		case in.Op == format.If && in.Value == format.NoResult:
			p.outer = append(p.outer, p.offset)
		case in.Op == format.End:
			if !p.closeIf(i) {
				return false
			}
			continue
		case in.Op == jump && in.Value != leave:
			if !p.settle(p.offsetAt(int(in.Value)), in) {
				return false
			}
		case (in.Op == format.Br || in.Op == format.BrIf) && in.Index < uint32(len(p.outer)),
			in.Op == format.Block, in.Op == format.Loop, in.Op == format.If, in.Op == format.Else, in.Op == format.BrTable:
			return false
		}
		p.out = append(p.out, p.steps[i])
	}
	return true
}

func (p *pinner) closeIf(end int) (ok bool) {
	body, want := p.steps[:end], p.outer[len(p.outer)-1]
	joins := fallsThrough(body) && !endsInCall(body)
	if endsInCall(body) { // to grow the stack or to panic, so it always unwinds
		p.add(new(format.Code).Op(format.Unreachable))
	}
	ok = !joins || p.settle(want, step{})
	p.out, p.offset, p.outer = append(p.out, p.steps[end]), want, p.outer[:len(p.outer)-1]
	if joins {
		p.add(new(format.Code).Get(p.base).Set(p.base)) // or wazero would not see that it is the same on both paths
		p.probed = false
	}
	return ok
}

// settle makes sure that the stack pointer is where the next step takes it to be.
// The collector can move a stack under a call, and the function then resumes itself.
func (p *pinner) settle(want int64, next step) (ok bool) {
	if p.offset != lost || want == lost {
		return p.offset == want || want == lost
	}
	p.add(new(format.Code).Get(spLocal).Get(p.base).I32(uint32(want)).Op(format.I32Add).Op(format.I32Eq).Open(format.If).Op(format.Else))
	if next.Op == jump && p.segments[next.Value].entry {
		p.add(new(format.Code).I32(p.segments[next.Value].firstPC).Set(pcLocal))
		p.out = append(p.out, jumpTo(len(p.segments), next.fuel))
	} else {
		p.add(new(format.Code).Op(format.Unreachable))
	}
	p.add(new(format.Code).Op(format.End))
	return true
}

// useSP rewrites the steps that start by reading the stack pointer, and returns how many they are.
func (p *pinner) useSP(i int) (length int) {
	length, plus := 1, int64(0)
	if rest := p.steps[i+1:]; rest[0].Op == format.I64ExtendI32U {
		if n, k := narrows(rest[1:]); n > 0 {
			length, plus = 2+n, k
		}
	}
	if access := p.accessAt(i + length - 1); access != nil && p.takes(access, p.offset+plus+access.Value) {
		if !p.probed { // its offset is filled in once the frame's reach is known
			p.out = append(p.out, append(free(new(format.Code).Get(p.base)), step{Instr: format.Instr{Op: format.I32Load8U, Value: lost}})...)
			p.add(new(format.Code).Op(format.Drop))
		}
		p.add(new(format.Code).Get(p.base))
		p.out[len(p.out)-1].fuel, p.probed, p.usesFrame = fuelIn(p.steps[i:i+length]), true, true
		return length
	}
	p.add(new(format.Code).Get(p.base).I32(uint32(p.offset)).Op(format.I32Add))
	p.out[len(p.out)-1].fuel = p.steps[i].fuel
	if by, moves := movesSP(p.steps[i:]); moves {
		p.out, p.offset = append(p.out, p.steps[i+1:i+4]...), p.offset+by
		return 4
	}
	return 1
}
