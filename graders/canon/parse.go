package canon

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how deeply the arrays and objects of a Value may nest.
const MaxDepth = 1000

// Parse returns the canonical Value of a JSON text. An escaped lone surrogate
// becomes U+FFFD, and Python's NaN, Infinity and -Infinity become null. Bytes
// that are not UTF-8 and duplicate keys are errors.
func Parse(raw []byte) (Value, error) {
	data, kind, err := Append(nil, raw)
	if err != nil {
		return Value{}, err
	}
	return Value{kind, data}, nil
}

// Append is Parse without allocation: it appends the Value's Data to dst.
func Append(dst, raw []byte) ([]byte, Kind, error) {
	if !utf8.Valid(raw) {
		return dst, Absent, errors.New("the text is not UTF-8")
	}
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	data, kind, err := p.parse(dst, raw)
	if err != nil {
		if mended, changed := NullNonFinite(nil, raw); changed {
			data, kind, err = p.parse(dst, mended)
		}
	}
	if err != nil {
		return dst, Absent, err
	}
	return data, kind, nil
}

// Lenient makes a jsontext.Decoder leave lone surrogates and duplicate keys to its caller.
var Lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

var parsers = sync.Pool{New: func() any { return new(parser) }}

type parser struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
	members []member // of every object that is open
	keys    []byte   // their keys, decoded
	scratch []byte
}

// A member is a key and where its `"key":value` lies in the output.
type member struct {
	key        []byte
	start, end int
}

func (p *parser) parse(dst, raw []byte) (_ []byte, kind Kind, err error) {
	p.input, p.members, p.keys = *bytes.NewBuffer(raw), p.members[:0], p.keys[:0]
	p.decoder.Reset(&p.input, Lenient...)
	if p.decoder.PeekKind() == '"' {
		if raw, err = p.decoder.ReadValue(); err == nil {
			dst, kind = AppendText(dst, raw), Text
		}
	} else {
		dst, err = p.value(dst)
		kind = JSON
	}
	switch {
	case errors.Is(err, io.EOF):
		err = io.ErrUnexpectedEOF
	case err == nil && len(bytes.TrimLeft(p.decoder.UnreadBuffer(), " \t\r\n")) > 0:
		err = errors.New("more text follows the JSON value")
	}
	return dst, kind, err
}

func (p *parser) value(dst []byte) ([]byte, error) {
	kind := p.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		raw, err := p.decoder.ReadValue()
		if err != nil || kind != '"' || bytes.IndexByte(raw, '\\') < 0 {
			return append(dst, raw...), err
		}
		p.scratch = AppendText(p.scratch[:0], raw)
		return appendQuoted(dst, p.scratch), nil
	}
	if p.decoder.StackDepth() >= MaxDepth {
		return dst, fmt.Errorf("the value nests deeper than the limit of %d levels", MaxDepth)
	}
	_, err := p.decoder.ReadToken()
	if err != nil {
		return dst, err
	}
	if kind == '{' {
		dst, err = p.object(dst)
	} else {
		dst, err = p.array(dst)
	}
	if err == nil {
		_, err = p.decoder.ReadToken()
	}
	return dst, err
}

func (p *parser) array(dst []byte) (_ []byte, err error) {
	dst = append(dst, '[')
	for first := true; err == nil && p.decoder.PeekKind() != ']'; first = false {
		if !first {
			dst = append(dst, ',')
		}
		dst, err = p.value(dst)
	}
	return append(dst, ']'), err
}

func (p *parser) object(dst []byte) ([]byte, error) {
	dst = append(dst, '{')
	outerMembers, outerKeys := len(p.members), len(p.keys)
	for p.decoder.PeekKind() != '}' {
		quoted, err := p.decoder.ReadValue()
		if err != nil {
			return dst, err
		}
		if len(p.members) > outerMembers {
			dst = append(dst, ',')
		}
		keyStart, start := len(p.keys), len(dst)
		p.keys = AppendText(p.keys, quoted)
		key := p.keys[keyStart:]
		if dst, err = p.value(append(appendQuoted(dst, key), ':')); err != nil {
			return dst, err
		}
		p.members = append(p.members, member{key, start, len(dst)})
	}
	err := p.sort(dst, p.members[outerMembers:])
	p.members, p.keys = p.members[:outerMembers], p.keys[:outerKeys]
	return append(dst, '}'), err
}

// sort puts the members that end out in the bytewise order of their keys.
func (p *parser) sort(out []byte, members []member) error {
	byKey := func(a, b member) int { return bytes.Compare(a.key, b.key) }
	if !slices.IsSortedFunc(members, byKey) {
		start := members[0].start
		slices.SortFunc(members, byKey)
		p.scratch = p.scratch[:0]
		for _, m := range members {
			p.scratch = append(append(p.scratch, out[m.start:m.end]...), ',')
		}
		copy(out[start:], p.scratch) // all but the last comma fits
	}
	for i := 1; i < len(members); i++ {
		if bytes.Equal(members[i-1].key, members[i].key) {
			return fmt.Errorf("the key %.80q appears twice in one object", members[i].key)
		}
	}
	return nil
}
