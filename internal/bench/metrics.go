package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gradebox/gradebox/internal/testenv"
)

const orderSchema = `{"type": "object", "required": ["order", "customer", "items", "total"], "properties": {
	"order": {"type": "integer"},
	"customer": {"type": "object", "properties": {"name": {"type": "string"}, "member": {"type": "boolean"}}},
	"items": {"type": "array", "items": {"type": "object", "required": ["sku", "count"], "properties": {
		"sku": {"type": "string"}, "count": {"type": "integer", "minimum": 1}}}},
	"total": {"type": "number", "minimum": 0}}}`

// The section corpus needs sacrebleu, and structured a python3 that has jsonschema.
func init() {
	sections["corpus"] = func(b *bench) {
		count := b.scaled(100_000)
		dir := b.metricsWorkload("translations", count)
		for _, metric := range []string{"bleu", "chrf"} {
			campaign := b.write("translations/"+metric+".toml",
				fmt.Sprintf("cases = [{ path = 'reference.txt' }]\narm = [{ path = 'output.txt' }]\ngrader = [{ use = %q }]\n", metric))
			b.compare(b.ours("gradebox "+metric, count, "run", campaign),
				newJob("sacrebleu", count, "sacrebleu", filepath.Join(dir, "reference.txt"), "-i", filepath.Join(dir, "output.txt"), "-m", metric))
		}
	}
	sections["structured"] = func(b *bench) {
		b.againstLoop("json_match", "orders", 200_000, "")
		b.againstLoop("set_match", "sets", 200_000, "")
		b.againstLoop("json_schema", "orders", 200_000, "options.schema = '''"+orderSchema+"'''")
	}
	sections["replay"] = func(b *bench) {
		b.againstLoop("replay", "calls", 100_000, "")
		b.againstLoop("replay", "unprompted", 100_000, "")
		b.againstLoop("replay", "conversations", 100_000, "")
	}
}

func (b *bench) againstLoop(grader, kind string, count int, options string) {
	count = b.scaled(count)
	records := filepath.Join(b.metricsWorkload(kind, count), "records.jsonl")
	campaign := b.write(kind+"/campaign.toml", fmt.Sprintf("arm = [{ path = 'records.jsonl' }]\n[[grader]]\nuse = %q\n%s\n", grader, options))
	b.compare(b.ours("gradebox "+grader+", "+kind, count, "run", campaign),
		newJob("a Python loop", count, "python3", metricsScript("loop"), grader, records, orderSchema))
	check(os.RemoveAll(b.path(kind)))
}

func (b *bench) metricsWorkload(kind string, count int) string {
	do(b.scratch, "python3", metricsScript("workload"), b.shared, kind, strconv.Itoa(count), b.path(kind))
	return b.path(kind)
}

func metricsScript(name string) string {
	return filepath.Join(testenv.Root(), "internal", "bench", "peers", "metrics_"+name+".py")
}
