package main

import (
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/gradebox/gradebox/internal/testenv"
)

// Each text grader, by its name in peers/text_loop.py, with its kind of records.
var textBenchmarks = []struct{ name, records, grader string }{
	{"exact", "answers", "use = 'exact'"},
	{"exact-squad", "answers", "use = 'exact'\noptions.normalize = 'squad'"},
	{"f1", "answers", "use = 'f1'"},
	{"extract", "reasoning", `use = 'exact'` + "\n" + `options.extract = 'So the answer is (.*?)\.?$'`},
	{"choice", "reasoning", "use = 'choice'"},
	{"extract-number", "solutions", `use = 'exact'` + "\n" + `options.extract = '-?\d[\d,]*(?:\.\d+)?'`},
	{"number", "solutions", "use = 'number'"},
	{"contains", "solutions", "use = 'contains'"},
	{"regex", "solutions", `use = 'regex'` + "\n" + `options.pattern = '(?m)^A: \d+$'`},
	{"rubric", "solutions", `use = 'rubric'` + "\n" + `options.checks = [{ use = 'number', weight = 3 }, { use = 'contains' }]`},
	{"levenshtein", "translations", "use = 'levenshtein'"},
	{"rouge-1", "translations", "use = 'rouge'\noptions.variant = 1"},
	{"rouge-l", "translations", "use = 'rouge'"},
}

func init() {
	sections["text"] = func(b *bench) {
		peer := func(name string) string { return filepath.Join(testenv.Root(), "internal", "bench", "peers", name) }
		counts := map[string]int{"answers": 500_000, "reasoning": 200_000, "solutions": 200_000, "translations": 100_000}
		for kind, count := range counts {
			do(b.scratch, "python3", peer("text_workload.py"), b.shared, kind, strconv.Itoa(b.scaled(count)), kind+".jsonl")
		}
		for _, t := range textBenchmarks {
			count, records := b.scaled(counts[t.records]), b.path(t.records+".jsonl")
			campaign := b.write(t.name+".toml", fmt.Sprintf("arm = [{ path = %q }]\n[[grader]]\n%s\n", records, t.grader))
			b.compare(b.ours("gradebox "+t.name, count, "run", campaign),
				newJob("a Python loop", count, "python3", peer("text_loop.py"), t.name, records))
		}
	}
}
