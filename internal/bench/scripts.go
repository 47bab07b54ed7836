package main

import (
	"path/filepath"
)

// loop.py's grade function, in JavaScript.
const lastNumberJS = `const lastNumber = (text) => Number(text.match(/-?\d[\d,]*(?:\.\d+)?/g)?.at(-1).replaceAll(",", ""));
export default ({ output, expected }) => lastNumber(output) === lastNumber(expected);
`

func init() {
	sections["scripts"] = func(b *bench) {
		cases := b.scaled(100_000)
		dir := b.workload(cases)
		loop := filepath.Join(b.shared, "bench", "loop.py")
		peer := newJob("loop.py", 2*cases, "python3", loop, dir)
		for _, grader := range [][2]string{{"Python", loop}, {"JavaScript", b.write("last_number.js", lastNumberJS)}} {
			language, file := grader[0], grader[1]
			b.compare(peer, b.ours(language+" grader", 2*cases, "compare", filepath.Join(dir, "a.jsonl"), filepath.Join(dir, "b.jsonl"), "--grader", file))
			b.time(b.ours(language+" grader, one output", 1, "try", file, "--output", "1", "--expected", "1"))
		}
	}
}
