//go:build !wasm

package jsontree

import "encoding/binary"

func (t padded) at(i int) byte { return t[i] }

// word returns eight bytes as a little-endian number.
func (t padded) word(i int) uint64 { return binary.LittleEndian.Uint64([]byte(t[i : i+8])) }

func (t padded) from(i int) padded { return t[i:] }

func (t padded) slice(start, end int) string { return string(t[start:end]) }

// Equal is ==, which in the sandbox would cost two calls and a loop over the bytes.
func Equal(a, b string) bool { return a == b }

func (v *Value) fill(kind Kind, escaped bool, index int, key, text string) {
	v.Kind, v.escaped, v.Index, v.Key, v.text = kind, escaped, index, key, text
}

func link(place **Value, v *Value) { *place = v }
