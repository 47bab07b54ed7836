// Command bench times whole gradebox processes beside their unsandboxed peers.
//
//	go run ./internal/bench [-runs N] [-scale X] [SECTION...]
//
// It needs the public data in ../shared, python3, node and zstd.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/internal/testenv"
)

// sections holds the benchmarks by name. Each file adds its own.
var sections = map[string]func(*bench){}

// A bench is what the sections share.
type bench struct {
	gradebox string // the binary
	shared   string // the folder of public data and baselines
	scratch  string
	runs     int
	scale    float64
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.IntVar(&b.runs, "runs", 3, "how many runs to take the median of")
	flag.Float64Var(&b.scale, "scale", 1, "multiply every input's size by this")
	flag.StringVar(&b.gradebox, "gradebox", "", "time this binary, not a new build")
	flag.Parse()
	names, known := flag.Args(), slices.Sorted(maps.Keys(sections))
	if len(names) == 0 {
		names = []string{"run"}
	} else if names[0] == "all" {
		names = known
	}
	for _, name := range names {
		if sections[name] == nil {
			log.Fatalf("no section %q; choose all, or from %s", name, strings.Join(known, ", "))
		}
	}
	var found bool
	if b.shared, found = testenv.SharedDir(); !found {
		log.Fatal("the benchmarks need the public data in ../shared")
	}
	b.scratch = must(os.MkdirTemp("", "gradebox-bench-"))
	defer os.RemoveAll(b.scratch)
	if b.gradebox == "" {
		b.gradebox = b.path("gradebox")
		do(testenv.Root(), "go", "build", "-o", b.gradebox, "./cmd/gradebox")
	}
	for _, name := range names {
		fmt.Printf("\n%-44s %9s %9s %9s %12s\n", name, "wall s", "CPU s", "peak MiB", "outputs/s")
		sections[name](b)
	}
}

// path names a file in the scratch folder.
func (b *bench) path(name ...string) string { return filepath.Join(b.scratch, filepath.Join(name...)) }

// scaled applies -scale to a size.
func (b *bench) scaled(size int) int { return max(int(float64(size)*b.scale), 100) }

// workload returns a folder with campaign.toml, a.jsonl and b.jsonl: two arms of
// GSM8K outputs on that many cases.
func (b *bench) workload(cases int) string {
	dir := b.path("workload-" + strconv.Itoa(cases))
	if _, err := os.Stat(dir); err != nil {
		do(b.scratch, "python3", filepath.Join(b.shared, "bench", "workload.py"), dir, strconv.Itoa(cases))
	}
	return dir
}

// write makes a file in the scratch folder, and returns its path.
func (b *bench) write(name, content string) string {
	check(os.MkdirAll(filepath.Dir(b.path(name)), 0o777))
	check(os.WriteFile(b.path(name), []byte(content), 0o666))
	return b.path(name)
}

// do runs a step that is not timed.
func do(dir string, argv ...string) {
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir, command.Stderr = dir, os.Stderr
	check(command.Run())
}

// check panics, so that the scratch folder is still removed.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
