package graders

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	exportExtension = ".grader"
	maxExportSize   = 1 << 30 // bytes that a module may be given to read
)

// An index is the content of a .grader file: a program, with the names of files
// beside the index in place of bytes.
type index struct {
	Module string            `json:"module"`
	Entry  string            `json:"entry"`
	Files  map[string]string `json:"files,omitempty"`
}

// Export returns files that hold all of the grader. Written into any folder,
// Load of the one named entry gives a grader with the same Digest, on any build
// and without running anything on the host.
//
// The names are short, lower-case ASCII and derive from the content, so several
// graders can be exported into one folder, where they share what is identical.
func (g *Grader) Export() (entry string, files map[string][]byte) {
	p := g.program
	files = map[string][]byte{}
	add := func(name string, hash [32]byte, content []byte) string {
		name = fmt.Sprintf("%x-%s", hash[:8], portableName(name))
		files[name] = content
		return name
	}
	contents := index{Module: add("module.wasm", p.module.hash, p.module.data()), Entry: p.entry, Files: map[string]string{}}
	for name, content := range p.files {
		contents.Files[name] = add(path.Base(name), sha256.Sum256(content), content)
	}
	// Strings always encode, given leave to mend invalid UTF-8.
	text, _ := json.Marshal(contents, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return add(g.info.Name+exportExtension, g.digest, append(text, '\n')), files
}

// portableName returns the end of name in characters that every file system and
// archive keeps as they are.
func portableName(name string) string {
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
	return strings.TrimRight(name[max(0, len(name)-48):], ".")
}

// readExport reads a .grader file. It may come from a stranger, so it can name
// nothing outside its own folder.
func readExport(file string) (*program, error) {
	root, err := os.OpenRoot(filepath.Dir(file))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	text, err := root.ReadFile(filepath.Base(file))
	if err != nil {
		return nil, err
	}
	var contents index
	if err := json.Unmarshal(text, &contents, json.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf("not a grader that gradebox packed: %w", err)
	}
	module, err := root.ReadFile(contents.Module)
	if err != nil {
		return nil, err
	}
	p := &program{module: newBlob(module), entry: contents.Entry, files: map[string][]byte{}}
	read := map[string][]byte{} // one copy of a file, however often it is named
	size := 0
	for _, name := range slices.Sorted(maps.Keys(contents.Files)) {
		source := contents.Files[name]
		if !fs.ValidPath(name) {
			return nil, fmt.Errorf("not a grader that gradebox packed: it names the file %q", name)
		}
		if _, ok := read[source]; !ok {
			if read[source], err = root.ReadFile(source); err != nil {
				return nil, err
			}
		}
		p.files[name] = read[source]
		if size += len(read[source]); size > maxExportSize {
			return nil, fmt.Errorf("its files come to more than %d MiB", maxExportSize>>20)
		}
	}
	return p, nil
}
