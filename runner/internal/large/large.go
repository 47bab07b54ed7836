// Package large makes the lists that have an item for each case or record.
package large

import (
	"runtime"
	"unsafe"
)

const hugePage = 2 << 20

// Make returns a list of zeros. A long one asks for huge pages: on small ones, most of
// the cost of reading it out of order is in finding the page.
func Make[T any](length int) []T {
	list := make([]T, length)
	if size := length * int(unsafe.Sizeof(*new(T))); size >= 2*hugePage {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&list[0])), size))
	}
	return list
}

// Reserve gives a list some capacity in all. Unlike slices.Grow, it leaves new pages untouched.
func Reserve[T any](list []T, capacity int) []T {
	if capacity <= cap(list) {
		return list
	}
	return append(Make[T](capacity)[:0], list...)
}

// Reclaim lets new lists take the place of those just dropped, if they were that long.
// New pages can cost a virtual machine more than the work that is done in them.
func Reclaim(length int) {
	if length > 1<<20 {
		runtime.GC()
	}
}
