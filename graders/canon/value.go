// Package canon holds the one form of a value that graders, digests and bundles
// all see: JSON with sorted keys, minimal escapes and number literals as written.
package canon

// Kind says how a Value's bytes are to be read.
type Kind uint8

const (
	// Absent is a field that the record does not have.
	Absent Kind = iota
	// Text is a JSON string, held decoded, as valid UTF-8.
	Text
	// JSON is any other JSON value, null included, held in canonical form.
	JSON
)

// A Value is one field of a record. The zero Value is absent.
type Value struct {
	Kind Kind
	Data []byte
}

// String returns the Value for a text.
func String(text string) Value { return Value{Text, []byte(text)} }

// Empty reports whether v is absent or null.
func (v Value) Empty() bool {
	return v.Kind == Absent || v.Kind == JSON && string(v.Data) == "null"
}
