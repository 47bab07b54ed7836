package work

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/gradebox/gradebox/reports"
)

const format = 1

// A Header says what a file's rows were graded against.
type Header struct {
	Format      int    `json:"gradebox_work"`
	Fingerprint string `json:"fingerprint"`
	Arm         string `json:"arm"`
	Digest      string `json:"digest"`
	Shards      int    `json:"shards,omitzero"`
}

// Write replaces a file with the finished rows of an arm's columns, in order, so
// that the same rows give the same bytes.
func Write(path string, header Header, columns []*reports.Column) error {
	header.Format = format
	line, err := json.Marshal(header)
	if err != nil {
		return err
	}
	file, err := os.Create(path + ".partial")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	w := bufio.NewWriter(file) // Flush reports any error
	_, _ = w.Write(append(line, '\n'))
	var frame Frame
	var row reports.Row
	for grader, column := range columns {
		frame.Reset(grader)
		for slot := range column.Len() {
			if column.Status(slot) != reports.Pending {
				column.Get(slot, &row)
				frame.Add(slot, &row)
			}
			if len(frame.bytes) > 64<<10 || slot == column.Len()-1 {
				_, _ = w.Write(frame.sealed())
				frame.Reset(grader)
			}
		}
	}
	if err := errors.Join(w.Flush(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Append adds a frame to a file that Write made.
func Append(path string, frame *Frame) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(frame.sealed())
	return errors.Join(err, file.Close())
}

// A Reader reads one file.
type Reader struct {
	Header
	io.Closer
	rest *bufio.Reader
}

// Open reads a file's header.
func Open(path string) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Reader{Closer: file, rest: bufio.NewReaderSize(file, 64<<10)}
	if line, err := r.rest.ReadSlice('\n'); err != nil || json.Unmarshal(line, &r.Header) != nil || r.Format != format {
		_ = file.Close()
		return nil, fmt.Errorf("%s is damaged, or from another version of gradebox; run that shard again", path)
	}
	return r, nil
}

// Frames yields the sound frames, each valid until the next.
func (r *Reader) Frames() iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		var frame Frame
		var buffer bytes.Buffer // grows only with bytes that are really there
		for {
			buffer.Reset()
			if _, err := io.CopyN(&buffer, r.rest, headerSize); err != nil {
				return
			}
			size, sum := binary.LittleEndian.Uint32(buffer.Bytes()), binary.LittleEndian.Uint32(buffer.Bytes()[4:])
			_, err := io.CopyN(&buffer, r.rest, int64(size))
			frame.bytes = buffer.Bytes()
			if err != nil || size == 0 || crc32.Checksum(frame.bytes[headerSize:], castagnoli) != sum || !yield(&frame) {
				return
			}
		}
	}
}
