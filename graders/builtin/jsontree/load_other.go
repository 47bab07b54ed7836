//go:build !wasm

package jsontree

import "encoding/binary"

// load64 returns text[i:i+8] as a little-endian number.
func load64(text string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(text[i : i+8])) }
