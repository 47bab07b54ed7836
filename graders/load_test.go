package graders_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/builtin"
)

func writeFiles(t *testing.T, dir string, files map[string][]byte) {
	t.Helper()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// Each compiled built-in scores its example as the catalog says, takes just the
// options listed there, and is the same grader after an Export.
func TestCatalog(t *testing.T) {
	packed, modules := t.TempDir(), map[string]bool{}
	for _, entry := range builtin.Catalog() {
		if entry.Module == "" {
			continue
		}
		modules[entry.Module] = true
		t.Run(entry.Name, func(t *testing.T) {
			example := entry.Example
			grader, _ := start(t, graders.Spec{Use: entry.Name, Options: parse(t, example.Options)})
			if info := grader.Info(); info.Name != entry.Name || !info.Builtin || info.TakesInput {
				t.Errorf("Info is %+v", info)
			}
			name, files := grader.Export()
			writeFiles(t, packed, files)
			again, worker := start(t, graders.Spec{Use: name, Dir: packed, Options: parse(t, example.Options), Confined: true})
			if again.Digest() != grader.Digest() || !reflect.DeepEqual(again.Info(), grader.Info()) {
				t.Errorf("the export is another grader: %+v", again.Info())
			}
			result := gradeInput(t, worker, graders.Input{Output: parse(t, example.Output), Expected: parse(t, example.Expected)})
			if result.Status != graders.OK || result.Score < example.Score-1e-9 || result.Score > example.Score+1e-9 {
				t.Errorf("the example gives %s, want %v", describe(result), example.Score)
			}

			_, err := graders.Load(t.Context(), graders.Spec{Use: entry.Name, Options: parse(t, `{"????????": 1}`)})
			if err == nil {
				t.Fatal("an unknown option is accepted")
			}
			var taken, listed []string
			if _, names, ok := strings.Cut(err.Error(), "choose from "); ok {
				taken = strings.Split(names, ", ")
			}
			for _, option := range entry.Options {
				listed = append(listed, option.Name)
			}
			if !slices.Equal(slices.Sorted(slices.Values(taken)), slices.Sorted(slices.Values(listed))) {
				t.Errorf("it takes the options %v, and the catalog lists %v", taken, listed)
			}
		})
	}
	if stored, _ := filepath.Glob(filepath.Join(packed, "*.wasm")); len(stored) != len(modules) && !t.Failed() {
		t.Errorf("%d modules are exported as %d files", len(modules), len(stored))
	}
}

func TestExportKeepsFilesAndDigest(t *testing.T) {
	dir := filepath.Dir(tinyModule(t, "gradebox_v1_alloc", returnBuffer, "gradebox_v1_grade", returnOutput))
	writeFiles(t, dir, map[string][]byte{"a": []byte("one"), "b": []byte("two")})
	digests := map[[32]byte]bool{}
	for _, rest := range []string{``, `,"entry":"number"`, `,"files":{"x":"a"}`, `,"files":{"y":"a"}`, `,"files":{"x":"b"}`, `,"files":{"É/A b:.py":"a","é/a B:.py":"b"}`} {
		writeFiles(t, dir, map[string][]byte{"g.grader": []byte(`{"module":"tiny.wasm"` + rest + `}`)})
		grader, _ := start(t, graders.Spec{Use: "g.grader", Dir: dir})
		if digests[grader.Digest()] || grader.Info().Builtin {
			t.Errorf("%s: it passes for another grader", rest)
		}
		digests[grader.Digest()] = true

		entry, files := grader.Export()
		for name := range files {
			if !regexp.MustCompile(`^[a-z0-9._-]{1,65}$`).MatchString(name) {
				t.Errorf("%s: the name %q is not portable", rest, name)
			}
		}
		elsewhere := t.TempDir()
		writeFiles(t, elsewhere, files)
		again, _ := start(t, graders.Spec{Use: filepath.Join(elsewhere, entry)})
		if entryAgain, filesAgain := again.Export(); again.Digest() != grader.Digest() || entryAgain != entry || !reflect.DeepEqual(filesAgain, files) {
			t.Errorf("%s: the export is another grader", rest)
		}
	}
}

func TestLoadRefuses(t *testing.T) {
	reactor := tinyModule(t, "gradebox_v1_alloc", returnBuffer, "gradebox_v1_grade", returnOutput)
	dir := filepath.Join(filepath.Dir(reactor), "packed")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, dir, map[string][]byte{
		"text.wasm":      []byte("(module)"),
		"outside.grader": []byte(`{"module":"../tiny.wasm"}`),
		"reads.grader":   []byte(`{"module":"text.wasm","files":{"x":"../tiny.wasm"}}`),
		"odd.grader":     []byte(`{"module":"text.wasm","command":"x"}`),
	})
	for _, c := range []struct {
		spec graders.Spec
		want string
	}{
		{graders.Spec{Use: "numbr"}, `grader numbr: no built-in grader has this name: did you mean "number"?`},
		{graders.Spec{Use: "grade.go"}, "compile other languages"},
		{graders.Spec{Use: "lost.wasm", Dir: dir}, filepath.Join(dir, "lost.wasm")},
		{graders.Spec{Use: "text.wasm", Dir: dir}, "WebAssembly"},
		{graders.Spec{Use: "exact", Include: []string{"lib"}}, "include is for"},
		{graders.Spec{Use: "exact", Options: parse(t, `{"extract":"("}`)}, "option extract: error parsing regexp: missing closing )"},
		{graders.Spec{Use: "exact", Limits: graders.Limits{Memory: 1 << 20}}, "memory"},
		{graders.Spec{Use: reactor, Options: parse(t, `{"a":1}`)}, "takes no options"},
		{graders.Spec{Use: tinyModule(t, "gradebox_v2_grade", returnNull)}, "exports neither"},
		{graders.Spec{Use: tinyModule(t, "gradebox_v1_grade", returnNull)}, "does not export gradebox_v1_alloc"},
		{graders.Spec{Use: tinyModule(t, "gradebox_v1_alloc", returnBuffer, "gradebox_v1_grade", returnNull, "gradebox_v1_configure", returnWild)}, "did not start"},
		{graders.Spec{Use: tinyModule(t, "gradebox_v1_alloc", returnNull, "gradebox_v1_grade", returnNull, "_start", returnNull)}, "built as a command"},
		{graders.Spec{Use: "outside.grader", Dir: dir}, "escapes"},
		{graders.Spec{Use: "reads.grader", Dir: dir}, "escapes"},
		{graders.Spec{Use: "odd.grader", Dir: dir}, "not a grader that gradebox packed"},
		{graders.Spec{Use: "exact", Confined: true}, "only the graders that were packed"},
		{graders.Spec{Use: "grade.ts", Dir: dir, Confined: true}, "only the graders that were packed"},
		{graders.Spec{Use: "../packed/odd.grader", Dir: dir, Confined: true}, "only the graders that were packed"},
	} {
		if _, err := graders.Load(t.Context(), c.spec); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: error %v, want %q", c.spec.Use, err, c.want)
		}
	}
}
