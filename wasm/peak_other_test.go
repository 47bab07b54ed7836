//go:build !linux || race

package wasm

import (
	"runtime"
	"runtime/debug"
	"testing"
)

// mustStayUnder512MiB returns a function that checks Go's heap, where the resident size is unknown or inflated.
func mustStayUnder512MiB(t *testing.T) func() {
	debug.FreeOSMemory()
	return func() {
		t.Helper()
		var stats runtime.MemStats
		if runtime.ReadMemStats(&stats); stats.HeapSys-stats.HeapReleased >= 512<<20 {
			t.Errorf("the heap reached %d MiB", (stats.HeapSys-stats.HeapReleased)>>20)
		}
	}
}
