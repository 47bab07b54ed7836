package spool

import (
	"bytes"
	"encoding/binary"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/opening"
)

// A codec turns records into bytes: their length, the file and the line, and each value's
// length, kind and data. An opening that values share stays here, and they refer to it.
type codec struct {
	openings [][]byte
	held     int    // the bytes in them
	previous []byte // the last long value to be stored whole, where it was put
}

const (
	// borrowed is in the place of a kind. The length with it is that of the opening
	// of the next value, and the opening's number follows.
	borrowed = 3
	maxHeld  = 4 << 20
)

func (c *codec) encode(to []byte, record Record) []byte {
	start := len(to)
	to = append(to, 0, 0, 0, 0)
	to = binary.AppendUvarint(to, uint64(record.File))
	to = binary.AppendUvarint(to, uint64(record.Line))
	for _, value := range record.Values {
		long, shared := len(value.Data) >= opening.Step, 0
		if long {
			shared = c.borrow(value.Data)
		}
		if shared > 0 {
			to = binary.AppendUvarint(to, uint64(shared)<<2|borrowed)
			to = binary.AppendUvarint(to, uint64(len(c.openings)-1))
		}
		to = binary.AppendUvarint(to, uint64(len(value.Data)-shared)<<2|uint64(value.Kind))
		if to = append(to, value.Data[shared:]...); long && shared == 0 {
			c.previous = to[len(to)-len(value.Data):]
		}
	}
	binary.LittleEndian.PutUint32(to[start:], uint32(len(to)-start))
	return to
}

// borrow returns how much of a value the latest opening holds, which may be a new one.
func (c *codec) borrow(value []byte) (shared int) {
	if len(c.openings) > 0 {
		shared = opening.Length(value, c.openings[len(c.openings)-1])
	}
	if shared == 0 {
		if shared = opening.Length(value[:min(len(value), maxHeld-c.held)], c.previous); shared > 0 {
			c.openings, c.held = append(c.openings, bytes.Clone(value[:shared])), c.held+shared
		}
	}
	return shared
}

// decode fills in the Reader's record.
func (r *Reader) decode(from []byte) {
	from = from[lengthSize:binary.LittleEndian.Uint32(from)]
	next := func() int {
		number, size := binary.Uvarint(from)
		from = from[size:]
		return int(number)
	}
	into := &r.record
	into.File, into.Line, into.Values, r.joined = next(), next(), into.Values[:0], r.joined[:0]
	for len(from) > 0 {
		var shared []byte
		header := next()
		if header&3 == borrowed {
			shared, header = r.spool.codec.openings[next()][:header>>2], next()
		}
		size := header >> 2
		data := from[:size:size]
		if start := len(r.joined); shared != nil {
			r.joined = append(append(r.joined, shared...), data...)
			data = r.joined[start:len(r.joined):len(r.joined)]
		}
		into.Values, from = append(into.Values, canon.Value{Kind: canon.Kind(header & 3), Data: data}), from[size:]
	}
}
