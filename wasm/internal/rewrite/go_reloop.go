package rewrite

import (
	"slices"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// A relooper writes out a goFunction with plain branches and loops.
type relooper struct {
	*goFunction
	*graph
	next uint32 // a local that takes over from pc, whose value the guest could notice
	out  []step
	open []*region // what each open label leads to the start of, outermost first
}

func (g *goFunction) reloop(next uint32) []step {
	gr, whole := g.findLoops()
	for s, leaf := range gr.leaves {
		if g.segments[s].entry {
			gr.enter(whole, s)
		}
		for _, target := range gr.next[s] {
			if leaf != nil {
				r := gr.route(s, target)
				r.looped = r.looped || gr.partOf(r, s) != nil
				gr.enter(r, target)
			}
		}
	}
	w := &relooper{goFunction: g, graph: gr, next: next, out: slices.Clone(g.before)}
	w.out = append(w.out, step{Instr: format.Instr{Op: format.Nop}, fuel: g.dispatchFuel()})
	w.add(new(format.Code).Get(pcLocal).Set(next).Open(format.Block))
	w.open = []*region{nil}
	w.region(whole)
	if w.pop(); g.loops == 0 {
		w.add(new(format.Code).Op(format.Unreachable)) // as nothing leaves
	}
	return append(w.out, g.after...)
}

func (w *relooper) add(code *format.Code) { w.out = append(w.out, free(code)...) }

func (w *relooper) push(op format.Op, r *region) {
	w.open = append(w.open, r)
	w.add(new(format.Code).Open(op))
}

func (w *relooper) pop() {
	w.open = w.open[:len(w.open)-1]
	w.add(new(format.Code).Op(format.End))
}

// label returns the innermost label that leads to the start of a region.
func (w *relooper) label(r *region) (label uint32) {
	for w.open[len(w.open)-1-int(label)] != r {
		label++
	}
	return label
}

func (w *relooper) region(r *region) {
	if r.parts == nil {
		w.segment(r.head)
		return
	}
	if r.looped {
		w.push(format.Loop, r)
	}
	// wazero checks the frame's bounds again for every value that it cannot tell is the same base,
	// as after any loop. So each part gets the very same one, which waits on the operand stack.
	carriesBase := w.frame != nil && w.usesFrame(r)
	if carriesBase && r.looped {
		w.add(new(format.Code).Get(w.frame.base).Add(probeOf(w.frame.reach)).Op(format.Drop))
	}
	for _, part := range slices.Backward(r.parts[1:]) {
		if carriesBase {
			w.add(new(format.Code).Get(w.frame.base))
		}
		w.push(format.Block, part)
	}
	if len(r.entered) > 0 {
		w.dispatch(r)
	}
	for i, part := range r.parts {
		if i > 0 {
			if w.pop(); carriesBase {
				w.add(new(format.Code).Set(w.frame.base))
			}
		}
		w.region(part)
	}
	if r.looped {
		w.pop()
	}
}

func (w *relooper) usesFrame(r *region) bool {
	return w.segments[r.head].usesFrame || slices.ContainsFunc(r.parts, w.usesFrame)
}

// dispatch branches to the part that holds the pc in w.next, unless that is the region's head.
func (w *relooper) dispatch(r *region) {
	if w.add(new(format.Code).Get(w.next)); r.outer == nil {
		w.add(new(format.Code).I32(w.segments[1].firstPC).Op(format.I32LtU))
	} else {
		w.add(new(format.Code).I32(w.segments[r.head].firstPC).Op(format.I32Eq))
	}
	w.push(format.If, nil)
	w.add(new(format.Code).Op(format.Else))
	slices.Sort(r.entered)
	w.search(r, slices.Compact(r.entered))
	w.pop()
}

// search bisects some segments by pc, which takes far less native code than a br_table.
func (w *relooper) search(r *region, segments []int) {
	for half := len(segments) / 2; half > 0; half = len(segments) / 2 {
		w.add(new(format.Code).Get(w.next).I32(w.segments[segments[half]].firstPC).Op(format.I32LtU))
		w.push(format.If, nil)
		w.search(r, segments[:half])
		w.pop()
		segments = segments[half:]
	}
	w.add(new(format.Code).With(format.Br, w.label(w.partOf(r, segments[0]))))
}

func (w *relooper) segment(s int) {
	steps, around := w.segments[s].steps, uint32(len(w.open))
	for i, depth := range depths(steps) {
		in := steps[i]
		switch target := int(in.Value); {
		case in.Op == jump && target == leave:
			in.Instr = format.Instr{Op: format.Br, Index: depth + around - 1}
		case in.Op == jump:
			w.add(new(format.Code).I32(w.segments[target].firstPC).Set(w.next))
			in.Instr = format.Instr{Op: format.Br, Index: depth + w.label(w.route(s, target))}
		case in.Op == format.Br, in.Op == format.BrIf, in.Op == format.BrTable:
			labels := targets(&in)
			for j, label := range labels {
				if label >= depth {
					labels[j] += around
				}
			}
			in.Labels, in.Index = labels[:len(labels)-1], labels[len(labels)-1]
		}
		w.out = append(w.out, in)
	}
}
