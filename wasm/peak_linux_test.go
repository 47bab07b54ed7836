//go:build !race

package wasm

import (
	"os"
	"regexp"
	"runtime/debug"
	"strconv"
	"testing"
)

// mustStayUnder512MiB returns a function that checks the process's peak resident memory since this call.
func mustStayUnder512MiB(t *testing.T) func() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // failing to restart the peak only makes the check stricter
	return func() {
		t.Helper()
		peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(must(os.ReadFile("/proc/self/status")))[1]
		if mebibytes := must(strconv.Atoi(string(peak))) >> 10; mebibytes >= 512 {
			t.Errorf("the process reached %d MiB", mebibytes)
		}
	}
}
