package input

import (
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
)

// A Store hands out Files. It remembers how each one was when first seen, and
// keeps a copy of those that can be read only once, such as standard input.
// The zero Store is ready to use, by several goroutines.
type Store struct {
	mutex  sync.Mutex
	files  map[string]File
	copies []string
}

// File returns the file for a name that Glob gave.
func (s *Store) File(dir, name string, stdin io.Reader) (*File, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	path := Locate(dir, name)
	file, known := s.files[path]
	file.Name, file.written = Printable(name), name
	if name == Stdin {
		file.Name, file.written = "stdin", "stdin"
	}
	if known {
		return &file, nil
	}
	var err error
	if file.path, err = s.rereadable(name, path, stdin); err == nil {
		file.info, err = os.Stat(file.path)
	}
	if err != nil {
		return nil, file.failed(0, err)
	}
	if s.files == nil {
		s.files = map[string]File{}
	}
	s.files[path] = file
	return &file, nil
}

// rereadable returns path if it is an ordinary file, and else that of a copy.
func (s *Store) rereadable(name, path string, stdin io.Reader) (string, error) {
	if name != Stdin {
		if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
			return path, err
		}
		pipe, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer pipe.Close()
		stdin = pipe
	} else if stdin == nil {
		stdin = os.Stdin
	}
	return s.copy(stdin)
}

func (s *Store) copy(from io.Reader) (string, error) {
	file, err := os.CreateTemp("", "gradebox-input-")
	if err != nil {
		return "", err
	}
	s.copies = append(s.copies, file.Name())
	_, err = io.Copy(file, from)
	return file.Name(), errors.Join(err, file.Close())
}

// Seekable opens a file for random access, through a copy if it is compressed.
func (s *Store) Seekable(f *File) (_ *os.File, size int64, err error) {
	stream, err := f.open()
	if err != nil {
		return nil, 0, err
	}
	if stream.decompressor == nil {
		return stream.file, f.info.Size(), nil
	}
	defer stream.Close()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	path, err := s.copy(stream)
	if err != nil {
		return nil, 0, f.failed(0, err)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, f.failed(0, err)
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

// Unchanged is File.Unchanged for every file so far.
func (s *Store) Unchanged() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		if err := new(s.files[path]).Unchanged(); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the copies.
func (s *Store) Close() (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, path := range s.copies {
		err = errors.Join(err, os.Remove(path))
	}
	s.files, s.copies = nil, nil
	return err
}
