// Package spool keeps records in the order they were read, the first in memory
// and the rest in a temporary file, so that memory does not grow with their text.
package spool

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"github.com/gradebox/gradebox/graders/canon"
)

// A Ref names a record in a Spool. No record has the zero Ref.
type Ref int64

// Inline returns a Ref that holds a value itself, if that is as short as most answers and
// labels are. It reads back as a Record from no place, and costs no access to the Spool.
func Inline(value canon.Value) (_ Ref, ok bool) {
	var word [8]byte
	if len(value.Data) >= len(word) {
		return 0, false
	}
	word[7] = inlineBit | byte(value.Kind)<<3 | byte(copy(word[:], value.Data))
	return Ref(binary.LittleEndian.Uint64(word[:])), true
}

// inlineBit makes a Ref negative.
const inlineBit = 0x80

// A Record is some values and the place that they were read from.
type Record struct {
	File, Line int
	Values     []canon.Value
}

// A Spool is an append-only store. Reads may run together, but not with Append.
type Spool struct {
	memory int      // how much stays in head
	head   []byte   // the first records
	file   *os.File // the next ones
	filed  int64    // the length of file
	tail   []byte   // the last ones, not yet in file
	codec  codec
}

const (
	lengthSize = 4
	smallHead  = 128 << 10
	tailSize   = 256 << 10
)

// New returns a Spool that keeps about memory bytes before it uses a file.
func New(memory int) *Spool { return &Spool{memory: memory, head: make([]byte, 1, smallHead)} }

// End returns the Ref that the next record will get.
func (s *Spool) End() Ref { return Ref(int64(len(s.head)+len(s.tail)) + s.filed) }

// Append stores a copy of a record.
func (s *Spool) Append(record Record) (Ref, error) {
	ref := s.End()
	if len(s.head) < s.memory {
		if len(s.head) > smallHead/2 && cap(s.head) < s.memory {
			s.head = append(make([]byte, 0, s.memory+tailSize), s.head...) // its pages cost nothing until they are used
		}
		s.head = s.codec.encode(s.head, record)
		return ref, nil
	}
	if s.tail = s.codec.encode(s.tail, record); len(s.tail) < tailSize {
		return ref, nil
	}
	if err := s.flush(); err != nil {
		return 0, fmt.Errorf("cannot keep the records in %s; free some space there, or set TMPDIR: %w", os.TempDir(), err)
	}
	return ref, nil
}

func (s *Spool) flush() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "gradebox-spool-"); err != nil {
			return err
		}
		// With no name the file cannot outlive a kill. Windows refuses, so Close tries again.
		_ = os.Remove(s.file.Name())
	}
	_, err = s.file.Write(s.tail)
	s.filed += int64(len(s.tail))
	s.tail, s.codec.previous = s.tail[:0], nil
	return err
}

// Touch reads a byte of a record that is in memory, which brings it into the processor's cache.
func (s *Spool) Touch(ref Ref) byte { return s.head[min(uint64(ref), uint64(len(s.head)-1))] }

// Close frees the temporary file.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if gone := os.Remove(s.file.Name()); !errors.Is(gone, os.ErrNotExist) {
		err = errors.Join(err, gone)
	}
	s.file = nil
	return err
}
