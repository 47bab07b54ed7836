// Package layout pins which of the top folders may import which.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/internal/testenv"
)

// mayImport lists the public folders. internal and cmd may import anything.
var mayImport = map[string][]string{
	"wasm":      nil,
	"statsgate": nil,
	"bundlefmt": nil,
	"graders":   {"wasm"},
	"reports":   {"statsgate"},
	"runner":    {"wasm", "statsgate", "graders", "reports"},
}

func TestImportRules(t *testing.T) {
	root := os.DirFS(testenv.Root())
	for folder, allowed := range mayImport {
		err := fs.WalkDir(root, folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, path)
			if err != nil {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range file.Imports {
				imported := strings.Trim(spec.Path.Value, `"`)
				below, ours := strings.CutPrefix(imported, "github.com/gradebox/gradebox/")
				top, _, _ := strings.Cut(below, "/")
				if imported == "C" || ours && top != folder && !slices.Contains(allowed, top) {
					t.Errorf("%s imports %s", path, imported)
				}
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}
