package runner

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/opening"
	"github.com/gradebox/gradebox/runner/internal/spool"
)

func appendSized[Text string | []byte](to []byte, text Text) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

// longValue is the most bytes that a field is hashed with as they are. A longer value
// stands as its own hash, so that any core can take it and values can share an opening.
const longValue = 512

// appendField adds a field to what is hashed. Null and absent are alike, and add nothing.
func appendField(to []byte, name string, value canon.Value, appendSum func(to, text []byte) []byte) []byte {
	if value.Empty() {
		return to
	}
	to = binary.AppendUvarint(append(appendSized(to, name), byte(value.Kind)), uint64(len(value.Data)))
	if len(value.Data) > longValue {
		return appendSum(to, value.Data)
	}
	return append(to, value.Data...)
}

func appendSum(to, text []byte) []byte {
	sum := sha256.Sum256(text)
	return append(to, sum[:]...)
}

// sumRecords appends the hash of each record, which is width of the values. Those at
// the given places in a record are the arms' fields.
func (d *Dataset) sumRecords(sums []byte, values []canon.Value, width int, places []int) []byte {
	var fields []byte
	long := make([]opening.Hasher, len(places))
	for record := range slices.Chunk(values, width) {
		fields = fields[:0]
		for f, place := range places {
			fields = appendField(fields, d.armFields[f], record[place], long[f].Sum)
		}
		sums = appendSum(sums, fields)
	}
	return sums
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
