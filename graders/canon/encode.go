package canon

import (
	"encoding/binary"
	"time"

	"github.com/go-json-experiment/json"
)

// Null returns the Value for JSON's null.
func Null() Value { return Value{JSON, null} }

var null = []byte("null")

// AppendJSON appends v as canonical JSON. An absent Value is null.
func (v Value) AppendJSON(dst []byte) []byte {
	switch v.Kind {
	case Text:
		return appendQuoted(dst, v.Data)
	case JSON:
		return append(dst, v.Data...)
	}
	return append(dst, null...)
}

// From returns the Value for a Go value, such as one decoded from TOML. A time
// becomes text. A number that is not finite is an error.
func From(v any) (Value, error) {
	raw, err := json.Marshal(v, json.WithMarshalers(json.MarshalFunc(marshalTime)))
	if err != nil {
		return Value{}, err
	}
	return Parse(raw)
}

// marshalTime keeps this machine's time zone out of TOML's local dates and
// times, which its decoder marks by the name of their location.
func marshalTime(t time.Time) ([]byte, error) {
	layout := time.RFC3339Nano
	switch t.Location().String() {
	case "datetime-local":
		layout = "2006-01-02T15:04:05.999999999"
	case "date-local":
		layout = time.DateOnly
	case "time-local":
		layout = "15:04:05.999999999"
	}
	return appendQuoted(nil, []byte(t.Format(layout))), nil
}

// appendQuoted escapes only the quote, the backslash and the characters below
// U+0020, each in its shortest form.
func appendQuoted(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	copied := 0
	for i := 0; i < len(text); i++ {
		for i+8 < len(text) && special(binary.LittleEndian.Uint64(text[i:])) == 0 {
			i += 8
		}
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst = append(append(dst, text[copied:i]...), '\\')
		copied = i + 1
		switch c {
		case '"', '\\':
			dst = append(dst, c)
		case '\b', '\t', '\n', '\f', '\r':
			dst = append(dst, "btn_fr"[c-'\b'])
		default:
			dst = append(dst, 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(dst, text[copied:]...), '"')
}
