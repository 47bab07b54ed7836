package runtimes

import (
	"crypto/sha256"
	"io/fs"
)

// Stock returns the SHA-256 of each file that comes from gradebox and not from a
// script's author: the interpreters, their libraries and the built-in scripts.
func Stock() map[[sha256.Size]byte]bool {
	hashes := map[[sha256.Size]byte]bool{}
	add := func(files fs.FS, root string) {
		_ = fs.WalkDir(files, root, func(name string, _ fs.DirEntry, _ error) error {
			// A folder, or a runtime that was never built, has nothing to add.
			if content, err := fs.ReadFile(files, name); err == nil {
				hashes[sha256.Sum256(content)] = true
			}
			return nil
		})
	}
	add(pythonTests, ".")
	for language := range languageNames {
		add(store(), language)
	}
	return hashes
}
