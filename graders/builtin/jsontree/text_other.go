//go:build !wasm

package jsontree

import "encoding/binary"

func (t padded) at(i int) byte { return t[i] }

// word returns eight bytes as a little-endian number.
func (t padded) word(i int) uint64 { return binary.LittleEndian.Uint64([]byte(t[i : i+8])) }

func (t padded) slice(start, end int) string { return string(t[start:end]) }
