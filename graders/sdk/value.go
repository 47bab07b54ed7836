package sdk

import (
	"iter"
	"strconv"
	"strings"
)

// Kind says how a Value's Data is to be read.
type Kind uint32

// The kinds of Value.
const (
	None Kind = iota // the record has no such field
	Text             // a string, decoded
	JSON             // anything else, as canonical JSON: no spaces, keys sorted
)

// A Value is one field of a record, or part of one.
type Value struct {
	Kind Kind
	Data string
}

// String returns the Value of a text.
func String(text string) Value { return Value{Text, text} }

// Parse returns the Value of valid, canonical JSON.
func Parse(canonical string) Value {
	if canonical == "" || canonical[0] != '"' {
		return Value{JSON, canonical}
	}
	if strings.IndexByte(canonical, '\\') < 0 {
		return String(canonical[1 : len(canonical)-1])
	}
	// Every escape of canonical JSON means the same in a Go literal.
	text, _ := strconv.Unquote(canonical)
	return String(text)
}

// Empty reports whether v is absent or null.
func (v Value) Empty() bool { return v.Kind == None || v.Kind == JSON && v.Data == "null" }

// IsList reports whether v is a JSON array.
func (v Value) IsList() bool { return v.Kind == JSON && v.Data[0] == '[' }

// IsObject reports whether v is a JSON object.
func (v Value) IsObject() bool { return v.Kind == JSON && v.Data[0] == '{' }

// IsNumber reports whether v is a JSON number.
func (v Value) IsNumber() bool {
	return v.Kind == JSON && (v.Data[0] == '-' || '0' <= v.Data[0] && v.Data[0] <= '9')
}

// Items yields the items of a list, and nothing for any other value.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsList() {
			return
		}
		for rest := v.Data[1:]; len(rest) > 1; {
			var item Value
			if item, rest = cutValue(rest); !yield(item) {
				return
			}
		}
	}
}

// Fields yields the keys and values of an object, and nothing for any other value.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		for rest := v.Data[1:]; len(rest) > 1; {
			var key, value Value
			key, rest = cutValue(rest)
			if value, rest = cutValue(rest); !yield(key.Data, value) {
				return
			}
		}
	}
}

// Get returns an object's field, which is absent if there is no such key.
func (v Value) Get(key string) Value {
	for name, value := range v.Fields() {
		if name == key {
			return value
		}
	}
	return Value{}
}

// cutValue splits s, the inside of a list or object, around the delimiter that
// ends its first value.
func cutValue(s string) (value Value, rest string) {
	if s[0] == '"' { // most values are texts with no escape
		i := 1
		for s[i] != '"' && s[i] != '\\' {
			i++
		}
		if s[i] == '"' {
			return String(s[1:i]), s[i+2:]
		}
	}
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			for i++; s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth < 0 {
				return Parse(s[:i]), s[i+1:]
			}
		case ',', ':':
			if depth == 0 {
				return Parse(s[:i]), s[i+1:]
			}
		}
	}
	return Parse(s), ""
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	const hex = "0123456789abcdef"
	quoted := append(make([]byte, 0, len(text)+2), '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			quoted = append(quoted, '\\', c)
		case c == '\n':
			quoted = append(quoted, `\n`...)
		case c < ' ':
			quoted = append(quoted, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
