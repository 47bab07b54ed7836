package bundlefmt

import "io"

const (
	chunkSize   = 256 << 10
	chunksAhead = 4
)

// ahead reads a stream on a goroutine of its own, so that one core can
// decompress while another hashes.
type ahead struct {
	full   chan []byte
	empty  chan []byte
	err    error // why the stream ended; set before full is closed
	chunk  []byte
	unread []byte
}

func readAhead(r io.Reader) *ahead {
	a := &ahead{full: make(chan []byte, chunksAhead), empty: make(chan []byte, chunksAhead)}
	for range chunksAhead {
		a.empty <- nil
	}
	go func() {
		defer close(a.full)
		for chunk := range a.empty {
			if chunk == nil {
				chunk = make([]byte, chunkSize)
			}
			// Not io.ReadFull, whose errors would confuse a clean end with a cut stream.
			n := 0
			for n < chunkSize && a.err == nil {
				var more int
				more, a.err = r.Read(chunk[n:chunkSize])
				n += more
			}
			a.full <- chunk[:n]
			if a.err != nil {
				return
			}
		}
	}()
	return a
}

// next returns from 1 to most bytes, which are valid until the next call.
func (a *ahead) next(most int64) ([]byte, error) {
	for len(a.unread) == 0 {
		if a.chunk != nil {
			a.empty <- a.chunk
		}
		if a.chunk = <-a.full; a.chunk == nil {
			return nil, a.err
		}
		a.unread = a.chunk
	}
	n := min(most, int64(len(a.unread)))
	next := a.unread[:n]
	a.unread = a.unread[n:]
	return next, nil
}

func (a *ahead) Read(p []byte) (int, error) {
	next, err := a.next(int64(len(p)))
	return copy(p, next), err
}

// copyTo writes exactly n bytes to w. Only an error of w is not an [*Error].
func (a *ahead) copyTo(w io.Writer, n int64) error {
	for n > 0 {
		next, err := a.next(n)
		if err != nil {
			return damaged(err)
		}
		if _, err := w.Write(next); err != nil {
			return err
		}
		n -= int64(len(next))
	}
	return nil
}

// stop returns once the goroutine has let go of the stream.
func (a *ahead) stop() {
	close(a.empty)
	for range a.full {
	}
}
