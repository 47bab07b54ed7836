package fieldpath

import (
	"bytes"
	"iter"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/graders/canon"
)

// Members yields the keys and values of a well-formed object, or the indexes
// and items of an array, in the file's order. It allocates: use a Picker for
// paths that are known beforehand.
func (c Cell) Members() iter.Seq2[string, Cell] {
	return func(yield func(string, Cell) bool) {
		if !c.Opens('{') && !c.Opens('[') {
			return
		}
		decoder := jsontext.NewDecoder(bytes.NewBuffer(c.Data[:len(c.Data):len(c.Data)]), canon.Lenient...)
		_, err := decoder.ReadToken()
		for i := 0; err == nil; i++ {
			var raw []byte
			key := strconv.Itoa(i)
			if c.Opens('{') {
				if raw, err = decoder.ReadValue(); err != nil {
					return
				}
				key = string(canon.AppendText(nil, raw))
			}
			if raw, err = decoder.ReadValue(); err == nil && !yield(key, Cell{Kind: canon.JSON, Data: raw}) {
				return
			}
		}
	}
}

// Member returns the member with that key, or an absent Cell.
func (c Cell) Member(key string) Cell {
	for k, member := range c.Members() {
		if k == key {
			return member
		}
	}
	return Cell{}
}

// Opens reports whether c is JSON that starts with the given bracket or quote.
func (c Cell) Opens(first byte) bool {
	return c.Kind == canon.JSON && len(c.Data) > 0 && c.Data[0] == first
}

// String returns a string's text, or any other value as it is written.
func (c Cell) String() string {
	if c.Opens('"') {
		return string(canon.AppendText(nil, c.Data))
	}
	return string(c.Data)
}
