// Package testenv finds what some tests need beyond Go, and skips them, saying
// so, where it is absent. CI has all of it and fails on any skip.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// start is where the process began, before any test changed folder.
var start, _ = os.Getwd()

// Root returns the top folder of the checkout that the process began in.
func Root() string {
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return start
}

// SharedDir returns the folder of public data and test vectors, which sits
// beside the checkout, and whether it is there.
func SharedDir() (string, bool) {
	dir := filepath.Join(Root(), "..", "shared")
	_, err := os.Stat(filepath.Join(dir, "data"))
	return dir, err == nil
}

// Shared returns the path of a file in that folder, such as "data/gsm8k".
func Shared(t testing.TB, name string) string {
	t.Helper()
	dir, ok := SharedDir()
	if !ok {
		t.Skip("needs the public data in ../shared")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// Tool returns the path of a program on PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("needs %s on PATH", name)
	}
	return path
}
