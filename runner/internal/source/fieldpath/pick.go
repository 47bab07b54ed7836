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
	text      []byte
	input     bytes.Buffer
	decoder   jsontext.Decoder
	cells     []Cell
	visited   []bool   // by node, to catch duplicate keys
	items     [][]byte // of the open arrays that are indexed from the end
	inner     *Picker  // for such an item, once it is known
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
	p.visited = slices.Grow(p.visited[:0], set.nodes+1)[:set.nodes+1]
	if p.nonFinite {
		text, _ = p.mend(text)
	}
	clear(p.visited)
	err := p.pick(&set.root, text, cells)
	if err != nil && !p.nonFinite {
		if text, p.nonFinite = p.mend(text); p.nonFinite {
			clear(p.visited)
			err = p.pick(&set.root, text, cells)
		}
	}
	if err != nil {
		return p.explain(err)
	}
	return nil
}

func (p *Picker) mend(text []byte) (_ []byte, changed bool) {
	if p.mended, changed = canon.NullNonFinite(p.mended[:0], text); changed {
		return p.mended, true
	}
	return text, false
}

func (p *Picker) pick(n *node, text []byte, cells []Cell) error {
	p.text, p.input, p.cells, p.items = text, *bytes.NewBuffer(text), cells, p.items[:0]
	p.decoder.Reset(&p.input, canon.Lenient...)
	if _, err := p.value(n); err != nil {
		return err
	}
	for _, c := range p.decoder.UnreadBuffer() {
		if c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return errors.New("more text follows the JSON value; put each record on a line of its own, with no comma after it")
		}
	}
	return nil
}

// value reads the next value, for n or, if that is nil, only to check it.
func (p *Picker) value(n *node) (raw []byte, err error) {
	if n == nil {
		return p.decoder.ReadValue()
	}
	var kind jsontext.Kind
	if len(n.children) > 0 {
		kind = p.decoder.PeekKind()
	}
	if kind == '{' || kind == '[' {
		raw, err = p.container(n, kind)
	} else {
		raw, err = p.decoder.ReadValue()
	}
	for _, slot := range n.slots {
		p.cells[slot] = Cell{Kind: canon.JSON, Data: raw}
	}
	return raw, err
}

func (p *Picker) container(n *node, kind jsontext.Kind) ([]byte, error) {
	_, err := p.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	start := p.decoder.InputOffset() - 1
	if kind == '{' {
		err = p.object(n)
	} else {
		err = p.array(n)
	}
	if err == nil {
		_, err = p.decoder.ReadToken()
	}
	return p.text[start:p.decoder.InputOffset()], err
}

func (p *Picker) object(n *node) error {
	for p.decoder.PeekKind() != '}' {
		quoted, err := p.decoder.ReadValue()
		if err != nil {
			return err
		}
		key := []byte(quoted[1 : len(quoted)-1])
		if bytes.IndexByte(key, '\\') >= 0 {
			p.key = canon.AppendText(p.key[:0], quoted)
			key = p.key
		}
		child := n.child(key)
		if child != nil {
			if p.visited[child.id] {
				return fmt.Errorf("the key %q appears twice; keep one", Join(child.steps...))
			}
			p.visited[child.id] = true
		}
		if _, err := p.value(child); err != nil {
			return err
		}
	}
	return nil
}

func (p *Picker) array(n *node) error {
	outer := len(p.items)
	for i := 0; p.decoder.PeekKind() != ']'; i++ {
		item, err := p.value(n.item(i))
		if err != nil {
			return err
		}
		if n.fromEnd {
			p.items = append(p.items, item)
		}
	}
	items := p.items[outer:]
	p.items = p.items[:outer]
	for _, child := range n.children {
		if !child.isIndex || child.index >= 0 || len(items)+child.index < 0 {
			continue
		}
		if p.inner == nil {
			p.inner = new(Picker)
		}
		p.inner.visited = p.visited
		if err := p.inner.pick(child, items[len(items)+child.index], p.cells); err != nil {
			return err
		}
	}
	return nil
}

// CutOff is the cause given for JSON that stops before it is complete.
const CutOff = "the JSON is cut off before its end; finish or remove the record"

func (p *Picker) explain(err error) error {
	offset, cause := int(p.decoder.InputOffset()), err.Error()
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		offset, cause = len(bytes.TrimSpace(p.text)), CutOff
	case isSyntax && syntax.Err.Error() == "exceeded max depth": // jsontext does not export this error
		cause = fmt.Sprintf("the JSON nests deeper than the limit of %d levels", MaxDepth)
	case isSyntax:
		offset = min(int(syntax.ByteOffset), len(p.text))
		near := bytes.ToValidUTF8(p.text[max(0, offset-20):min(len(p.text), offset+20)], nil)
		cause = fmt.Sprintf("invalid JSON near `%s`: %v; mend or remove the record", input.Printable(string(near)), syntax.Err)
	}
	return &Error{bytes.Count(p.text[:offset], []byte("\n")), cause}
}

// MaxDepth is how deeply a text may nest, in the parts that are not read too.
// It is jsontext's own limit.
const MaxDepth = 10000
