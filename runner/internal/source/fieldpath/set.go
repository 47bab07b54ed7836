package fieldpath

import "github.com/gradebox/gradebox/graders/canon"

// A Cell is a value as its file has it: decoded text, or well-formed JSON that
// is not yet canonical and may be a string in quotes.
type Cell canon.Value

// Rewritten is a bit in the Kind of a Cell that is canonical already, and lies in a Picker's Arena.
const Rewritten canon.Kind = 4

// Empty reports whether c is absent or null.
func (c Cell) Empty() bool {
	return canon.Value{Kind: c.Kind &^ Rewritten, Data: c.Data}.Empty()
}

// A Set is a tree of paths that are picked together. The zero Set is empty.
type Set struct {
	root  node
	nodes int
}

type node struct {
	id       int
	steps    []string // from the root
	key      string   // the last of them
	index    int
	isIndex  bool
	fromEnd  bool  // a child counts from the end of an array
	slots    []int // where the value goes
	children []*node
}

// Add asks for the value at steps to be put in cells[slot].
func (s *Set) Add(steps []string, slot int) {
	n := &s.root
	for i, step := range steps {
		child := n.child([]byte(step))
		if child == nil {
			s.nodes++
			child = &node{id: s.nodes, steps: steps[:i+1], key: step}
			child.index, child.isIndex = Index(step)
			n.fromEnd = n.fromEnd || child.isIndex && child.index < 0
			n.children = append(n.children, child)
		}
		n = child
	}
	n.slots = append(n.slots, slot)
}

func (n *node) child(key []byte) *node {
	for _, child := range n.children {
		if child.key == string(key) {
			return child
		}
	}
	return nil
}

func (n *node) item(index int) *node {
	for _, child := range n.children {
		if child.isIndex && child.index == index {
			return child
		}
	}
	return nil
}
