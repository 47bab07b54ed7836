package rewrite

import "github.com/gradebox/gradebox/wasm/internal/format"

// Go's compiler cuts a function into segments, puts a dispatcher in front,
//
//	loop  block ... block  local.get pc  br_table  end SEGMENT  end SEGMENT ... end
//
// and spells every jump as
//
//	i32.const target  local.set pc  br loop
//
// That costs an indirect jump and a fuel check each time, and keeps every local alive
// everywhere. This file recognises the pattern; reloop.go turns it into plain branches.

// dispatchFuel is the cost of the loop, the local.get and the br_table.
const dispatchFuel = 3

// maxPCs leaves the very largest functions as they are: copies of their tables would outgrow Check's estimate.
const maxPCs = 2000

type dispatcher struct {
	before, after []step // outside the loop
	pc            uint32
	segments      []segment
	segmentOf     []uint32 // by pc; the last is for all greater ones too
}

type segment struct {
	steps    []step // without its end
	firstPC  uint32
	lastBack int // the last segment that jumps back here, or unknown
}

// findDispatcher returns nil unless a function's first loop fits the pattern exactly.
func findDispatcher(steps []step) *dispatcher {
	loop := 0
	for loop < len(steps) && steps[loop].Op != format.Loop {
		loop++
	}
	if loop == len(steps) || steps[loop].Value != format.NoResult {
		return nil
	}
	get := loop + 1
	for steps[get].Op == format.Block && steps[get].Value == format.NoResult {
		get++
	}
	if steps[get].Op != format.LocalGet || steps[get+1].Op != format.BrTable || len(steps[get+1].Labels) > maxPCs {
		return nil
	}
	d := &dispatcher{before: steps[:loop], pc: steps[get].Index, segmentOf: targets(&steps[get+1])}
	for pc, s := range d.segmentOf {
		if int(s) == len(d.segments) {
			d.segments = append(d.segments, segment{firstPC: uint32(pc), lastBack: unknown})
		} else if int(s) != len(d.segments)-1 {
			return nil
		}
	}
	if len(d.segments) != get-loop-1 {
		return nil
	}
	d.after = steps[get+3:] // past the br_table and its end
	for s := range d.segments {
		if !d.cutSegment(s) {
			return nil
		}
	}
	return d
}

// cutSegment takes a segment from d.after. It fails if the segment reaches another except by a jump.
func (d *dispatcher) cutSegment(s int) bool {
	depth := uint32(0)
	for i := range d.after {
		switch step := &d.after[i]; step.Op {
		case format.Block, format.Loop, format.If:
			depth++
		case format.End:
			if depth == 0 {
				d.segments[s].steps, d.after = d.after[:i], d.after[i+1:]
				return true
			}
			depth--
		case format.Br, format.BrIf, format.BrTable:
			if target, ok := d.jump(d.after, i, s, depth); ok {
				if target <= s {
					d.segments[target].lastBack = s
				}
				continue
			}
			for _, label := range targets(step) {
				if depth <= label && label <= depth+d.loopLabel(s) {
					return false
				}
			}
		}
	}
	return false
}

// loopLabel is the dispatcher's label as seen from the top level of a segment.
func (d *dispatcher) loopLabel(s int) uint32 { return uint32(len(d.segments) - 1 - s) }

// jump returns the target of steps[i], which lies at some depth in segment s, if it is a jump.
func (d *dispatcher) jump(steps []step, i, s int, depth uint32) (target int, ok bool) {
	if i < 2 || steps[i].Op != format.Br || steps[i].Index != depth+d.loopLabel(s) ||
		steps[i-1].Op != format.LocalSet || steps[i-1].Index != d.pc || steps[i-2].Op != format.I32Const {
		return 0, false
	}
	return int(d.segmentOf[min(uint32(steps[i-2].Value), uint32(len(d.segmentOf)-1))]), true
}

// targets returns all the labels of a branch, in a new slice.
func targets(branch *step) []uint32 {
	return append(branch.Labels[:len(branch.Labels):len(branch.Labels)], branch.Index)
}
