package large

import "golang.org/x/sys/unix"

// Go starts a large allocation on a page boundary, or else the advice is only ignored.
func adviseHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
