package graders

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin"
	"github.com/gradebox/gradebox/graders/runtimes"
	"github.com/gradebox/gradebox/graders/spell"
)

// A program is every byte that can grade.
type program struct {
	module *blob
	entry  string            // tells a reactor which of its graders, or which script, to run
	files  map[string][]byte // what the module may read, by slash-separated path below /
}

// A blob is the bytes of a module with their hash.
type blob struct {
	data func() []byte // a built-in is unpacked only if it must be compiled or exported
	hash [32]byte
}

func newBlob(data []byte) *blob {
	return &blob{func() []byte { return data }, sha256.Sum256(data)}
}

// readProgram finds what spec.Use stands for.
func readProgram(spec Spec) (*program, error) {
	entry, isBuiltin := builtin.Lookup(spec.Use)
	extension := strings.ToLower(filepath.Ext(spec.Use))
	if spec.Confined && (extension != exportExtension || !filepath.IsLocal(spec.Use)) {
		return nil, errors.New("a packed campaign can use only the graders that were packed with it")
	}
	if runtimes.Handles(spec.Use) {
		return readScript(spec, false)
	}
	if len(spec.Include) > 0 {
		return nil, errors.New("include is for Python and JavaScript graders: remove it")
	}
	switch {
	case isBuiltin:
		module := &blob{func() []byte { return builtin.Module(entry.Module) }, builtin.Hash(entry.Module)}
		return &program{module: module, entry: entry.Name}, nil
	case extension == ".wasm":
		module, err := os.ReadFile(spec.path())
		return &program{module: newBlob(module)}, err
	case extension == exportExtension:
		return readExport(spec.path())
	case extension == "":
		return nil, fmt.Errorf("no built-in grader has this name: %s", spell.Advice(spec.Use, builtin.Names()))
	}
	return nil, errors.New("a grader is a built-in or a .wasm, .py, .js or .ts file; compile other languages to WebAssembly first")
}

// path returns the file that s.Use names.
func (s Spec) path() string {
	if filepath.IsAbs(s.Use) {
		return s.Use
	}
	return filepath.Join(s.Dir, s.Use)
}

func (p *program) digest() [32]byte {
	hash := sha256.New()
	fmt.Fprintf(hash, "module %x\nentry %x\n", p.module.hash, p.entry)
	for _, path := range slices.Sorted(maps.Keys(p.files)) {
		fmt.Fprintf(hash, "file %x %x\n", path, sha256.Sum256(p.files[path]))
	}
	return [32]byte(hash.Sum(nil))
}

// builtin reports whether the program is, or ever was, one of ours. A built-in
// with files, such as a script on a runtime, is listed by its whole digest.
func (p *program) builtin() bool {
	if len(p.files) == 0 {
		return builtin.Known(p.module.hash)
	}
	return knownScript(p)
}
