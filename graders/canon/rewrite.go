package canon

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

// MaxDepth is how deeply the arrays and objects of a Value may nest.
const MaxDepth = 1000

// A Rewriter turns JSON into canonical Values, checking it on the way. The zero
// Rewriter is ready to use, by one goroutine.
type Rewriter struct {
	text, out []byte
	err       error
	members   []member // of every object that is open
	keys      []byte   // those of their keys that had escapes, decoded
	scratch   []byte
}

// A member is a key and where its `"key":value,` lies in the output. At four words it
// stays in registers, so its key is a string that shares the memory of the text or of keys.
type member struct {
	key        string
	start, end int
}

var errMalformed = errors.New("the text is not JSON")

// Append appends the Data of the value at an offset in UTF-8 text, and returns the offset past it.
func (r *Rewriter) Append(dst, text []byte, i int) (_ []byte, _ Kind, end int, _ error) {
	if byteAt(text, i) == '"' {
		switch end, escapes := StringEnd(text, i); {
		case end < 0:
			return dst, Absent, end, errMalformed
		case escapes == NoEscapes:
			return append(dst, text[i+1:end-1]...), Text, end, nil
		default:
			return AppendText(dst, text[i:end]), Text, end, nil
		}
	}
	r.text, r.out, r.err, r.members, r.keys = text, dst, errMalformed, r.members[:0], r.keys[:0]
	if end = r.value(i, 0); end < 0 {
		return dst, Absent, end, r.err
	}
	return r.out, JSON, end, nil
}

func (r *Rewriter) value(i, depth int) (end int) {
	switch first := byteAt(r.text, i); {
	case first == '"':
		end, escapes := StringEnd(r.text, i)
		if end >= 0 {
			r.addString(r.text[i:end], escapes)
		}
		return end
	case first != '{' && first != '[':
		if end = literalEnd(r.text, i); end >= 0 {
			r.out = append(r.out, r.text[i:end]...)
		}
		return end
	case depth == MaxDepth:
		r.err = fmt.Errorf("the value nests deeper than the limit of %d levels", MaxDepth)
		return -1
	case first == '{':
		return r.object(i, depth+1)
	}
	r.out = append(r.out, '[')
	i, more := Open(r.text, i)
	for more {
		i, more = Next(r.text, r.value(i, depth+1), '[')
		r.out = append(r.out, ',')
	}
	r.close(']')
	return i
}

// close puts a bracket in place of the last member's comma, if there is one.
func (r *Rewriter) close(bracket byte) {
	if last := len(r.out) - 1; r.out[last] == ',' {
		r.out[last] = bracket
	} else {
		r.out = append(r.out, bracket)
	}
}

func (r *Rewriter) addString(quoted []byte, escapes Escapes) {
	if escapes == otherEscapes {
		r.scratch = AppendText(r.scratch[:0], quoted)
		r.out = appendQuoted(r.out, r.scratch)
	} else {
		r.out = append(r.out, quoted...)
	}
}

func (r *Rewriter) object(i, depth int) int {
	outerMembers, outerKeys, sorted := len(r.members), len(r.keys), true
	r.out = append(r.out, '{')
	i, more := Open(r.text, i)
	for more {
		quoted, escapes, value := Key(r.text, i)
		if value < 0 {
			return -1
		}
		start, text := len(r.out), quoted[1:len(quoted)-1]
		if decoded := len(r.keys); escapes != NoEscapes {
			r.keys = AppendText(r.keys, quoted)
			text = r.keys[decoded:]
		}
		key := unsafe.String(unsafe.SliceData(text), len(text))
		r.addString(quoted, escapes)
		r.out = append(r.out, ':')
		if i, more = Next(r.text, r.value(value, depth), '{'); i < 0 {
			return -1
		}
		r.out = append(r.out, ',')
		sorted = sorted && (len(r.members) == outerMembers || less(r.members[len(r.members)-1].key, key))
		r.members = append(r.members, member{key, start, len(r.out)})
	}
	if !sorted && !r.sort(r.members[outerMembers:]) {
		return -1
	}
	r.members, r.keys = r.members[:outerMembers], r.keys[:outerKeys]
	r.close('}')
	return i
}

// less is bytewise order. The first byte mostly settles it, with no call.
func less(a, b string) bool {
	if len(a) > 0 && len(b) > 0 && a[0] != b[0] {
		return a[0] < b[0]
	}
	return a < b
}

// sort puts the members that end the output in the order of their keys.
func (r *Rewriter) sort(members []member) (ok bool) {
	start := members[0].start
	if len(members) > 12 { // sorted beforehand, they take linear time below
		slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	}
	for i := 1; i < len(members); i++ {
		m, j := members[i], i
		for ; j > 0 && less(m.key, members[j-1].key); j-- {
			members[j] = members[j-1]
		}
		if members[j] = m; j > 0 && !less(members[j-1].key, m.key) {
			r.err = fmt.Errorf("the key %.80q appears twice in one object", m.key)
			return false
		}
	}
	r.scratch, r.out = append(r.scratch[:0], r.out[start:]...), r.out[:start]
	for _, m := range members {
		r.out = append(r.out, r.scratch[m.start-start:m.end-start]...)
	}
	return true
}
