package main

import (
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["unhex"] = unhex
	scriptCommands["damage"] = damage
}

// unhex FILE replaces hexadecimal text with its bytes. A # starts a comment.
func unhex(ts *testscript.TestScript, _ bool, args []string) {
	var data []byte
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		digits, _, _ := strings.Cut(line, "#")
		bytes, err := hex.DecodeString(strings.Join(strings.Fields(digits), ""))
		ts.Check(err)
		data = append(data, bytes...)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o600))
}

// damage DIR flips a byte in the middle of every file in a folder, which must hold one.
func damage(ts *testscript.TestScript, _ bool, args []string) {
	damaged := 0
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data := []byte(ts.ReadFile(name))
		if len(data) == 0 {
			return nil
		}
		data[len(data)/2] ^= 0xff
		damaged++
		return os.WriteFile(name, data, 0o600)
	}))
	if damaged == 0 {
		ts.Fatalf("%s holds nothing to damage", args[0])
	}
}
