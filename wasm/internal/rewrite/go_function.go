package rewrite

import (
	"iter"
	"slices"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// Go's compiler cuts a function into segments, puts a dispatcher in front,
//
//	global.get SP  local.set sp  block  loop
//	block ... block  local.get pc  br_table  end SEGMENT  end SEGMENT ... end
//
// and spells every jump as
//
//	i32.const target  local.set pc  br loop
//
// That costs an indirect jump and a fuel check each time, and keeps every local alive
// everywhere. This file recognises the pattern, and the other go_ files undo it, at the
// same fuel. They take a module at its word that Go built it. One that lies may trap or
// compute something else, but is metered and reset like any other.

// Go's variables.
const (
	pcLocal  = 0
	spLocal  = 1
	spGlobal = 0
)

// maxPCs leaves the very largest functions as they are, since finding loops takes quadratic time at worst.
const maxPCs = 2000

// straighten replaces the steps of a function that fits the pattern with faster ones.
func (f *function) straighten(index uint32) {
	g := findGoFunction(f.steps)
	if g == nil || f.in.TypeOf(index).String() != i32ToI32.String() {
		return
	}
	f.pinFrame(g, index)
	steps := g.reloop(f.temp(nextRole, format.I32))
	f.trace(f.in, 1, slices.Values(simplifyConditions(steps, f.temp(conditionRole, format.I32))))
	f.trace(f.in, 1, slices.Values(f.sharePointers(f.steps)))
}

// A goFunction is a function that fits the pattern.
type goFunction struct {
	before, after []step // outside the dispatcher
	loops         uint32 // 1, or 0 if nothing jumps
	segments      []segment
	frame         *frame   // nil unless it is pinned
	segmentOf     []uint32 // by pc; the last is for all greater ones too
}

type segment struct {
	steps   []step // they never fall through; a label past them counts from outside the dispatcher
	start   int    // the index of the first of them in the function
	firstPC uint32
	// entry means that the runtime may resume the function here, with nothing in its locals.
	entry     bool
	usesFrame bool // once that is pinned
}

// dispatchFuel is the cost of the loop, the local.get and the br_table.
func (g *goFunction) dispatchFuel() int64 { return 2 + int64(g.loops) }

// findGoFunction returns nil unless a function fits the pattern exactly.
func findGoFunction(steps []step) *goFunction {
	g, opener := &goFunction{}, 0
	if reloadsSP(steps) {
		opener = 2
	}
	get := opener
	for (steps[get].Op == format.Block || steps[get].Op == format.Loop) && steps[get].Value == format.NoResult {
		get++
	}
	if !steps[get].is(format.LocalGet, pcLocal) || steps[get+1].Op != format.BrTable || len(steps[get+1].Labels) > maxPCs {
		return nil
	}
	g.segmentOf = targets(&steps[get+1])
	for pc, s := range g.segmentOf {
		if int(s) == len(g.segments) {
			g.segments = append(g.segments, segment{firstPC: uint32(pc)})
		} else if int(s) != len(g.segments)-1 {
			return nil
		}
	}
	first := get - len(g.segments)
	if first < opener || slices.ContainsFunc(steps[first:get], func(s step) bool { return s.Op == format.Loop }) {
		return nil
	}
	if first > opener && steps[first-1].Op == format.Loop {
		first, g.loops = first-1, 1
	}
	g.before, g.after = steps[:first], steps[get+2:]
	for s := range g.segments {
		g.segments[s].start = len(steps) - len(g.after) + 1
		if g.after = g.after[1:]; !g.cutSegment(s) {
			return nil
		}
	}
	g.findEntries()
	last := len(g.segments) - 1
	if g.after = g.after[g.loops:]; g.loops == 0 && fallsThrough(g.segments[last].steps) {
		return nil // with whatever it leaves for the block around it
	}
	for s := range g.segments {
		if steps := &g.segments[s].steps; fallsThrough(*steps) && s < last {
			*steps = append(*steps, jumpTo(s+1, fuelOf(format.End)))
		} else if fallsThrough(*steps) {
			*steps = append(*steps, jumpTo(leave, fuelOf(format.End)))
		}
	}
	return g
}

// cutSegment takes a segment from g.after. It fails if the segment reaches another except by a jump.
func (g *goFunction) cutSegment(s int) bool {
	for i, depth := range depths(g.after) {
		if depth == 0 && g.after[i].Op == format.End {
			g.segments[s].steps, g.after = slices.Clone(g.after[:i]), g.after[i:]
			return g.relabel(g.segments[s].steps, uint32(len(g.segments)-1-s)+g.loops)
		}
	}
	return false
}

// relabel finds a segment's jumps, and takes the dispatcher's labels out of those that lead past it.
func (g *goFunction) relabel(steps []step, dispatcherLabels uint32) bool {
	for i, depth := range depths(steps) {
		in := &steps[i]
		if in.Op != format.Br && in.Op != format.BrIf && in.Op != format.BrTable {
			continue
		}
		if g.loops == 1 && i >= 2 && in.is(format.Br, depth+dispatcherLabels-1) &&
			steps[i-1].is(format.LocalSet, pcLocal) && steps[i-2].Op == format.I32Const {
			*in = jumpTo(int(g.segmentOf[min(uint32(steps[i-2].Value), uint32(len(g.segmentOf)-1))]), in.fuel+g.dispatchFuel())
			continue
		}
		labels := targets(in)
		for j, label := range labels {
			if label >= depth+dispatcherLabels {
				labels[j] -= dispatcherLabels
			} else if label >= depth {
				return false
			}
		}
		in.Labels, in.Index = labels[:len(labels)-1], labels[len(labels)-1]
	}
	return true
}

// findEntries marks where a goroutine can be resumed: at the start, after a call
// and, to recover from a panic, before a call that has no arguments.
func (g *goFunction) findEntries() {
	g.segments[0].entry = true
	for s := 1; s < len(g.segments); s++ {
		earlier, own := g.segments[s-1].steps, g.segments[s].steps
		for len(own) > 0 && own[0].Op == format.Nop {
			own = own[1:]
		}
		moved, _ := movesSP(own)
		g.segments[s].entry = moved == -returnAddressSize || endsInCall(earlier)
	}
}

const (
	// jump is no WebAssembly: it branches to the segment in its Value.
	jump = format.NumOps
	// leave is the target of a jump to what follows the dispatcher.
	leave = -1
)

func jumpTo(segment int, fuel int64) step {
	return step{Instr: format.Instr{Op: jump, Value: int64(segment)}, fuel: fuel}
}

func fallsThrough(steps []step) bool {
	return len(steps) == 0 ||
		!slices.Contains([]format.Op{jump, format.Br, format.BrTable, format.Return, format.Unreachable}, steps[len(steps)-1].Op)
}

// depths yields the index of each step, and how many blocks are open before it.
func depths(steps []step) iter.Seq2[int, uint32] {
	return func(yield func(int, uint32) bool) {
		depth := uint32(0)
		for i := 0; i < len(steps) && yield(i, depth); i++ {
			switch steps[i].Op {
			case format.Block, format.Loop, format.If:
				depth++
			case format.End:
				depth--
			}
		}
	}
}

// targets returns all the labels of a branch, in a new slice.
func targets(branch *step) []uint32 {
	return append(slices.Clip(branch.Labels), branch.Index)
}
