package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

func init() {
	sections["run"] = func(b *bench) {
		cases := b.scaled(500_000)
		dir := b.workload(cases)
		b.compare(b.ours("gradebox run", 2*cases, "run", dir),
			newJob("loop.py", 2*cases, "python3", filepath.Join(b.shared, "bench", "loop.py"), dir),
			newJob("loop.mjs", 2*cases, "node", filepath.Join(b.shared, "bench", "loop.mjs"), dir))
		b.time(b.ours("gradebox run, GSM8K's four arms", 4*1319, "run", b.gsm8k()))
	}
	sections["scale"] = func(b *bench) {
		cases := b.scaled(500_000)
		b.compare(b.ours("gradebox run", 2*cases, "run", b.workload(cases)),
			b.ours("ten times the outputs", 20*cases, "run", b.workload(10*cases)))
	}
}

// gsm8k returns a campaign of the four published GSM8K systems.
func (b *bench) gsm8k() string {
	var text strings.Builder
	text.WriteString("fields = { expected = 'ground_truth' }\n[[grader]]\nuse = 'number'\n")
	for _, system := range []string{"6b_finetuning", "6b_verification", "175b_finetuning", "175b_verification"} {
		fmt.Fprintf(&text, "[[arm]]\nname = %q\npath = %q\nfields = { output = '%[1]s.solution' }\n",
			system, filepath.Join(b.shared, "data", "gsm8k", "example_model_solutions.jsonl.zst"))
	}
	return b.write("gsm8k.toml", text.String())
}
