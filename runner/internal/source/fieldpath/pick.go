package fieldpath

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// A Picker finds a Set's values in JSON text without allocating. The zero
// Picker is ready to use, by one goroutine.
type Picker struct {
	// Arena, if not nil, has the values at which paths end appended to it in
	// canonical form, in the same pass. Their cells are Rewritten.
	Arena *[]byte

	text      []byte
	cells     []Cell
	visited   []bool // by node, to catch duplicate keys
	items     []int  // where each starts, in the open arrays that are indexed from the end
	duplicate *Error
	rewriter  canon.Rewriter
	key       []byte
	mended    []byte
	nonFinite bool // an earlier text had NaN or Infinity, so this one may too
}

// An Error says why a text is not acceptable JSON.
type Error struct {
	Line  int // counted from 0 within the text
	Cause string
}

func (e *Error) Error() string { return e.Cause }

// Pick checks that all of text is one JSON value, and sets the cells of the
// paths that it has; other cells are left alone. They are valid until the next
// call. A key on one of the paths must not appear twice. Any error is an *Error.
func (p *Picker) Pick(set *Set, text []byte, cells []Cell) error {
	p.text, p.cells, p.visited = text, cells, slices.Grow(p.visited[:0], set.nodes+1)[:set.nodes+1]
	if p.nonFinite {
		p.mend()
	}
	ok := p.pick(&set.root)
	if !ok && !p.nonFinite {
		p.nonFinite = p.mend()
		ok = p.nonFinite && p.pick(&set.root)
	}
	switch {
	case ok:
		return nil
	case p.duplicate != nil:
		return p.duplicate
	}
	return p.explain()
}

func (p *Picker) mend() (changed bool) {
	if p.mended, changed = canon.NullNonFinite(p.mended[:0], p.text); changed {
		p.text = p.mended
	}
	return changed
}

func (p *Picker) pick(root *node) bool {
	clear(p.visited)
	p.items, p.duplicate = p.items[:0], nil
	_, start := canon.Peek(p.text, 0)
	_, end := canon.Peek(p.text, p.value(root, start))
	return end == len(p.text)
}

// value reads the value at an offset for a node, and returns its end or -1.
func (p *Picker) value(n *node, start int) (end int) {
	var cell Cell
	switch first, _ := canon.Peek(p.text, start); {
	case len(n.children) > 0 && first == '{':
		end = p.object(n, start)
	case len(n.children) > 0 && first == '[':
		end = p.array(n, start)
	case p.Arena != nil && len(n.slots) > 0:
		// A value that has no canonical form is given as it is, for whoever uses it to refuse.
		if cell, end = p.rewrite(start); end >= 0 {
			break
		}
		fallthrough
	default:
		end = canon.ValueEnd(p.text, start, MaxDepth-len(n.steps))
	}
	if end >= 0 && cell.Kind == canon.Absent {
		cell = Cell{Kind: canon.JSON, Data: p.text[start:end]}
	}
	for _, slot := range n.slots {
		p.cells[slot] = cell
	}
	return end
}

func (p *Picker) rewrite(start int) (cell Cell, end int) {
	arena, kind, end, err := p.rewriter.Append(*p.Arena, p.text, start)
	if err == nil {
		cell, *p.Arena = Cell{Kind: kind | Rewritten, Data: slices.Clip(arena[len(*p.Arena):])}, arena
	}
	return cell, end
}

// member is value for a child of a node, or only checks the value if there is none.
func (p *Picker) member(parent, child *node, start int) (end int) {
	if child == nil {
		return canon.ValueEnd(p.text, start, MaxDepth-len(parent.steps)-1)
	}
	return p.value(child, start)
}

func (p *Picker) object(n *node, start int) (end int) {
	i, more := canon.Open(p.text, start)
	for more {
		quoted, escapes, value := canon.Key(p.text, i)
		if value < 0 {
			return -1
		}
		key := quoted[1 : len(quoted)-1]
		if escapes != canon.NoEscapes {
			p.key = canon.AppendText(p.key[:0], quoted)
			key = p.key
		}
		child := n.child(key)
		if child != nil && p.visited[child.id] {
			p.duplicate = p.errorAt(i, fmt.Sprintf("the key %q appears twice; keep one", Join(child.steps...)))
			return -1
		} else if child != nil {
			p.visited[child.id] = true
		}
		i, more = canon.Next(p.text, p.member(n, child, value), '{')
	}
	return i
}

func (p *Picker) array(n *node, start int) (end int) {
	outer := len(p.items)
	i, more := canon.Open(p.text, start)
	for index := 0; more; index++ {
		if n.fromEnd {
			p.items = append(p.items, i)
		}
		i, more = canon.Next(p.text, p.member(n, n.item(index), i), '[')
	}
	count := len(p.items) - outer
	for _, child := range n.children {
		if i >= 0 && child.isIndex && child.index < 0 && count+child.index >= 0 && p.value(child, p.items[outer+count+child.index]) < 0 {
			return -1
		}
	}
	p.items = p.items[:outer]
	return i
}

// CutOff is the cause given for JSON that stops before it is complete.
const CutOff = "the JSON is cut off before its end; finish or remove the record"

func (p *Picker) explain() *Error {
	offset, err := canon.Explain(p.text)
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return p.errorAt(offset, CutOff)
	case errors.Is(err, canon.ErrMoreText):
		return p.errorAt(offset, err.Error()+"; put each record on a line of its own, with no comma after it")
	case !isSyntax || syntax.Err.Error() == "exceeded max depth": // jsontext does not export this error
		return p.errorAt(offset, fmt.Sprintf("the JSON nests deeper than the limit of %d levels", MaxDepth))
	}
	near := bytes.ToValidUTF8(p.text[max(0, offset-20):min(len(p.text), offset+20)], nil)
	return p.errorAt(offset, fmt.Sprintf("invalid JSON near `%s`: %v; mend or remove the record", input.Printable(string(near)), syntax.Err))
}

func (p *Picker) errorAt(offset int, cause string) *Error {
	return &Error{input.CountLines(p.text[:offset]), cause}
}

// MaxDepth is how deeply a text may nest, in the parts that are not read too.
// It is jsontext's own limit.
const MaxDepth = 10000
