package spool

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/gradebox/gradebox/graders/canon"
)

// A Reader fetches records for one goroutine.
type Reader struct {
	spool  *Spool
	window []byte // a piece of the file
	start  int64  // where in the file window starts
	record Record
	inline [8]byte
	joined []byte // the record's values that were stored without their opening
}

// Reader returns a new Reader.
func (s *Spool) Reader() *Reader { return &Reader{spool: s} }

// Read returns a record that is valid until the next Read or Append. A caller
// that will go on to the records before until saves system calls by saying so;
// others pass zero.
func (r *Reader) Read(ref, until Ref) (*Record, error) {
	s := r.spool
	at := int64(ref) - int64(len(s.head))
	switch {
	case ref < 0:
		binary.LittleEndian.PutUint64(r.inline[:], uint64(ref))
		value := canon.Value{Kind: canon.Kind(r.inline[7] >> 3 & 3), Data: r.inline[:r.inline[7]&7]}
		r.record.File, r.record.Line, r.record.Values = 0, 0, append(r.record.Values[:0], value)
	case at < 0:
		r.decode(s.head[ref:])
	case at >= s.filed:
		r.decode(s.tail[at-s.filed:])
	default:
		ahead := min(max(int64(until-ref), 1024), tailSize)
		// Reads that have gone in order are likely to go on so.
		if next := r.start + int64(len(r.window)); until == 0 && r.start <= at && at <= next {
			ahead = min(2*int64(len(r.window)), tailSize)
		}
		bytes, err := r.load(at, lengthSize, ahead)
		if err == nil {
			bytes, err = r.load(at, int64(binary.LittleEndian.Uint32(bytes)), ahead)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the records back from temporary space: %w", err)
		}
		r.decode(bytes)
	}
	return &r.record, nil
}

// load returns at least need bytes of the file from at.
func (r *Reader) load(at, need, ahead int64) ([]byte, error) {
	if at < r.start || at+need > r.start+int64(len(r.window)) {
		size := int(min(max(need, ahead), r.spool.filed-at))
		r.start, r.window = at, slices.Grow(r.window[:0], size)[:size]
		if _, err := r.spool.file.ReadAt(r.window, at); err != nil {
			r.window = nil
			return nil, err
		}
	}
	return r.window[at-r.start:], nil
}
