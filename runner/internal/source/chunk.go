package source

import (
	"github.com/klauspost/compress/zip"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// A chunk is a few whole records on their way from a file to the caller.
// Chunks are reused, so that reading allocates nothing once it is under way.
type chunk struct {
	plan *plan

	// The records, as the file's format cut them out.
	line    int // the first
	text    []byte
	spans   []span      // the parts of text, unless it is lines or rows
	members []*zip.File // or the members of an archive

	// What a worker made of them.
	Batch
	arena []byte // behind Values
	seen  []bool // for each field
	read  int    // records, before `where`
	arms  []arm
	err   error

	weight int64 // in the queue's budget
	done   bool
}

// A span is a record or a cell that starts where the one before it ends.
type span struct {
	line      int
	key, end  int        // a keyed record's key comes first, and ends at key
	valueKind canon.Kind // of a cell
}

// A filler gathers records into chunks one by one.
type filler struct {
	queue *queue
	plan  *plan
	chunk *chunk
}

// maxSpans keeps a chunk of tiny records as small as any other.
const maxSpans = 8192

// next returns the chunk that the next record goes in.
func (f *filler) next(line int) (_ *chunk, err error) {
	if f.chunk != nil && (f.size() >= input.BlockSize || len(f.chunk.spans) >= maxSpans) {
		err = f.flush(nil)
	}
	if f.chunk == nil && err == nil {
		f.chunk, err = f.queue.take(f.plan, line)
	}
	return f.chunk, err
}

func (f *filler) size() int { return len(f.chunk.text) + len(f.chunk.spans)*f.plan.constantBytes() }

// flush sends the last chunk, even if reading ended in readErr: a fault in one
// of its records comes earlier in the file, and is often the cause.
func (f *filler) flush(readErr error) error {
	if c := f.chunk; c != nil {
		size := f.size()
		f.chunk = nil
		if err := f.queue.send(c, size); err != nil {
			return err
		}
	}
	return readErr
}
