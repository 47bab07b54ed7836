package canon

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"sync"
)

// MaxDepth is how deeply the arrays and objects of a Value may nest.
const MaxDepth = 1000

// AppendChecked is Append for UTF-8 text that a Lenient decoder has accepted as
// one value, and saves checking it twice. It may panic on any other text.
func AppendChecked(dst, raw []byte) ([]byte, Kind, error) {
	if raw = skipSpace(raw); raw[0] == '"' {
		return AppendText(dst, raw[:bytes.LastIndexByte(raw, '"')+1]), Text, nil
	}
	r := rewriters.Get().(*rewriter)
	r.rest, r.out, r.members, r.keys = raw, dst, r.members[:0], r.keys[:0]
	err := r.value(0)
	out := r.out
	r.rest, r.out = nil, nil
	rewriters.Put(r)
	if err != nil {
		return dst, Absent, err
	}
	return out, JSON, nil
}

var rewriters = sync.Pool{New: func() any { return new(rewriter) }}

// A rewriter moves well-formed JSON from rest to out, in canonical form.
type rewriter struct {
	rest, out []byte
	members   []member // of every object that is open
	keys      []byte   // those of their keys that had escapes, decoded
	scratch   []byte
}

// A member is a key and where its `"key":value` lies in the output.
type member struct {
	key        []byte
	start, end int
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\n' || text[0] == '\t' || text[0] == '\r') {
		text = text[1:]
	}
	return text
}

// peek passes white space and returns the next byte.
func (r *rewriter) peek() byte {
	if r.rest[0] <= ' ' {
		r.rest = skipSpace(r.rest)
	}
	return r.rest[0]
}

// copyMark moves the next byte if it is the given one.
func (r *rewriter) copyMark(mark byte) bool {
	if r.peek() != mark {
		return false
	}
	r.out, r.rest = append(r.out, mark), r.rest[1:]
	return true
}

func (r *rewriter) value(depth int) (err error) {
	switch first := r.peek(); {
	case first == '"':
		r.text()
	case first != '{' && first != '[':
		n := 1
		for n < len(r.rest) && r.rest[n] > ' ' && r.rest[n] != ',' && r.rest[n] != ']' && r.rest[n] != '}' {
			n++
		}
		r.out, r.rest = append(r.out, r.rest[:n]...), r.rest[n:]
	case depth == MaxDepth:
		err = fmt.Errorf("the value nests deeper than the limit of %d levels", MaxDepth)
	case first == '{':
		err = r.object(depth + 1)
	default:
		for r.copyMark('['); err == nil && !r.copyMark(']'); {
			r.copyMark(',')
			err = r.value(depth + 1)
		}
	}
	return err
}

// text moves a string, and returns it as it was written.
func (r *rewriter) text() (quoted []byte, hasEscapes bool) {
	rest, end, canonical := r.rest, 1, true
	for end = nextSpecial(rest, end); rest[end] == '\\'; end = nextSpecial(rest, end+2) {
		hasEscapes, canonical = true, canonical && rest[end+1] != 'u' && rest[end+1] != '/'
	}
	if quoted, r.rest = rest[:end+1], rest[end+1:]; canonical {
		r.out = append(r.out, quoted...)
	} else {
		r.scratch = AppendText(r.scratch[:0], quoted)
		r.out = appendQuoted(r.out, r.scratch)
	}
	return quoted, hasEscapes
}

// nextSpecial returns the first quote or backslash from i on; there must be one.
// Eight bytes at a time, it beats bytes.IndexByte on the short runs of keys and
// of JSON held in a string.
func nextSpecial(text []byte, i int) int {
	const ones = 0x0101010101010101
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		if found := (((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) &^ word & (ones << 7); found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

func (r *rewriter) object(depth int) error {
	outerMembers, outerKeys, sorted := len(r.members), len(r.keys), true
	for r.copyMark('{'); r.peek() != '}'; {
		r.copyMark(',')
		r.peek()
		start := len(r.out)
		quoted, hasEscapes := r.text()
		key := quoted[1 : len(quoted)-1]
		if decoded := len(r.keys); hasEscapes {
			r.keys = AppendText(r.keys, quoted)
			key = r.keys[decoded:]
		}
		r.copyMark(':')
		if err := r.value(depth); err != nil {
			return err
		}
		sorted = sorted && (len(r.members) == outerMembers || bytes.Compare(r.members[len(r.members)-1].key, key) < 0)
		r.members = append(r.members, member{key, start, len(r.out)})
	}
	if !sorted {
		if err := r.sort(r.members[outerMembers:]); err != nil {
			return err
		}
	}
	r.members, r.keys = r.members[:outerMembers], r.keys[:outerKeys]
	r.copyMark('}')
	return nil
}

// sort puts the members that end the output in the bytewise order of their keys.
func (r *rewriter) sort(members []member) error {
	start := members[0].start
	slices.SortFunc(members, func(a, b member) int { return bytes.Compare(a.key, b.key) })
	r.scratch = r.scratch[:0]
	for i, m := range members {
		if i > 0 && bytes.Equal(members[i-1].key, m.key) {
			return fmt.Errorf("the key %.80q appears twice in one object", m.key)
		}
		r.scratch = append(append(r.scratch, r.out[m.start:m.end]...), ',')
	}
	copy(r.out[start:], r.scratch) // all but the last comma fits
	return nil
}
