// Package jsontree parses JSON into trees and compares them by value. It is
// made for the sandbox, where reflection, maps and allocation are dear: a
// Parser reuses its memory, and a tree's strings point into its copy of the text.
package jsontree

import "github.com/go-json-experiment/json/jsontext"

// Kind is the JSON type of a Value.
type Kind uint8

// The kinds, in the order in which Compare sorts them.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
	// Ignored stands for a value that a Path has taken out of every comparison.
	Ignored
)

// A Value is a node of a tree. An object's members are sorted by key, and of
// members with one key only the last is kept.
type Value struct {
	Kind Kind
	// escaped says that text is a string that still holds its escapes. Most of a
	// transcript is never looked at, so they are decoded on demand.
	escaped bool
	// Tag is for the caller's use; see Rules.SameTags.
	Tag int32
	// Index is the position among its siblings at which the value was written.
	Index int
	// Key is the name of an object's member, and means nothing in an array.
	Key  string
	text string
	// First is a container's first child, and Next the following sibling.
	First, Next *Value
}

// Text returns a string's content, or the literal of a number, boolean or null.
func (v *Value) Text() string {
	if v.escaped {
		v.text, v.escaped = unescape(v.text), false
	}
	return v.text
}

// SetText turns v into a string.
func (v *Value) SetText(text string) {
	v.Kind, v.text, v.escaped, v.First = String, text, false, nil
}

// Is reports whether v exists and has the kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Get returns an object's member. It returns nil if there is none, or if v is
// nil or no object, so calls can be chained.
func (v *Value) Get(key string) *Value {
	if !v.Is(Object) {
		return nil
	}
	member := v.First
	for member != nil && !Equal(member.Key, key) {
		member = member.Next
	}
	return member
}

// TextAt returns an object's member if that is a string, and otherwise "".
func (v *Value) TextAt(key string) string {
	if member := v.Get(key); member.Is(String) {
		return member.Text()
	}
	return ""
}

// Len returns the number of children.
func (v *Value) Len() (n int) {
	for child := v.First; child != nil; child = child.Next {
		n++
	}
	return n
}

// AppendJSON appends v as compact JSON, with null for what is ignored.
func (v *Value) AppendJSON(dst []byte) []byte { return v.appendUpTo(dst, int(^uint(0)>>1)) }

// appendUpTo is AppendJSON, but it may stop once dst is longer than limit.
func (v *Value) appendUpTo(dst []byte, limit int) []byte {
	switch v.Kind {
	case Ignored:
		return append(dst, "null"...)
	case String:
		return appendQuoted(dst, v.Text()[:min(len(v.Text()), limit)])
	case Array, Object:
		brackets := "[]"
		if v.Kind == Object {
			brackets = "{}"
		}
		dst = append(dst, brackets[0])
		for child := v.First; child != nil && len(dst) <= limit; child = child.Next {
			if child != v.First {
				dst = append(dst, ',')
			}
			if v.Kind == Object {
				dst = append(appendQuoted(dst, child.Key), ':')
			}
			dst = child.appendUpTo(dst, limit)
		}
		return append(dst, brackets[1])
	}
	return append(dst, v.text...)
}

// AppendBrief appends v as JSON, cut to a length that suits a note.
func (v *Value) AppendBrief(dst []byte) []byte {
	limit := len(dst) + briefLength
	if dst = v.appendUpTo(dst, limit); len(dst) <= limit {
		return dst
	}
	for dst[limit]&0xC0 == 0x80 { // inside a character
		limit--
	}
	return append(dst[:limit], "…"...)
}

const briefLength = 80

func appendQuoted(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // invalid UTF-8 comes out as U+FFFD
	return dst
}
