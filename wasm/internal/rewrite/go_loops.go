package rewrite

import "slices"

// A region is one segment, or a loop that starts at the head of its first part.
// Its parts are in an order in which nearly all other jumps go forward.
type region struct {
	head  int       // a segment
	parts []*region // nil for a plain segment
	outer *region
	place int // among the outer region's parts

	// entered lists the segments, other than the head, that are reached by way of its
	// start. For those it has a small dispatcher of its own.
	entered []int
	looped  bool // something branches back to its start
}

// maxHeight bounds the dispatchers that a jump passes through. Deeper loops share one.
const maxHeight = 8

// A graph is the jumps between a function's segments.
type graph struct {
	next, previous [][]int
	leaves         []*region // by segment; nil for those that never run
	pending        []*region // by segment, the region in which it has yet to be placed
}

// findLoops returns the region of the whole function.
func (g *goFunction) findLoops() (*graph, *region) {
	n := len(g.segments)
	gr := &graph{make([][]int, n), make([][]int, n), make([]*region, n), make([]*region, n)}
	for s, segment := range g.segments {
		for _, in := range segment.steps {
			if target := int(in.Value); in.Op == jump && target != leave {
				gr.next[s], gr.previous[target] = append(gr.next[s], target), append(gr.previous[target], s)
			}
		}
	}
	var order []int
	seen := make([]bool, n)
	for s, segment := range g.segments {
		if segment.entry {
			reached := gr.postorder(nil, s, seen)
			slices.Reverse(reached)
			order = append(order, reached...)
		}
	}
	whole := &region{}
	gr.fill(whole, order, 0)
	return gr, whole
}

func (gr *graph) postorder(order []int, s int, seen []bool) []int {
	if seen[s] {
		return order
	}
	seen[s] = true
	// A segment's last jump is its likeliest, and so comes straight after it.
	for _, target := range gr.next[s] {
		order = gr.postorder(order, target, seen)
	}
	return append(order, s)
}

// fill makes a region's parts of its segments, which are in reverse postorder. As in
// Kosaraju's algorithm, those still unplaced that lead to a segment are its loop.
func (gr *graph) fill(r *region, segments []int, height int) {
	for _, s := range segments {
		gr.pending[s] = r
	}
	for i, s := range segments {
		if gr.pending[s] != r {
			continue
		}
		part := &region{head: s, outer: r, place: len(r.parts)}
		r.parts, gr.pending[s] = append(r.parts, part), part
		// The region itself is the loop of its head.
		if i == 0 || height == maxHeight || !gr.gather(s, r, part) {
			gr.leaves[s] = part
			continue
		}
		body := slices.DeleteFunc(slices.Clone(segments[i:]), func(s int) bool { return gr.pending[s] != part })
		gr.fill(part, body, height+1)
	}
}

// gather moves the segments that lead to s from a region into a loop, and reports whether it is one.
func (gr *graph) gather(s int, from, loop *region) (found bool) {
	for _, source := range gr.previous[s] {
		if gr.pending[source] == from {
			gr.pending[source] = loop
			gr.gather(source, from, loop)
		}
		found = found || gr.pending[source] == loop
	}
	return found
}

// partOf returns the part of a region that holds a segment, or nil if it lies outside.
func (gr *graph) partOf(r *region, segment int) *region {
	part := gr.leaves[segment]
	for part != nil && part.outer != r {
		part = part.outer
	}
	return part
}

// route returns where a jump from a segment branches: to the start of a later part
// of some region around it, or back to the start of such a region.
func (gr *graph) route(from, to int) *region {
	for own := gr.leaves[from]; ; own = own.outer {
		if part := gr.partOf(own.outer, to); part != nil && part.place > own.place {
			return part
		} else if part != nil {
			return own.outer
		}
	}
}

// enter notes that a segment is reached by way of the start of a region that holds it.
func (gr *graph) enter(r *region, segment int) {
	for ; r.head != segment; r = gr.partOf(r, segment) {
		r.entered = append(r.entered, segment)
	}
}
