// Package input finds the files of a source and turns them into UTF-8 text,
// whatever their compression.
package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A File is an input that can be read any number of times.
type File struct {
	Name    string // as the user wrote it, but safe to print
	written string
	path    string      // where its bytes are
	info    fs.FileInfo // when it was first seen
}

// Stem returns the file's name without its folder and extensions, and the
// extension that tells its format, in lower case: a.JSONL.gz gives a and .jsonl.
func (f *File) Stem() (stem, extension string) {
	name := filepath.Base(f.written)
	if last := filepath.Ext(name); slices.Contains([]string{".gz", ".zst", ".zstd", ".bz2"}, strings.ToLower(last)) {
		name = strings.TrimSuffix(name, last)
	}
	extension = filepath.Ext(name)
	return strings.TrimSuffix(name, extension), strings.ToLower(extension)
}

// Size returns the file's length as it is stored.
func (f *File) Size() int64 { return f.info.Size() }

// Unchanged returns an error if the file is not as it was when first seen.
func (f *File) Unchanged() error {
	now, err := os.Stat(f.path)
	if err != nil || !os.SameFile(f.info, now) || now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime()) {
		return f.Errorf(0, "the file changed while it was being read; run again when it is complete")
	}
	return nil
}

// A stream is a file's bytes, decompressed.
type stream struct {
	*bufio.Reader
	file         *os.File
	decompressor io.ReadCloser // nil if the file is not compressed
}

func (f *File) open() (*stream, error) {
	file, err := os.Open(f.path)
	if err != nil {
		return nil, f.failed(0, err)
	}
	s := &stream{Reader: bufio.NewReader(file), file: file}
	switch magic, _ := s.Peek(10); { // a failure comes again with the first Read
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		s.decompressor, err = gzip.NewReader(bufio.NewReaderSize(s.Reader, 64<<10))
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")), len(magic) > 3 && string(magic[1:4]) == "\x2a\x4d\x18":
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(s.Reader, zstd.WithDecoderLowmem(false)); err == nil {
			s.decompressor = decoder.IOReadCloser()
		}
	case bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasSuffix(magic, []byte("1AY&SY")):
		s.decompressor = io.NopCloser(bzip2.NewReader(s.Reader))
	}
	if err != nil {
		file.Close()
		return nil, f.failed(0, err)
	}
	if s.decompressor != nil {
		s.Reader = bufio.NewReader(s.decompressor)
	}
	return s, nil
}

func (s *stream) Close() error {
	if s.decompressor != nil {
		s.decompressor.Close()
	}
	return s.file.Close()
}

// Head returns up to n of the file's first bytes, decompressed.
func (f *File) Head(n int) ([]byte, error) {
	s, err := f.open()
	if err != nil {
		return nil, err
	}
	defer s.Close()
	head, err := s.Peek(n)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, f.failed(0, err)
	}
	return head, nil
}

// Text opens the file as text. The caller closes the Window.
func (f *File) Text() (*Window, error) {
	s, err := f.open()
	if err != nil {
		return nil, err
	}
	text := transform.NewReader(bufio.NewReaderSize(s, int(min(f.Size(), 64<<10))), unicode.BOMOverride(transform.Nop))
	return &Window{File: f, Line: 1, text: text, closer: s}, nil
}
