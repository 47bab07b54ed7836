package canon

import (
	"bytes"
	"errors"
	"io"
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

// Append is Parse without allocation: it appends the Value's Data to dst.
func Append(dst, raw []byte) ([]byte, Kind, error) {
	if !utf8.Valid(raw) {
		return dst, Absent, errors.New("the text is not UTF-8")
	}
	if !jsontext.Value(raw).IsValid(Lenient...) {
		if mended, changed := NullNonFinite(nil, raw); changed {
			raw = mended
		}
		if err := check(raw); err != nil {
			return dst, Absent, err
		}
	}
	return AppendChecked(dst, raw)
}

// Lenient makes a jsontext.Decoder leave lone surrogates and duplicate keys to its caller.
var Lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

// check says why raw is not one JSON value, if it is not.
func check(raw []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), Lenient...)
	_, err := decoder.ReadValue()
	switch {
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	case err == nil && len(skipSpace(decoder.UnreadBuffer())) > 0:
		return errors.New("more text follows the JSON value")
	}
	return err
}
