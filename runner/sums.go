package runner

import (
	"crypto/sha256"
	"hash"
	"slices"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source"
	"github.com/gradebox/gradebox/runner/internal/spool"
)

// A recordHasher hashes the fields of one record after another.
type recordHasher struct {
	hash.Hash
	head []byte
}

func newRecordHasher() *recordHasher { return &recordHasher{Hash: sha256.New()} }

// add hashes what appendField would append, without copying the value.
func (h *recordHasher) add(name string, value canon.Value) {
	if !value.Empty() {
		h.head = appendFieldHead(h.head[:0], name, value)
		h.Write(h.head)
		h.Write(value.Data)
	}
}

// finish appends the record's hash.
func (h *recordHasher) finish(sums []byte) []byte {
	sums = h.Sum(sums)
	h.Reset()
	return sums
}

// sumBatch gives each record of an arm's batch its hash.
func (j *join) sumBatch(r *request, batch *source.Batch) {
	h := newRecordHasher()
	for values := range slices.Chunk(batch.Values, len(r.columns)) {
		for f, index := range r.outputs {
			h.add(j.armFields[f], values[index])
		}
		batch.Sums = h.finish(batch.Sums)
	}
}

// A sumList holds the hashes of an arm's records until their order is known. They
// wait in a spool, as they would take more memory than all else that a record does.
type sumList struct {
	spool  *spool.Spool
	blocks []spool.Ref
	latest []byte
}

const sumsInBlock = 2048

func (l *sumList) add(sum []byte) error {
	if l.latest = append(l.latest, sum...); len(l.latest) < sumsInBlock*sha256.Size {
		return nil
	}
	ref, err := l.spool.Append(spool.Record{Values: []canon.Value{{Data: l.latest}}})
	l.blocks, l.latest = append(l.blocks, ref), l.latest[:0]
	return err
}

func (l *sumList) each(use func(sum []byte)) error {
	reader := l.spool.Reader()
	for _, ref := range l.blocks {
		block, err := reader.Read(ref, 0)
		if err != nil {
			return err
		}
		for sum := range slices.Chunk(block.Values[0].Data, sha256.Size) {
			use(sum)
		}
	}
	for sum := range slices.Chunk(l.latest, sha256.Size) {
		use(sum)
	}
	return nil
}
