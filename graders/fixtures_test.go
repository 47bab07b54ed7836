package graders_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/internal/testenv"
)

// TestFixtures runs each build line in the README of the example graders.
func TestFixtures(t *testing.T) {
	dir := filepath.Join(testenv.Root(), "fixtures", "graders")
	readme, err := os.ReadFile(filepath.Join(dir, "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	built := 0
	for line := range strings.Lines(string(readme)) {
		if !strings.Contains(line, " -o grade.wasm ") {
			continue
		}
		built++
		words := strings.Fields(line)
		t.Run(filepath.Base(words[len(words)-1]), func(t *testing.T) {
			_, worker := start(t, graders.Spec{Use: buildFixture(t, dir, words)})
			for output, want := range map[string]string{
				"It is\n Reykjavík\n":  "ok 1 [] [] false ",
				"Reykjavík?\nAkureyri": "ok 0 [] [] false Akureyri",
				"":                     "ok 0 [] [] false ",
				strings.Repeat("long\n", 1e5) + "Reykjavík": "ok 1 [] [] false ",
			} {
				if got := describe(gradeTexts(t, worker, output, "Reykjavík")); got != want {
					t.Errorf("%.30q: %s, want %s", output, got, want)
				}
			}
			if got := gradeInput(t, worker, graders.Input{Output: canon.String("x")}); got.Status != graders.Absent {
				t.Errorf("with nothing expected: %s", describe(got))
			}
		})
	}
	if built != 4 {
		t.Errorf("found %d build lines", built)
	}
}

func buildFixture(t *testing.T, dir string, words []string) string {
	module := filepath.Join(t.TempDir(), "grade.wasm")
	env, args := os.Environ(), []string{}
	for _, word := range words {
		if len(args) == 0 && strings.Contains(word, "=") {
			env = append(env, word)
		} else {
			args = append(args, strings.ReplaceAll(word, "grade.wasm", module))
		}
	}
	// Each of these prints where the target's library is, if it is installed.
	probe := map[string][]string{
		"rustc": {"--target=wasm32-unknown-unknown", "--print=target-libdir"},
		"clang": {"--target=wasm32-wasi", "-print-file-name=libc.a"},
	}[args[0]]
	tool := testenv.Tool(t, args[0])
	if probe != nil {
		library, _ := exec.Command(tool, probe...).Output()
		if _, err := os.Stat(strings.TrimSpace(string(library))); err != nil {
			t.Skipf("needs %s with %s", args[0], probe[0])
		}
	}
	build := exec.Command(tool, args[1:]...)
	build.Dir, build.Env = dir, append(env, "GOFLAGS=-buildvcs=false")
	output, err := build.CombinedOutput()
	if err != nil || strings.Contains(string(output), "warning") {
		t.Fatalf("%v\n%s", err, output)
	}
	return module
}
