package input

import (
	"bytes"
	"cmp"
	"errors"
	"io"
)

// BlockSize is how much text is read, and handed to a core, at a time. It is
// small enough to stay in that core's cache.
const BlockSize = 256 << 10

// blockLines is about how many lines a block of short ones holds.
const blockLines = 1024

// A Window slides over a file's text, and knows the line on which it starts.
type Window struct {
	*File
	Line int

	text   io.Reader
	closer io.Closer
	buffer []byte
	start  int
	ended  bool
}

// Bytes returns the text in view. It is valid until the next Grow.
func (w *Window) Bytes() []byte { return w.buffer[w.start:] }

// Ended reports whether the view reaches the end of the file.
func (w *Window) Ended() bool { return w.ended }

// Skip moves the start of the view on by n bytes.
func (w *Window) Skip(n int) {
	w.Line += CountLines(w.buffer[w.start : w.start+n])
	w.start += n
}

// Grow brings more text into view, unless the file has ended. The view at least
// doubles until it passes MaxRecord, so searching it afresh takes linear time.
func (w *Window) Grow() error {
	if w.ended {
		return nil
	}
	view := w.Bytes()
	size := max(min(4*cap(w.buffer), BlockSize), 4<<10, 2*len(view))
	if size >= MaxRecord {
		size = max(len(view), MaxRecord) + BlockSize
	}
	if size > cap(w.buffer) {
		w.buffer = make([]byte, size)
	}
	w.buffer, w.start = append(w.buffer[:0], view...), 0
	for len(w.buffer) < size && !w.ended {
		n, err := w.text.Read(w.buffer[len(w.buffer):size])
		w.buffer = w.buffer[:len(w.buffer)+n]
		w.ended = errors.Is(err, io.EOF)
		if err != nil && !w.ended {
			return w.failed(w.Line+CountLines(w.buffer), err)
		}
	}
	return nil
}

// Blocks calls use with each stretch of whole records and its first line. Given
// the text in view, whole returns the length of the records that end in it.
func (w *Window) Blocks(whole func(text []byte) int, advice string, use func(line int, block []byte) error) error {
	for {
		for left := whole(w.Bytes()); left > 0; {
			n := left
			// A record costs memory however short it is, so a block of tiny ones is cut down.
			sample := w.Bytes()[:min(n, BlockSize)]
			if lines := CountLines(sample); lines > 2*blockLines {
				n = cmp.Or(whole(sample[:len(sample)/lines*blockLines]), n)
			}
			if err := use(w.Line, w.Bytes()[:n]); err != nil {
				return err
			}
			w.Skip(n)
			left -= n
		}
		if w.ended {
			return use(w.Line, w.Bytes())
		}
		if len(w.Bytes()) > MaxRecord+len("\r") {
			return w.TooLong(w.Line, advice)
		}
		if err := w.Grow(); err != nil {
			return err
		}
	}
}

// Close closes the file.
func (w *Window) Close() error { return w.closer.Close() }

// WholeLines returns the length of the lines that end in text.
func WholeLines(text []byte) int { return bytes.LastIndexByte(text, '\n') + 1 }
