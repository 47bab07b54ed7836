// Package substring searches text eight bytes at a time. In WebAssembly, package
// strings has no vector code, and takes several times as long.
package substring

import (
	"strings"
	"unsafe"
)

const (
	ones  = 0x0101010101010101
	highs = ones << 7
)

// Index is strings.Index.
func Index(text, needle string) int {
	const stride = 16
	span, at := len(needle)-1, 0
	// A longer needle could make comparing at each near miss quadratic.
	if span < 0 || span > 64 {
		return strings.Index(text, needle)
	}
	if span == 0 {
		return indexByte(text, needle[0])
	}
	first, last := ones*uint64(needle[0]), ones*uint64(needle[span])
	data, starts := unsafe.Pointer(unsafe.StringData(text)), len(text)-span
	for at < starts {
		for ; at+stride <= starts; at += stride {
			// A byte of these is zero where the needle's first and last bytes both fit.
			head := unsafe.Add(data, at)
			tail := unsafe.Add(head, span)
			a := (word(head, 0) ^ first) | (word(tail, 0) ^ last)
			b := (word(head, 8) ^ first) | (word(tail, 8) ^ last)
			if ((a-ones)&^a|(b-ones)&^b)&highs != 0 {
				break
			}
		}
		for end := min(at+stride, starts); at < end; at++ {
			if text[at] == byte(first) && text[at+span] == byte(last) && text[at:at+span] == needle[:span] {
				return at
			}
		}
	}
	return -1
}

func indexByte(text string, c byte) int {
	const stride = 32
	data, each, at := unsafe.Pointer(unsafe.StringData(text)), ones*uint64(c), 0
	// The last stride overlaps the one before it.
	for last := len(text) - stride; at < len(text) && last >= 0; at += stride {
		p := unsafe.Add(data, min(at, last))
		a, b, c, d := word(p, 0)^each, word(p, 8)^each, word(p, 16)^each, word(p, 24)^each
		if ((a-ones)&^a|(b-ones)&^b|(c-ones)&^c|(d-ones)&^d)&highs != 0 {
			break
		}
	}
	for ; at < len(text); at++ {
		if text[at] == c {
			return at
		}
	}
	return -1
}

// Contains is strings.Contains.
func Contains(text, needle string) bool { return Index(text, needle) >= 0 }

func word(p unsafe.Pointer, offset int) uint64 { return *(*uint64)(unsafe.Add(p, offset)) }
