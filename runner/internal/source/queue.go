package source

import (
	"context"
	"iter"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// A queue lets workers take turns to read a chunk, and passes on the finished chunks in order.
// Reading and passing on have no goroutines of their own, so that a chunk mostly stays with
// one core: where cores share no cache, moving it costs as much as parsing it.
type queue struct {
	ctx    context.Context
	cancel context.CancelFunc
	free   chan *chunk
	budget *semaphore.Weighted

	reading sync.Mutex // guards the reader, which runs as a coroutine
	next    func() (*chunk, bool)
	yield   func(*chunk) bool

	order   sync.Mutex // guards the rest, and each chunk's done
	sent    []*chunk   // and not yet passed on
	passing bool       // a worker is at it
	err     error
}

// inFlight bounds the bytes in a queue, so that huge records pass one at a time.
const inFlight = input.MaxRecord / 2

// newQueue takes a reader, which gets chunks with take and gives them back with send.
func newQueue(ctx context.Context, jobs, fields int, reader func(*queue)) *queue {
	q := &queue{free: make(chan *chunk, 2*jobs+2), budget: semaphore.NewWeighted(inFlight)}
	q.ctx, q.cancel = context.WithCancel(ctx)
	for range cap(q.free) {
		q.free <- &chunk{seen: make([]bool, fields)}
	}
	q.next, _ = iter.Pull(func(yield func(*chunk) bool) {
		q.yield = yield
		reader(q)
	})
	return q
}

// read returns the next chunk, or nil.
func (q *queue) read() *chunk {
	q.reading.Lock()
	defer q.reading.Unlock()
	c, _ := q.next()
	return c
}

// finish calls pass with each finished chunk whose turn has come, unless another worker is
// doing so. An error stops the reader.
func (q *queue) finish(c *chunk, pass func(*chunk) error) {
	q.order.Lock()
	defer q.order.Unlock()
	for c.done = true; !q.passing && len(q.sent) > 0 && q.sent[0].done; q.passing = false {
		c, q.sent, q.passing = q.sent[0], q.sent[1:], true
		q.order.Unlock()
		if q.err == nil {
			if q.err = pass(c); q.err != nil {
				q.cancel()
			}
		}
		q.recycle(c)
		q.order.Lock()
	}
}

// close returns the first error of pass, once the workers are done.
func (q *queue) close() error {
	q.cancel()
	return q.err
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

// send hands a worker a chunk whose records take up size bytes.
func (q *queue) send(c *chunk, size int) error {
	c.weight = min(int64(size)+1, inFlight)
	if err := q.budget.Acquire(q.ctx, c.weight); err != nil {
		return err
	}
	q.order.Lock()
	q.sent = append(q.sent, c)
	q.order.Unlock()
	q.yield(c) // the workers read to the end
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
		text: c.text[:0], spans: c.spans[:0], arena: c.arena[:0], seen: c.seen,
		Batch: Batch{Lines: c.Lines[:0], Values: c.Values[:0], Sums: c.Sums[:0]},
	}
	q.free <- c
}
