package jsontree

import (
	"strconv"
	"strings"
	"unsafe"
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

// A Parser owns the trees that it returns, and their strings, until Reset. The
// zero Parser is ready.
type Parser struct {
	firstValues, values []Value // what is free after a Reset, and now; free values are zero
	firstTexts, texts   []byte
	outgrown            bool // values is no longer part of firstValues
	members             []*Value
}

// Reset makes the memory of all earlier trees available again.
func (p *Parser) Reset() {
	used := len(p.firstValues)
	if !p.outgrown {
		used -= len(p.values)
	}
	clear(p.firstValues[:used])
	p.values, p.texts, p.outgrown = p.firstValues, p.firstTexts, false
}

func (p *Parser) moreValues() []Value {
	if p.values, p.outgrown = make([]Value, 1024), p.firstValues != nil; !p.outgrown {
		p.firstValues = p.values
	}
	return p.values
}

// NewString returns a string that lives as long as the trees do.
func (p *Parser) NewString(text string) *Value {
	if len(p.values) == 0 {
		p.moreValues()
	}
	v := &p.values[0]
	*v, p.values = Value{Kind: String, text: text}, p.values[1:]
	return v
}

func (p *Parser) pad(text string) padded {
	size := len(text) + padding
	if size > len(p.texts) {
		if p.texts = make([]byte, max(size, 128<<10)); p.firstTexts == nil {
			p.firstTexts = p.texts
		}
	}
	own := p.texts[:size]
	copy(own, text)
	*(*[padding]byte)(own[len(text):]), p.texts = [padding]byte{}, p.texts[size:]
	return padded(unsafe.String(&own[0], size))
}

// Parse reads a text that holds one JSON value, as RFC 8259 defines it.
func (p *Parser) Parse(text string) (*Value, error) {
	v, end, err := p.parsePrefix(p.pad(text), 0, false)
	if err == nil && end < len(text) {
		return nil, &SyntaxError{Offset: end}
	}
	return v, err
}

// The first bytes of the three literals, as words.
const (
	trueWord  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
	nullWord  = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24
	falseWord = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
)

// parsePrefix reads the value at an offset, and the space after it. A canonical
// text is trusted to be valid and sorted. It is one loop because calls are slow
// in WebAssembly. While a container is open, its Next points to its parent.
func (p *Parser) parsePrefix(t padded, i int, canonical bool) (*Value, int, error) {
	var open, last *Value // the innermost open container, and its latest child
	depth, free := 0, p.values
	for {
		if len(free) == 0 {
			free = p.moreValues()
		}
		v := &free[0]
		free = free[1:]
		if last != nil {
			last.Next, v.Index = v, last.Index+1
		} else if open != nil {
			open.First = v
		}

		var end int
		if i = t.skipSpace(i); open != nil && open.Kind == Object {
			if t.at(i) != '"' {
				return p.fail(free, &SyntaxError{Offset: i})
			}
			if end = t.skipPlain(i+1) + 1; t.at(end-1) == '"' {
				v.Key = t.slice(i+1, end-1)
			} else if end = t.scanEscaped(end - 1); end >= 0 {
				v.Key = unescape(strings.Clone(t.slice(i+1, end-1))) // ParseAnswer may read t again
			} else {
				return p.fail(free, &SyntaxError{Offset: ^end})
			}
			if i = t.skipSpace(end); t.at(i) != ':' {
				return p.fail(free, &SyntaxError{Offset: i})
			}
			i = t.skipSpace(i + 1)
		}

		if c := t.at(i); c == '"' {
			if end = t.skipPlain(i+1) + 1; t.at(end-1) != '"' {
				if v.escaped = true; canonical {
					end = t.skipEscaped(end - 1)
				} else if end = t.scanEscaped(end - 1); end < 0 {
					return p.fail(free, &SyntaxError{Offset: ^end})
				}
			}
			v.Kind, v.text = String, t.slice(i+1, end-1)
		} else if c|0x20 == '{' { // or '['
			v.Kind = Array + Kind(c>>5&1)
			if end = t.skipSpace(i+1) + 1; t.at(end-1) != c+2 { // ']' or '}'
				if depth++; depth > MaxDepth {
					return p.fail(free, &SyntaxError{Offset: i, TooDeep: true})
				}
				v.Next, open, last, i = open, v, nil, end-1
				continue
			}
		} else {
			switch word := t.word(i); {
			case uint32(word) == nullWord:
				v.Kind, end = Null, i+4
			case uint32(word) == trueWord:
				v.Kind, end = Bool, i+4
			case word<<24>>24 == falseWord:
				v.Kind, end = Bool, i+5
			default:
				if v.Kind, end = Number, t.scanNumber(i); end < 0 {
					return p.fail(free, &SyntaxError{Offset: ^end})
				}
			}
			v.text = t.slice(i, end)
		}

		// Close every container that ends here.
		for i = t.skipSpace(end); open != nil && t.at(i) != ','; i = t.skipSpace(i + 1) {
			if t.at(i) != ']'+byte(open.Kind-Array)<<5 {
				return p.fail(free, &SyntaxError{Offset: i})
			}
			if !canonical && open.Kind == Object && v.Index > 0 {
				p.sortMembers(open, v.Index+1)
			}
			v, open = open, open.Next
			v.Next = nil
			depth--
		}
		if open == nil {
			p.values = free
			return v, i, nil
		}
		last, i = v, i+1
	}
}

func (p *Parser) fail(free []Value, err error) (*Value, int, error) {
	p.values = free
	return nil, 0, err
}
