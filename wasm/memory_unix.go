//go:build unix

package wasm

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	readWrite = unix.PROT_READ | unix.PROT_WRITE
	anonymous = unix.MAP_PRIVATE | unix.MAP_ANON
)

// reserve returns zeroed pages that take no memory until they are touched.
func reserve(size int) ([]byte, error) { return unix.Mmap(-1, 0, size, readWrite, anonymous) }

// discard makes whole pages zero and untouched again.
func discard(pages []byte) error {
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&pages[0]), uintptr(len(pages)), readWrite, anonymous|unix.MAP_FIXED)
	return err
}

func release(region []byte) error { return unix.Munmap(region) }
