package scaffold

import (
	"cmp"
	"fmt"
)

const exampleCases = 100

// example makes up a campaign of sums. The baseline is often ten short, and the candidate
// is now and then off by one, so that the report has both wins and losses.
func example(use string) (*draft, []file) {
	var cases, baseline, candidate []byte
	for i := range exampleCases {
		a, b := 12+i*37%83, 15+i*53%71
		id, old, next := fmt.Sprintf("sum-%03d", i+1), a+b, a+b
		if a%10+b%10 >= 10 || i%7 == 0 {
			old -= 10
		}
		if i%17 == 0 {
			next++
		}
		cases = fmt.Appendf(cases, `{"id": %q, "question": "What is %d + %d?", "answer": "%d"}`+"\n", id, a, b, a+b)
		baseline = fmt.Appendf(baseline, `{"id": %q, "output": "%d"}`+"\n", id, old)
		candidate = fmt.Appendf(candidate, `{"id": %q, "output": "%d"}`+"\n", id, next)
	}
	files := []file{{"example/cases.jsonl", cases}, {"example/old.jsonl", baseline}, {"example/new.jsonl", candidate}}
	return &draft{
		name:    "example",
		heading: "An example. Its cases and outputs are made up: point the paths at your own.",
		cases:   &source{path: files[0].name, fields: []field{{name: "expected", path: "answer"}}},
		arms:    []source{{name: "old", path: files[1].name}, {name: "new", path: files[2].name}},
		use:     cmp.Or(use, "number"),
	}, files
}
