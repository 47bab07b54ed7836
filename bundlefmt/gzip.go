package bundlefmt

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"runtime"

	"github.com/klauspost/compress/flate"
)

const (
	gzipChunk = 1 << 20
	gzipLevel = 2 // higher levels save about a tenth, and would be the slowest part of a pack
)

// gzipWriter writes a single gzip member on several cores. Chunks of a fixed
// size are deflated apart and end on byte boundaries, so they can be joined,
// and the result is the same however many were in flight.
type gzipWriter struct {
	w       io.Writer
	filling *deflation
	running []*deflation // oldest first
	crc     uint32
	size    uint32
}

type deflation struct {
	in   []byte
	out  bytes.Buffer
	w    *flate.Writer
	done chan error
}

func newGzipWriter(w io.Writer) (*gzipWriter, error) {
	const noNameNoTime = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
	_, err := io.WriteString(w, noNameNoTime)
	return &gzipWriter{w: w, filling: new(deflation)}, err
}

func (g *gzipWriter) Write(p []byte) (int, error) {
	g.crc, g.size = crc32.Update(g.crc, crc32.IEEETable, p), g.size+uint32(len(p))
	for rest := p; len(rest) > 0; {
		n := min(len(rest), gzipChunk-len(g.filling.in))
		g.filling.in, rest = append(g.filling.in, rest[:n]...), rest[n:]
		if len(g.filling.in) < gzipChunk {
			break
		}
		g.start((*flate.Writer).Flush)
		if len(g.running) <= min(runtime.GOMAXPROCS(0), 8) {
			g.filling = new(deflation)
		} else if err := g.finishOldest(); err != nil {
			return len(p) - len(rest), err
		}
	}
	return len(p), nil
}

func (g *gzipWriter) Close() error {
	g.start((*flate.Writer).Close)
	for len(g.running) > 0 {
		if err := g.finishOldest(); err != nil {
			return err
		}
	}
	return binary.Write(g.w, binary.LittleEndian, [2]uint32{g.crc, g.size})
}

func (g *gzipWriter) start(end func(*flate.Writer) error) {
	d := g.filling
	d.done = make(chan error, 1)
	g.running = append(g.running, d)
	go func() { d.done <- d.run(end) }()
}

// finishOldest writes the oldest chunk out, and takes its buffers for the next.
func (g *gzipWriter) finishOldest() error {
	d := g.running[0]
	err := <-d.done
	d.in = d.in[:0]
	g.filling, g.running = d, g.running[1:]
	if err == nil {
		_, err = d.out.WriteTo(g.w)
	}
	return err
}

func (d *deflation) run(end func(*flate.Writer) error) (err error) {
	if d.w != nil {
		d.w.Reset(&d.out)
	} else if d.w, err = flate.NewWriter(&d.out, gzipLevel); err != nil {
		return err
	}
	if _, err := d.w.Write(d.in); err != nil {
		return err
	}
	return end(d.w)
}
