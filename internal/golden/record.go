package golden

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/graders/canon"
)

// members yields the members of a valid JSON object in their order, and nothing
// for any other value.
func members(object jsontext.Value) iter.Seq2[string, jsontext.Value] {
	return func(yield func(string, jsontext.Value) bool) {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(object))
		if start, err := decoder.ReadToken(); err != nil || start.Kind() != '{' {
			return
		}
		for decoder.PeekKind() == '"' {
			token, _ := decoder.ReadToken()
			key := token.String()
			if value, _ := decoder.ReadValue(); !yield(key, value) {
				return
			}
		}
	}
}

// fieldOf returns the value below the keys, which is absent if there is none.
func fieldOf(value jsontext.Value, keys []string) canon.Value {
	if len(keys) == 0 {
		field, _ := canon.Parse(value)
		return field
	}
	for key, member := range members(value) {
		if key == keys[0] {
			return fieldOf(member, keys[1:])
		}
	}
	return canon.Value{}
}

// withField returns a copy of an object with a value below the keys: in the
// place of the old one, or else last.
func withField(object jsontext.Value, keys []string, field jsontext.Value) jsontext.Value {
	if len(keys) == 0 {
		return field
	}
	var written [][]byte
	add := func(key string, value []byte) {
		written = append(written, append(append(canon.String(key).AppendJSON(nil), ':'), value...))
	}
	replaced := false
	for key, member := range members(object) {
		if key == keys[0] {
			member, replaced = withField(member, keys[1:], field), true
		}
		add(key, member)
	}
	if !replaced {
		add(keys[0], withField(nil, keys[1:], field))
	}
	return append(append([]byte("{"), bytes.Join(written, []byte(","))...), '}')
}
