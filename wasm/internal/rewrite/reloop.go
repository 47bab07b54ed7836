package rewrite

import (
	"slices"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// A region is a run of segments. One that is jumped back into becomes a loop with a
// small dispatcher of its own, for the rare entries that are not at its first segment.
type region struct {
	first, last int
	parts       []*region // nil for a plain segment
	height      int       // the levels of loops, its own included
}

// maxHeight bounds the dispatchers that a jump passes through, and their total size.
// Loops that would lie further out use the function's own.
const maxHeight = 6

// regions nests the segments into loops, lengthening those that overlap.
func (d *dispatcher) regions() *region {
	var later []*region // those after segment s, the nearest last
	for s := len(d.segments) - 1; s >= 0; s-- {
		r := &region{first: s, last: s}
		if end := d.segments[s].lastBack; end != unknown && s > 0 {
			loop, rest := &region{first: s, last: s, parts: []*region{r}, height: 1}, later
			for loop.last < end && loop.height <= maxHeight {
				part := rest[len(rest)-1]
				loop.parts, rest = append(loop.parts, part), rest[:len(rest)-1]
				loop.last, loop.height = part.last, max(loop.height, part.height+1)
			}
			if loop.height <= maxHeight {
				r, later = loop, rest
			}
		}
		later = append(later, r)
	}
	slices.Reverse(later)
	return &region{last: len(d.segments) - 1, parts: later}
}

// partOf returns the index of the part that holds a segment.
func (r *region) partOf(segment int) int {
	i, _ := slices.BinarySearchFunc(r.parts, segment, func(part *region, segment int) int { return part.last - segment })
	return i
}

// A relooper writes out a dispatcher's function with plain branches. The steps
// that it adds are free, and a jump pays for the dispatch that it no longer does.
type relooper struct {
	*dispatcher
	next uint32 // a local that takes over from pc, whose value the guest could notice
	out  []step
	open []openRegion // outermost first
}

type openRegion struct {
	*region
	part   int  // the one being written
	opener int  // in out
	looped bool // whether anything branches back to it
}

func (d *dispatcher) reloop(next uint32) []step {
	w := &relooper{dispatcher: d, next: next, out: slices.Clone(d.before)}
	w.add(format.Instr{Op: format.LocalGet, Index: d.pc}, dispatchFuel)
	w.add(format.Instr{Op: format.LocalSet, Index: next}, 0)
	w.region(d.regions())
	w.out[len(w.out)-1].fuel = 1 // the original loop's end
	return append(w.out, d.after...)
}

func (w *relooper) add(in format.Instr, fuel int64) {
	w.out = append(w.out, step{Instr: in, fuel: fuel})
}

func (w *relooper) constant(v uint32) {
	w.add(format.Instr{Op: format.I32Const, Value: int64(v)}, 0)
}

func (w *relooper) setNext(segment int) {
	w.constant(w.segments[segment].firstPC)
	w.add(format.Instr{Op: format.LocalSet, Index: w.next}, 0)
}

func (w *relooper) region(r *region) {
	level := len(w.open)
	w.open = append(w.open, openRegion{region: r, opener: len(w.out)})
	for range 1 + len(r.parts) {
		w.add(format.Instr{Op: format.Block, Value: format.NoResult}, 0)
	}
	w.dispatch(r)
	for i, part := range r.parts {
		w.open[level].part = i
		if part.parts == nil {
			w.add(format.Instr{Op: format.End}, 1)
			w.segment(part.first)
		} else {
			w.setNext(part.first)
			w.add(format.Instr{Op: format.End}, 1)
			w.region(part)
		}
	}
	if w.open[level].looped {
		w.out[w.open[level].opener].Op = format.Loop
	}
	w.open = w.open[:level]
	w.add(format.Instr{Op: format.End}, 0)
}

// dispatch branches to the part that holds w.next, testing first for the likeliest.
func (w *relooper) dispatch(r *region) {
	start, end := w.segments[r.first].firstPC, uint32(len(w.segmentOf))
	if r.last+1 < len(w.segments) {
		end = w.segments[r.last+1].firstPC
	}
	var labels []uint32
	for _, segment := range w.segmentOf[start:end] {
		labels = append(labels, uint32(r.partOf(int(segment))))
	}
	get := format.Instr{Op: format.LocalGet, Index: w.next}
	w.add(get, 0)
	w.constant(start)
	w.add(format.Instr{Op: format.I32Eq}, 0)
	w.add(format.Instr{Op: format.BrIf}, 0)
	w.add(get, 0)
	w.constant(start)
	w.add(format.Instr{Op: format.I32Sub}, 0)
	w.add(format.Instr{Op: format.BrTable, Labels: labels[:len(labels)-1], Index: labels[len(labels)-1]}, 0)
}

func (w *relooper) segment(s int) {
	var depth, labels uint32 // open within the segment, and between it and the code around the dispatcher
	for _, open := range w.open {
		labels += uint32(len(open.parts) - open.part)
	}
	steps := w.segments[s].steps
	for i, step := range steps {
		switch step.Op {
		case format.I32Eqz:
			if last := &w.out[len(w.out)-1]; opposite(last.Op) != 0 {
				last.Op, last.fuel = opposite(last.Op), last.fuel+step.fuel
				continue
			}
		case format.Block, format.Loop, format.If:
			depth++
		case format.End:
			depth--
		case format.Br, format.BrIf, format.BrTable:
			if target, ok := w.jump(steps, i, s, depth); ok {
				step.Index = depth + w.labelFor(target)
				step.fuel += dispatchFuel
				break
			}
			all := targets(&step)
			for j, label := range all {
				if label >= depth {
					all[j] = label - (w.loopLabel(s) + 1) + labels
				}
			}
			step.Labels, step.Index = all[:len(all)-1], all[len(all)-1]
		}
		w.out = append(w.out, step)
	}
}

// labelFor returns the label that leads from the current segment to another, and sets w.next for any dispatcher on the way.
func (w *relooper) labelFor(target int) (label uint32) {
	w.setNext(target)
	for level := len(w.open) - 1; ; level-- {
		open := &w.open[level]
		blocks := uint32(len(open.parts) - 1 - open.part)
		if target < open.first || target > open.last {
			label += blocks + 1
		} else if part := open.partOf(target); part > open.part {
			return label + uint32(part-open.part-1)
		} else {
			open.looped = true
			return label + blocks
		}
	}
}

// opposite returns the negation of an integer comparison, or else 0. Go negates
// with i32.eqz, which stops wazero from fusing the comparison with its branch.
func opposite(op format.Op) format.Op {
	// After eq come ne, lt_s, lt_u, gt_s, gt_u, le_s, le_u, ge_s and ge_u.
	negations := [...]format.Op{1, 0, 8, 9, 6, 7, 4, 5, 2, 3}
	for _, eq := range [...]format.Op{format.I32Eq, format.I64Eq} {
		if eq <= op && int(op-eq) < len(negations) {
			return eq + negations[op-eq]
		}
	}
	return 0
}
