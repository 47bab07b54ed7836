package builtin

import (
	"crypto/sha256"
	"testing"
)

func TestHashesAreThoseOfTheModules(t *testing.T) {
	for _, entry := range Catalog() {
		if entry.Module != "" && Hash(entry.Module) != sha256.Sum256(Module(entry.Module)) {
			t.Errorf("%s is not the module that hashes.txt last names", entry.Module)
		}
	}
}
