// Package wasi is WASI preview 1 for a guest that is alone in the world. It has
// its arguments, its standard streams, a read-only tree of files in memory, and a
// clock and a random stream that are the same on every run. Nothing reaches the host.
package wasi

import (
	"encoding/binary"
	"slices"
)

// Module is where guests import WASI from.
const Module = "wasi_snapshot_preview1"

// Memory is a guest's memory.
type Memory interface {
	Read(address, size uint32) ([]byte, bool)
	Writable(address, size uint32) ([]byte, bool)
}

// A System serves one guest.
type System struct {
	Memory               Memory
	Args                 []string
	Files                *Files
	StdoutCap, StderrCap int
	Stdin                []byte // what is still unread
	State

	touched uint64 // bytes of memory, in this call
	faulted bool   // whether this call was given a bad pointer
}

// State is all that a guest can change.
type State struct {
	clock          uint64 // nanoseconds since boot
	random         uint64
	descriptors    []descriptor
	stdout, stderr []byte
	stdoutCut      bool
}

// Boot puts the system in the state that a new guest meets.
func (s *System) Boot() {
	s.State = State{descriptors: []descriptor{{kind: stdin}, {kind: stdout}, {kind: stderr}}}
	if s.Files != nil {
		s.descriptors = append(s.descriptors, descriptor{kind: preopened, node: &s.Files.root})
	}
}

// CopyFrom makes s an independent copy of other, reusing its buffers.
func (s *State) CopyFrom(other *State) {
	s.clock, s.random, s.stdoutCut = other.clock, other.random, other.stdoutCut
	s.descriptors = append(s.descriptors[:0], other.descriptors...)
	s.stdout = append(s.stdout[:0], other.stdout...)
	s.stderr = append(s.stderr[:0], other.stderr...)
}

// ClearOutput forgets what the guest has printed.
func (s *State) ClearOutput() { s.stdout, s.stderr, s.stdoutCut = s.stdout[:0], s.stderr[:0], false }

// Stdout returns the start of stdout, and whether that is all of it.
func (s *System) Stdout() ([]byte, bool) { return s.stdout, !s.stdoutCut }

// Stderr returns the end of stderr.
func (s *System) Stderr() []byte { return tail(s.stderr, s.StderrCap) }

func (s *System) printStdout(data []byte) {
	if room := s.StdoutCap - len(s.stdout); len(data) > room {
		data, s.stdoutCut = data[:room], true
	}
	s.stdout = append(s.stdout, data...)
}

func (s *System) printStderr(data []byte) {
	if s.stderr = append(s.stderr, tail(data, s.StderrCap)...); len(s.stderr) > 2*s.StderrCap {
		s.stderr = slices.Delete(s.stderr, 0, len(s.stderr)-s.StderrCap)
	}
}

func tail(data []byte, n int) []byte { return data[max(0, len(data)-n):] }

// Call runs a function on the arguments in stack, and leaves its errno there.
// It returns how many bytes of the guest's memory were read or written.
func (s *System) Call(f Function, stack []uint64) (touched uint64) {
	s.touched, s.faulted = 0, false
	result := f.run(s, stack)
	if s.faulted {
		result = errFault
	}
	stack[0] = uint64(result)
	return s.touched
}

// args are a call's arguments.
type args []uint64

func (a args) u32(i int) uint32 { return uint32(a[i]) }

// load and reserve return guest memory to read and to write. After a bad pointer they return nil.
func (s *System) load(address uint32, size uint64) []byte {
	view, ok := s.Memory.Read(address, uint32(size))
	if s.faulted = s.faulted || !ok || size>>32 != 0; s.faulted {
		return nil
	}
	s.touched += size
	return view
}

func (s *System) reserve(address uint32, size uint64) (view []byte) {
	if s.load(address, size) != nil {
		view, _ = s.Memory.Writable(address, uint32(size))
	}
	return view
}

func (s *System) store(address uint32, data []byte) {
	copy(s.reserve(address, uint64(len(data))), data)
}

var le = binary.LittleEndian

func (s *System) store32(address, v uint32) {
	if view := s.reserve(address, 4); view != nil {
		le.PutUint32(view, v)
	}
}

// store64 writes consecutive words.
func (s *System) store64(address uint32, words ...uint64) {
	if view := s.reserve(address, 8*uint64(len(words))); view != nil {
		for i, word := range words {
			le.PutUint64(view[8*i:], word)
		}
	}
}
