package main

import (
	"os"
	"path/filepath"

	"github.com/gradebox/gradebox/internal/testenv"
)

// Each command that the other sections leave out, on the small example and on the workload.
func init() {
	sections["commands"] = func(b *bench) {
		fixtures := b.path("fixtures")
		check(os.CopyFS(fixtures, os.DirFS(filepath.Join(testenv.Root(), "fixtures"))))
		b.time(b.ours("--version", 1, "--version"))
		b.time(b.ours("try", 1, "try", "number", "--output", "1", "--expected", "1"))
		b.time(b.ours("bless", 1, "bless", filepath.Join(fixtures, "replay")))
		b.time(newJob("run, with no cache", 120, "env", "GRADEBOX_CACHE=cache", b.gradebox, "run", filepath.Join(fixtures, "arithmetic")))
		b.commandsOn("small", filepath.Join(fixtures, "arithmetic"), 120, "old.jsonl", "new.jsonl")
		cases := b.scaled(500_000)
		b.commandsOn("large", b.workload(cases), 2*cases, "a.jsonl", "b.jsonl")
	}
}

func (b *bench) commandsOn(size, dir string, outputs int, baseline, candidate string) {
	out, bundle := b.path(size, "out"), b.path(size+".tar.zst")
	do(b.scratch, b.gradebox, "run", dir, "--out", out)
	do(b.scratch, b.gradebox, "pack", dir, "-o", bundle)
	for _, args := range [][]string{
		{"run", dir},
		{"merge", dir, out},
		{"show", out, "--losses"},
		{"plan", dir, "--effect", "0.01"},
		{"init", filepath.Join(dir, baseline), filepath.Join(dir, candidate)},
		{"unpack", bundle, "-o", "unpacked"},
	} {
		b.time(b.ours(args[0]+", "+size, outputs, args...))
	}
}
