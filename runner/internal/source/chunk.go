package source

import (
	"context"

	"github.com/klauspost/compress/zip"
	"golang.org/x/sync/semaphore"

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
	done   chan struct{}
}

// A span is a record or a cell that starts where the one before it ends.
type span struct {
	line      int
	key, end  int        // a keyed record's key comes first, and ends at key
	valueKind canon.Kind // of a cell
}

// A queue carries chunks from the reader to the workers and, in order, to the caller.
type queue struct {
	ctx                 context.Context
	free, work, ordered chan *chunk
	budget              *semaphore.Weighted
}

// inFlight bounds the bytes in a queue, so that huge records pass one at a time.
const inFlight = input.MaxRecord / 2

func newQueue(ctx context.Context, jobs, fields int) *queue {
	size := 2*jobs + 2
	q := &queue{ctx, make(chan *chunk, size), make(chan *chunk, size), make(chan *chunk, size), semaphore.NewWeighted(inFlight)}
	for range size {
		q.free <- &chunk{seen: make([]bool, fields), done: make(chan struct{}, 1)}
	}
	return q
}

// take returns an empty chunk for records that start on the given line.
func (q *queue) take(p *plan, line int) (*chunk, error) {
	select {
	case c := <-q.free:
		c.plan, c.File, c.line = p, p.Name, line
		return c, nil
	case <-q.ctx.Done():
		return nil, q.ctx.Err()
	}
}

// send passes on a chunk whose records take up size bytes.
func (q *queue) send(c *chunk, size int) error {
	c.weight = min(int64(size)+1, inFlight)
	if err := q.budget.Acquire(q.ctx, c.weight); err != nil {
		return err
	}
	q.ordered <- c
	q.work <- c
	return nil
}

// sendBlocks returns a function that sends a copy of each block of lines or rows.
func (q *queue) sendBlocks(p *plan) func(line int, block []byte) error {
	return func(line int, block []byte) error {
		c, err := q.take(p, line)
		if err != nil {
			return err
		}
		c.text = append(c.text, block...)
		return q.send(c, len(block))
	}
}

// drain waits until the chunks sent so far are done with, or the scan has stopped.
func (q *queue) drain() {
	if q.budget.Acquire(q.ctx, inFlight) == nil {
		q.budget.Release(inFlight)
	}
}

func (q *queue) recycle(c *chunk) {
	q.budget.Release(c.weight)
	if max(cap(c.text), cap(c.arena)) > 16*input.BlockSize {
		c.text, c.arena, c.Values = nil, nil, nil
	}
	clear(c.seen)
	*c = chunk{
		text: c.text[:0], spans: c.spans[:0], arena: c.arena[:0], seen: c.seen, done: c.done,
		Batch: Batch{Lines: c.Lines[:0], Values: c.Values[:0], Sums: c.Sums[:0]},
	}
	q.free <- c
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
