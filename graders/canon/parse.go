package canon

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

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

var rewriters = sync.Pool{New: func() any { return new(Rewriter) }}

// Append is Parse without allocation: it appends the Value's Data to dst.
func Append(dst, raw []byte) ([]byte, Kind, error) {
	if !utf8.Valid(raw) {
		return dst, Absent, errors.New("the text is not UTF-8")
	}
	r := rewriters.Get().(*Rewriter)
	defer rewriters.Put(r)
	_, start := Peek(raw, 0)
	out, kind, end, err := r.Append(dst, raw, start)
	if _, end = Peek(raw, end); end == len(raw) {
		return out, kind, nil
	}
	if mended, changed := NullNonFinite(nil, raw); changed {
		return Append(dst, mended)
	}
	_, fault := Explain(raw)
	return dst, Absent, cmp.Or(fault, err)
}

// Lenient makes a jsontext.Decoder leave lone surrogates and duplicate keys to its caller.
var Lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

// ErrMoreText is the fault of a text that goes on after its value.
var ErrMoreText = errors.New("more text follows the JSON value")

// Explain says why raw is not one JSON value, if it is not, and at which byte.
func Explain(raw []byte) (offset int, _ error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), Lenient...)
	_, err := decoder.ReadValue()
	offset = int(decoder.InputOffset())
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return len(bytes.TrimSpace(raw)), io.ErrUnexpectedEOF
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return min(int(syntax.ByteOffset), len(raw)), err
	} else if _, end := Peek(raw, offset); err == nil && end < len(raw) {
		return offset, ErrMoreText
	}
	return offset, err
}
