package wasi

import (
	"io"
	"slices"
)

// A descriptor is an open file.
type descriptor struct {
	kind     kind
	node     *node // nil for a stream
	position uint64
}

type kind uint8

const (
	closed kind = iota
	stdin
	stdout
	stderr
	preopened
	opened
)

const (
	maxDescriptors = 256
	maxVectors     = 1024
	vectorSize     = 8
)

// descriptor returns an open file, or nil.
func (s *System) descriptor(fd uint32) *descriptor {
	if fd >= uint32(len(s.descriptors)) || s.descriptors[fd].kind == closed {
		return nil
	}
	return &s.descriptors[fd]
}

// IsStdin reports whether reading fd reads the standard input.
func (s *System) IsStdin(fd uint32) bool {
	d := s.descriptor(fd)
	return d != nil && d.kind == stdin
}

// file returns an open regular file.
func (s *System) file(fd uint32) (*descriptor, errno) {
	switch d := s.descriptor(fd); {
	case d == nil:
		return nil, errBadFile
	case d.node == nil:
		return nil, errNotSeekable
	case d.node.isDir:
		return nil, errIsDirectory
	default:
		return d, success
	}
}

func (s *System) fdIgnore(a args) errno {
	if s.descriptor(a.u32(0)) == nil {
		return errBadFile
	}
	return success
}

func (s *System) fdClose(a args) errno {
	d := s.descriptor(a.u32(0))
	if d == nil {
		return errBadFile
	}
	*d = descriptor{}
	return success
}

func (s *System) fdRenumber(a args) errno {
	from, to := s.descriptor(a.u32(0)), s.descriptor(a.u32(1))
	if from == nil || to == nil {
		return errBadFile
	}
	*from, *to = descriptor{}, *from
	return success
}

// fdFdstatGet reports every right, since the calls themselves refuse what is not allowed.
func (s *System) fdFdstatGet(a args) errno {
	const allRights = 1<<30 - 1
	d := s.descriptor(a.u32(0))
	if d == nil {
		return errBadFile
	}
	s.store64(a.u32(1), d.node.fileType(), allRights, allRights)
	return success
}

func (s *System) fdFilestatGet(a args) errno {
	d := s.descriptor(a.u32(0))
	if d == nil {
		return errBadFile
	}
	s.storeFilestat(a.u32(1), d.node)
	return success
}

func (s *System) fdRead(a args) errno {
	if s.IsStdin(a.u32(0)) {
		n, result := s.scatter(s.Stdin, a.u32(1), a.u32(2), a.u32(3))
		s.Stdin = s.Stdin[n:]
		return result
	}
	d, result := s.file(a.u32(0))
	if result == errNotSeekable {
		return errBadFile
	} else if result != success {
		return result
	}
	n, result := s.scatter(d.node.from(d.position), a.u32(1), a.u32(2), a.u32(3))
	d.position += uint64(n)
	return result
}

func (s *System) fdPread(a args) errno {
	d, result := s.file(a.u32(0))
	if result == success {
		_, result = s.scatter(d.node.from(a[3]), a.u32(1), a.u32(2), a.u32(4))
	}
	return result
}

// scatter copies data into the guest's vectors, and stores how much it copied.
func (s *System) scatter(data []byte, vectors, count, out uint32) (n int, result errno) {
	if count > maxVectors {
		return 0, errInvalid
	}
	for vector := range slices.Chunk(s.load(vectors, uint64(count)*vectorSize), vectorSize) {
		size := min(uint64(le.Uint32(vector[4:])), uint64(len(data)-n))
		n += copy(s.reserve(le.Uint32(vector), size), data[n:])
	}
	s.store32(out, uint32(n))
	return n, success
}

func (s *System) fdWrite(a args) errno {
	d := s.descriptor(a.u32(0))
	if d == nil || d.kind != stdout && d.kind != stderr {
		return errBadFile
	}
	if a.u32(2) > maxVectors {
		return errInvalid
	}
	n := uint32(0)
	for vector := range slices.Chunk(s.load(a.u32(1), uint64(a.u32(2))*vectorSize), vectorSize) {
		size := min(le.Uint32(vector[4:]), 1<<31-1-n) // the count must fit an ssize_t
		data := s.load(le.Uint32(vector), uint64(size))
		if n += size; d.kind == stdout {
			s.printStdout(data)
		} else {
			s.printStderr(data)
		}
	}
	s.store32(a.u32(3), n)
	return success
}

func (s *System) fdSeek(a args) errno {
	d, result := s.file(a.u32(0))
	if result != success {
		return result
	}
	position := int64(a[1])
	switch a.u32(2) {
	case io.SeekStart:
	case io.SeekCurrent:
		position += int64(d.position)
	case io.SeekEnd:
		position += int64(len(d.node.data))
	default:
		return errInvalid
	}
	if position < 0 {
		return errInvalid
	}
	d.position = uint64(position)
	s.store64(a.u32(3), d.position)
	return success
}

func (s *System) fdTell(a args) errno {
	d, result := s.file(a.u32(0))
	if result == success {
		s.store64(a.u32(1), d.position)
	}
	return result
}
