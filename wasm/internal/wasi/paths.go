package wasi

import "slices"

const (
	maxPath  = 4096
	rootName = "/"
)

func (s *System) fdPrestatGet(a args) errno {
	if d := s.descriptor(a.u32(0)); d == nil || d.kind != preopened {
		return errBadFile
	}
	s.store64(a.u32(1), uint64(len(rootName))<<32)
	return success
}

func (s *System) fdPrestatDirName(a args) errno {
	if d := s.descriptor(a.u32(0)); d == nil || d.kind != preopened {
		return errBadFile
	}
	if int64(a.u32(2)) < int64(len(rootName)) {
		return errNameTooLong
	}
	s.store(a.u32(1), []byte(rootName))
	return success
}

func (s *System) directory(fd uint32) (*node, errno) {
	d := s.descriptor(fd)
	if d == nil {
		return nil, errBadFile
	}
	if d.node == nil || !d.node.isDir {
		return nil, errNotDirectory
	}
	return d.node, success
}

func (s *System) lookUp(fd, path, length uint32) (*node, errno) {
	dir, result := s.directory(fd)
	if result != success {
		return nil, result
	}
	if length > maxPath {
		return nil, errNameTooLong
	}
	name := s.load(path, uint64(length))
	if len(name) == 0 {
		return nil, errNoEntry
	}
	return dir.walk(string(name))
}

func (s *System) pathOpen(a args) errno {
	const create, mustBeDirectory, truncate, rightToWrite = 1, 2, 8, 1 << 6
	flags, rights := a.u32(4), a[5]
	n, result := s.lookUp(a.u32(0), a.u32(2), a.u32(3))
	switch {
	case result == errNoEntry && flags&create != 0:
		return errReadOnly
	case result != success:
		return result
	case flags&mustBeDirectory != 0 && !n.isDir:
		return errNotDirectory
	case flags&(create|truncate) != 0, rights&rightToWrite != 0 && !n.isDir:
		return errReadOnly
	}
	fd := slices.Index(s.descriptors, descriptor{})
	if fd < 0 {
		if fd = len(s.descriptors); fd == maxDescriptors {
			return errTooManyFiles
		}
		s.descriptors = append(s.descriptors, descriptor{})
	}
	s.descriptors[fd] = descriptor{kind: opened, node: n}
	s.store32(a.u32(8), uint32(fd))
	return success
}

func (s *System) pathFilestatGet(a args) errno {
	n, result := s.lookUp(a.u32(0), a.u32(2), a.u32(3))
	if result == success {
		s.storeFilestat(a.u32(4), n)
	}
	return result
}

func (s *System) storeFilestat(address uint32, n *node) {
	const device, links = 1, 1
	var inode, size uint64
	if n != nil {
		inode, size = n.inode, uint64(len(n.data))
	}
	s.store64(address, device, inode, n.fileType(), links, size, bootTime, bootTime, bootTime)
}

// pathReadlink finds no links.
func (s *System) pathReadlink(a args) errno {
	if _, result := s.lookUp(a.u32(0), a.u32(1), a.u32(2)); result != success {
		return result
	}
	return errInvalid
}

// fdReaddir lists by name. It fills the buffer, cutting the last entry short, to say that there is more.
func (s *System) fdReaddir(a args) errno {
	dir, result := s.directory(a.u32(0))
	if result != success {
		return result
	}
	if _, ok := s.Memory.Read(a.u32(1), a.u32(2)); !ok { // before any work, since a fault is not charged by length
		return errFault
	}
	var entries []byte
	size := uint64(a.u32(2))
	for i := a[3]; i < uint64(len(dir.children)) && uint64(len(entries)) < size; i++ {
		child := dir.children[i]
		entries = le.AppendUint64(entries, i+1)
		entries = le.AppendUint64(entries, child.inode)
		entries = le.AppendUint64(entries, child.fileType()<<32|uint64(len(child.name)))
		entries = append(entries, child.name...)
	}
	entries = entries[:min(size, uint64(len(entries)))]
	s.store(a.u32(1), entries)
	s.store32(a.u32(4), uint32(len(entries)))
	return success
}
