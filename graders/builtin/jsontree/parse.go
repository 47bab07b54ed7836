package jsontree

import (
	"slices"
	"strconv"
	"strings"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 500

// A SyntaxError says where a text stops being JSON.
type SyntaxError struct {
	Offset  int
	TooDeep bool
}

func (e *SyntaxError) Error() string {
	if e.TooDeep {
		return "nested more than " + strconv.Itoa(MaxDepth) + " deep"
	}
	return "invalid at byte " + strconv.Itoa(e.Offset+1)
}

// A Parser owns the trees that it returns, until Reset. The zero Parser is ready.
type Parser struct {
	first, free []Value
	members     []*Value
}

// Reset makes the memory of all earlier trees available again.
func (p *Parser) Reset() { p.free = p.first }

func (p *Parser) grow() {
	p.free = make([]Value, 1024)
	if p.first == nil {
		p.first = p.free
	}
}

// NewString returns a string that lives as long as the trees do.
func (p *Parser) NewString(text string) *Value {
	if len(p.free) == 0 {
		p.grow()
	}
	v := &p.free[0]
	*v, p.free = Value{Kind: String, text: text}, p.free[1:]
	return v
}

// Parse reads a text that holds one JSON value, as RFC 8259 defines it.
func (p *Parser) Parse(text string) (*Value, error) {
	v, end, err := p.parsePrefix(text, 0)
	if err == nil && end < len(text) {
		return nil, &SyntaxError{Offset: end}
	}
	return v, err
}

// parsePrefix reads the value at text[i:] and the space after it. It is one
// loop because calls are slow in WebAssembly. While a container is open, its
// Next points to its parent.
func (p *Parser) parsePrefix(text string, i int) (v *Value, end int, err error) {
	var open, last *Value // the innermost open container, and its latest child
	depth, free := 0, p.free
	for {
		if len(free) == 0 {
			p.grow()
			free = p.free
		}
		v, free = &free[0], free[1:]
		v.Tag, v.Index, v.Key, v.First, v.Next = 0, 0, "", nil, nil
		if last != nil {
			last.Next, v.Index = v, last.Index+1
		} else if open != nil {
			open.First = v
		}

		i = skipSpace(text, i)
		if open != nil && open.Kind == Object {
			end, escaped := scanString(text, i)
			if end < 0 {
				return nil, 0, &SyntaxError{Offset: ^end}
			}
			if v.Key = text[i+1 : end-1]; escaped {
				v.Key = unescape(v.Key)
			}
			if i = skipSpace(text, end); at(text, i) != ':' {
				return nil, 0, &SyntaxError{Offset: i}
			}
			i = skipSpace(text, i+1)
		}

		v.escaped = false
		switch c := at(text, i); c {
		case '"':
			if end, v.escaped = scanString(text, i); end >= 0 {
				v.Kind, v.text = String, text[i+1:end-1]
			}
		case '[', '{':
			if v.Kind, v.text = Array, ""; c == '{' {
				v.Kind = Object
			}
			if end = skipSpace(text, i+1); at(text, end) == c+2 { // ']' or '}'
				end++
				break
			}
			if depth++; depth > MaxDepth {
				return nil, 0, &SyntaxError{Offset: i, TooDeep: true}
			}
			v.Next, open, last, i = open, v, nil, end
			continue
		default:
			if v.Kind, end = scanLiteral(text, i); end >= 0 {
				v.text = text[i:end]
			}
		}
		if end < 0 {
			return nil, 0, &SyntaxError{Offset: ^end}
		}

		// Close every container that ends here.
		for i = skipSpace(text, end); open != nil && at(text, i) != ','; i = skipSpace(text, i+1) {
			switch c := at(text, i); {
			case open.Kind == Object && c == '}':
				p.sortMembers(open, v.Index+1)
			case open.Kind != Array || c != ']':
				return nil, 0, &SyntaxError{Offset: i}
			}
			v, open = open, open.Next
			v.Next = nil
			depth--
		}
		if open == nil {
			p.free = free
			return v, i, nil
		}
		last, i = v, i+1
	}
}

// sortMembers orders an object by key, keeping the last member of each key.
func (p *Parser) sortMembers(object *Value, count int) {
	if count > 24 { // sorted beforehand, they take linear time below
		p.members = sortChildren(object, p.members, func(a, b *Value) int { return strings.Compare(a.Key, b.Key) })
	}
	tail := object.First
	next := tail.Next
	tail.Next = nil
	for next != nil {
		member := next
		next, member.Next = member.Next, nil
		order := compareText(tail.Key, member.Key)
		if order < 0 {
			tail.Next, tail = member, member
			continue
		}
		if order == 0 {
			*tail = *member
			continue
		}
		link := &object.First
		for order = compareText((*link).Key, member.Key); order < 0; order = compareText((*link).Key, member.Key) {
			link = &(*link).Next
		}
		if member.Next = *link; order == 0 {
			member.Next = member.Next.Next
		}
		*link = member
	}
}

// sortChildren relinks a container's children in a stable order, using and
// returning scratch.
func sortChildren(parent *Value, scratch []*Value, compare func(a, b *Value) int) []*Value {
	scratch = parent.appendChildren(scratch[:0])
	slices.SortStableFunc(scratch, compare)
	link := &parent.First
	for _, child := range scratch {
		*link, link = child, &child.Next
	}
	*link = nil
	return scratch
}

func (v *Value) appendChildren(dst []*Value) []*Value {
	for child := v.First; child != nil; child = child.Next {
		dst = append(dst, child)
	}
	return dst
}

// compareText orders as strings.Compare does, but is inlined.
func compareText(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return int(a[i]) - int(b[i])
		}
	}
	return len(a) - len(b)
}
