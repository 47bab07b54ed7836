package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"

	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// readEval reads an Inspect archive, which has a member for each sample. The
// workers decompress the members too.
func (s *scan) readEval(q *queue, p *plan) error {
	file, size, err := s.reader.store.Seekable(p.File)
	if err != nil {
		return err
	}
	defer file.Close()
	defer q.drain() // the workers read the file too
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return p.Errorf(0, "this is not a complete Inspect log (%w); copy or write the file again", err)
	}
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())

	latest := map[string]*zip.File{} // Inspect rewrites a member by appending another of the same name
	for _, member := range archive.File {
		latest[member.Name] = member
	}
	header := latest["header.json"]
	if header == nil { // the run has not ended
		header = latest["_journal/start.json"]
	}
	if header == nil {
		return p.Errorf(0, "this archive has no header.json, so it is not an Inspect log; unpack it and name the files inside")
	}
	if _, err := pickMember(header, nil, new(fieldpath.Picker), p.set(fieldpath.Document), p.constants); err != nil {
		return p.Errorf(0, "%w", err)
	}
	p.decode = decodeMembers(p.set(fieldpath.Record))
	samples := slices.DeleteFunc(archive.File, func(member *zip.File) bool {
		return latest[member.Name] != member || !strings.HasPrefix(member.Name, "samples/") || !strings.HasSuffix(member.Name, ".json")
	})
	for start, end := 0, 0; start < len(samples); start = end {
		size := 0
		for ; end < len(samples) && size < input.BlockSize; end++ {
			size += int(min(samples[end].UncompressedSize64, input.MaxRecord)) + p.constantBytes()
		}
		c, err := q.take(p, start+1)
		if err != nil {
			return err
		}
		c.members = samples[start:end]
		if err := q.send(c, size); err != nil {
			return err
		}
	}
	return nil
}

func decodeMembers(set *fieldpath.Set) func(*worker, *chunk) error {
	return func(w *worker, c *chunk) (err error) {
		for i, member := range c.members {
			if c.text, err = pickMember(member, c.text, &w.picker, set, w.cells); err != nil {
				return c.plan.Errorf(c.line+i, "%w", err)
			}
			if err := w.record(c, c.line+i); err != nil {
				return err
			}
		}
		return nil
	}
}

// pickMember reads a member into buffer, which it returns, and picks from it.
func pickMember(member *zip.File, buffer []byte, picker *fieldpath.Picker, set *fieldpath.Set, cells []fieldpath.Cell) ([]byte, error) {
	if member.UncompressedSize64 > input.MaxRecord {
		return buffer, fmt.Errorf("%q is longer than the limit of %d MiB; write the log again without that sample", member.Name, input.MaxRecord>>20)
	}
	text := bytes.NewBuffer(buffer[:0])
	reader, err := member.Open()
	if err == nil {
		defer reader.Close()
		_, err = io.Copy(text, reader) // zip stops at the declared size
	}
	if err == nil && !utf8.Valid(text.Bytes()) {
		err = errors.New("the text is not UTF-8")
	}
	if err == nil {
		err = picker.Pick(set, text.Bytes(), cells)
	}
	if err != nil {
		return buffer, fmt.Errorf("in %q: %w", member.Name, err)
	}
	return text.Bytes(), nil
}
