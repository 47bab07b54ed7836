package jsontree

import "unsafe"

// In WebAssembly, bounds checks cost more than the work that they guard, and the
// compiler does not merge byte loads. The padding makes both needless; the
// checked forms in text_other.go are fuzzed to show it.

func (t padded) at(i int) byte {
	return *(*byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(string(t))), i))
}

func (t padded) word(i int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.StringData(string(t))), i))
}

func (t padded) slice(start, end int) string {
	slice := struct {
		data   unsafe.Pointer
		length int
	}{unsafe.Add(unsafe.Pointer(unsafe.StringData(string(t))), start), end - start}
	return *(*string)(unsafe.Pointer(&slice))
}
