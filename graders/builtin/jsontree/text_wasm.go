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

func (t padded) from(i int) padded { return padded(t.slice(i, len(t))) }

func (t padded) slice(start, end int) string {
	slice := struct {
		data   unsafe.Pointer
		length int
	}{unsafe.Add(unsafe.Pointer(unsafe.StringData(string(t))), start), end - start}
	return *(*string)(unsafe.Pointer(&slice))
}

// Equal is ==, a word at a time and inlined. The first word starts before
// the texts do, which is in bounds since no data lies at the very start of memory.
func Equal(a, b string) bool {
	n := len(a)
	if n != len(b) {
		return false
	}
	for x, y := unsafe.Pointer(unsafe.StringData(a)), unsafe.Pointer(unsafe.StringData(b)); n > 0; n -= 8 {
		if (*(*uint64)(unsafe.Add(x, n-8))^*(*uint64)(unsafe.Add(y, n-8)))>>(-8*min(n, 8)&63) != 0 {
			return false
		}
	}
	return true
}

// The two below write pointers as numbers, to do without write barriers. The collector
// misses nothing, since the Parser holds the chunk and the text that each points into.

func (v *Value) fill(kind Kind, escaped bool, index int, key, text string) {
	v.Kind, v.escaped, v.Index = kind, escaped, index
	k, t := (*[2]uintptr)(unsafe.Pointer(&v.Key)), (*[2]uintptr)(unsafe.Pointer(&v.text))
	k[0], k[1] = uintptr(unsafe.Pointer(unsafe.StringData(key))), uintptr(len(key))
	t[0], t[1] = uintptr(unsafe.Pointer(unsafe.StringData(text))), uintptr(len(text))
}

func link(place **Value, v *Value) { *(*uintptr)(unsafe.Pointer(place)) = uintptr(unsafe.Pointer(v)) }
