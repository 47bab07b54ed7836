package jsontree

import (
	"strconv"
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
	chunks       []*chunk // values are taken from the last, and those still free are zero
	texts        [][]byte // likewise for text
	used, filled int      // of those two
	root         *Value
	members      []*Value
}

type chunk [1024]Value

// Reset makes the memory of all earlier trees available again.
func (p *Parser) Reset() {
	if len(p.chunks) > 1 {
		p.chunks, p.used = []*chunk{p.chunks[0]}, len(chunk{})
	}
	if p.used > 0 {
		clear(p.chunks[0][:p.used])
	}
	if len(p.texts) > 1 {
		p.texts = [][]byte{p.texts[0]}
	}
	p.used, p.filled = 0, 0
}

// room returns the last chunk, which is a new one if need be. Inlined, its
// calls would cost parsePrefix's loops a dispatcher in the sandbox.
//
//go:noinline
func (p *Parser) room() *chunk {
	if len(p.chunks) == 0 || p.used == len(chunk{}) {
		p.chunks, p.used = append(p.chunks, new(chunk)), 0
	}
	return p.chunks[len(p.chunks)-1]
}

// NewString returns a string that lives as long as the trees do.
func (p *Parser) NewString(text string) *Value {
	free := p.room()
	free[p.used] = Value{Kind: String, text: text}
	p.used++
	return &free[p.used-1]
}

func (p *Parser) pad(text string) padded {
	size := len(text) + padding
	if len(p.texts) == 0 || size > len(p.texts[len(p.texts)-1])-p.filled {
		p.texts, p.filled = append(p.texts, make([]byte, max(size, 128<<10))), 0
	}
	own := p.texts[len(p.texts)-1][p.filled:][:size]
	copy(own, text)
	*(*[padding]byte)(own[len(text):]), p.filled = [padding]byte{}, p.filled+size
	return padded(unsafe.String(&own[0], size))
}

// Parse reads a text that holds one JSON value, as RFC 8259 defines it.
func (p *Parser) Parse(text string) (*Value, error) {
	v, end, err := parsePrefix[plain](p, p.pad(text), 0)
	if err == nil && end < len(text) {
		return nil, &SyntaxError{Offset: end}
	}
	return v, err
}

// ParseString is Parse for the content of a string in one of the Parser's trees. The new
// tree may share the string's memory, and so lasts only until the string's Text is called.
func (p *Parser) ParseString(s *Value) (*Value, error) {
	if s.escaped {
		// Every scan stops at the string's closing quote, as it would at the padding further on.
		inPlace := padded(unsafe.String(unsafe.StringData(s.text), len(s.text)+padding))
		if v, end, err := parsePrefix[quoted](p, inPlace, 0); err == nil && end == len(s.text) {
			return v, nil
		}
	}
	return p.Parse(s.Text())
}
