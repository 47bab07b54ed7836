package wasm

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// reserve returns zeroed pages that take no memory until they are touched.
func reserve(size int) ([]byte, error) {
	address, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size), nil
}

// discard makes whole pages zero and untouched again.
func discard(pages []byte) error {
	address, size := uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages))
	if err := windows.VirtualFree(address, size, windows.MEM_DECOMMIT); err != nil {
		return err
	}
	_, err := windows.VirtualAlloc(address, size, windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err
}

func release(region []byte) error {
	return windows.VirtualFree(uintptr(unsafe.Pointer(&region[0])), 0, windows.MEM_RELEASE)
}
