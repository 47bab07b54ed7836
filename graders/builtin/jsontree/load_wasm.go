package jsontree

import "unsafe"

// load64 returns text[i:i+8], which must exist, as a little-endian number. The
// compiler does not merge byte loads for WebAssembly.
func load64(text string, i int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), i))
}
