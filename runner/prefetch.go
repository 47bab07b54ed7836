package runner

import (
	"runtime"

	"github.com/gradebox/gradebox/runner/internal/ids"
	"github.com/gradebox/gradebox/runner/internal/source"
)

// An arm need not be in the order of its cases, so each of its records misses the
// processor's cache several times over. Met one record at a time, those waits add
// up. Met in a short loop over a batch beforehand, they overlap.

// prefetch readies the cases of a batch of records.
func (j *join) prefetch(batch *source.Batch, fields int) {
	j.hashes = j.hashes[:0]
	for i := range batch.Lines {
		j.hashes = append(j.hashes, ids.Hash(batch.Values[i*fields].Data))
	}
	j.guesses = j.ids.Prefetch(j.guesses[:0], j.hashes)
	j.cases.prefetch(j.guesses)
}

// prefetch readies the fields of some cases.
func (t *caseTable) prefetch(cases []int32) {
	var seen byte
	for _, column := range t.columns {
		if len(column.refs) == 0 {
			continue
		}
		for _, c := range cases {
			seen += t.values.Touch(column.ref(int(c)))
		}
	}
	runtime.KeepAlive(seen) // or the compiler would drop the loads
}
