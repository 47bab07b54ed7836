package jsontree

import "unsafe"

// The forms in which a text can be written. Their sizes differ, so that each has a copy
// of parsePrefix compiled for it alone.
type (
	plain     [0]byte
	canonical [1]byte // and so trusted to be valid, compact and sorted
	quoted    [2]byte // within a string, with \" for each quote; any other escape fails
)

// The first bytes of some tokens, as words.
const (
	trueWord        = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
	nullWord        = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24
	falseWord       = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
	quotedQuoteWord = '\\' | '"'<<8
)

// A progress is where parsePrefix stands. As a struct it stays in the function's frame,
// which is cheap to reach in the sandbox, and leaves the few registers to the scanning.
type progress struct {
	open   *Value // the innermost open container, whose Next points to its parent
	closer byte   // what ends it
	depth  int
	free   *chunk
	used   int
	place  **Value // of the next value
	next   Value
	// Apart from next's Kind, or the two would be stored as bytes and loaded as one, which stalls.
	escaped bool
}

// parsePrefix reads the value at an offset, and the space after it. It is one loop
// because calls are slow in WebAssembly.
func parsePrefix[Form plain | canonical | quoted](p *Parser, t padded, i int) (*Value, int, error) {
	var form Form
	trusted, inString := unsafe.Sizeof(form) == unsafe.Sizeof(canonical{}), unsafe.Sizeof(form) == unsafe.Sizeof(quoted{})
	quote, quoteMask, quoteWidth := uint64('"'), uint64(0xff), 1
	if inString {
		quote, quoteMask, quoteWidth = quotedQuoteWord, 0xffff, 2
	}
	var s progress
	s.free = p.room()
	s.used, s.place = p.used, &p.root
	for {
		var word uint64
		if s.closer == '}' {
			if i, word = t.skipSpace(i, trusted); !trusted && word&quoteMask != quote {
				return p.fail(s.used, i)
			}
			start := i + quoteWidth
			if i = t.skipPlain(start); t.word(i)&quoteMask == quote {
				s.next.Key, i = t.slice(start, i), i+quoteWidth
			} else if i = t.scanEscaped(i); i >= 0 && !inString {
				s.next.Key = p.unescapeCopy(t.slice(start, i-1))
			} else {
				return p.fail(s.used, ^i)
			}
			if i, word = t.skipSpace(i, trusted); !trusted && byte(word) != ':' {
				return p.fail(s.used, i)
			}
			i++
		}

		i, word = t.skipSpace(i, trusted)
		start := i
		s.escaped = false
		switch {
		case word&quoteMask == quote:
			start += quoteWidth
			if i = t.skipPlain(start); t.word(i)&quoteMask == quote {
				i += quoteWidth
			} else if s.escaped = true; trusted {
				i = t.skipEscaped(i)
			} else if i = t.scanEscaped(i); i < 0 || inString {
				return p.fail(s.used, ^i)
			}
			s.next.Kind, s.next.text = String, t.slice(start, i-quoteWidth)
		case byte(word)|0x20 == '{': // or '['
			s.next.Kind, s.next.text, i = Array+Kind(word>>5&1), "", i+1
		default:
			switch {
			case uint32(word) == nullWord:
				s.next.Kind, i = Null, i+4
			case uint32(word) == trueWord:
				s.next.Kind, i = Bool, i+4
			case word<<24>>24 == falseWord:
				s.next.Kind, i = Bool, i+5
			default:
				if s.next.Kind, i = Number, t.scanNumber(i); i < 0 {
					return p.fail(s.used, ^i)
				}
			}
			s.next.text = t.slice(start, i)
		}
		if s.used == len(s.free) {
			p.used = s.used
			s.free, s.used = p.room(), 0
		}
		v := &s.free[uint(s.used)%uint(len(s.free))]
		s.used++
		v.fill(s.next.Kind, s.escaped, s.next.Index, s.next.Key, s.next.text)
		link(s.place, v)

		if i, word = t.skipSpace(i, trusted); s.next.Kind >= Array {
			if byte(word) != closerOf(s.next.Kind) {
				if s.depth++; s.depth > MaxDepth {
					p.used = s.used
					return nil, 0, &SyntaxError{Offset: i, TooDeep: true}
				}
				link(&v.Next, s.open)
				s.open, s.closer, s.place, s.next.Index, s.next.Key = v, closerOf(s.next.Kind), &v.First, 0, ""
				continue
			}
			i, word = t.skipSpace(i+1, trusted)
		}
		// Close every container that ends here.
		for ; byte(word) != ',' && s.depth > 0; i, word = t.skipSpace(i+1, trusted) {
			if byte(word) != s.closer {
				return p.fail(s.used, i)
			}
			if !trusted && s.closer == '}' && s.next.Index > 0 {
				p.sortMembers(s.open, s.next.Index+1)
			}
			v = s.open
			s.open, s.next.Index, s.next.Key = v.Next, v.Index, ""
			link(&v.Next, nil)
			if s.depth--; s.depth > 0 {
				s.closer = closerOf(s.open.Kind)
			}
		}
		if s.depth == 0 {
			p.used = s.used
			return v, i, nil
		}
		s.place, i = &v.Next, i+1
		s.next.Index++
	}
}

func closerOf(container Kind) byte { return ']' + byte(container-Array)<<5 }

func (p *Parser) fail(used, offset int) (*Value, int, error) {
	p.used = used
	return nil, 0, &SyntaxError{Offset: offset}
}

// unescapeCopy leaves the text as it is, since ParseAnswer may read it again. Its result
// is in the Parser's memory, as fill needs, even where unescape had to allocate.
func (p *Parser) unescapeCopy(content string) string {
	own := func(text string) string { return string(p.pad(text))[:len(text)] }
	return own(unescape(own(content)))
}
