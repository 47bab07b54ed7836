// Command generate compiles the built-in graders into graders/builtin/modules.
// With -check it writes nothing, and fails if that folder is stale.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

const suffix = ".wasm.zst"

func main() {
	check := flag.Bool("check", false, "compile afresh, and fail if the committed modules differ")
	flag.Parse()
	log.SetFlags(0)
	root, err := goCommand(".", "list", "-f", "{{.Dir}}", "github.com/gradebox/gradebox/graders/builtin")
	if err == nil {
		err = generate(strings.TrimSpace(string(root)), *check)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate(root string, check bool) error {
	build, update := compileCached, replace
	if check {
		build, update = compile, refuse
	}
	want, err := wantedFiles(root, build)
	if err != nil {
		return err
	}
	var failures []error
	for path, content := range want {
		if old, _ := os.ReadFile(path); !bytes.Equal(old, content) {
			failures = append(failures, update(path, content))
		}
	}
	return errors.Join(failures...)
}

// wantedFiles returns what each generated file should hold, which is nil for a
// module whose source is gone.
func wantedFiles(root string, build func(dir string) ([]byte, error)) (map[string][]byte, error) {
	folder := filepath.Join(root, "modules")
	want := map[string][]byte{}
	existing, err := fs.Glob(os.DirFS(folder), "*"+suffix)
	if err != nil {
		return nil, err
	}
	for _, name := range existing {
		want[filepath.Join(folder, name)] = nil
	}
	hashesPath := filepath.Join(folder, "hashes.txt")
	hashes, err := os.ReadFile(hashesPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	guests, err := os.ReadDir(filepath.Join(root, "guests"))
	if err != nil {
		return nil, err
	}
	for _, guest := range guests {
		compressed, err := build(filepath.Join(root, "guests", guest.Name()))
		if err != nil {
			return nil, err
		}
		module, err := zstd.DecodeTo(nil, compressed)
		if err != nil {
			return nil, err
		}
		want[filepath.Join(folder, guest.Name()+suffix)] = compressed
		// A module's last line is its present hash.
		line := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(module), guest.Name())
		if _, later, found := bytes.Cut(hashes, line); !found || bytes.Contains(later, line[2*sha256.Size:]) {
			hashes = append(bytes.Replace(hashes, line, nil, 1), line...)
		}
	}
	want[hashesPath] = hashes
	return want, nil
}

func replace(path string, content []byte) error {
	if content == nil {
		return os.Remove(path)
	}
	return os.WriteFile(path, content, 0o666)
}

func refuse(path string, _ []byte) error {
	return fmt.Errorf("%s is stale: run `go generate ./graders/builtin` and commit the result", path)
}
