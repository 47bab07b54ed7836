package bundlefmt

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Compression is one of a bundle's two forms.
type Compression int

// The forms: .tar.zst and .tgz.
const (
	Zstd Compression = iota
	Gzip
)

// maxWindow is the most history that a zstd frame may ask its reader to keep.
const maxWindow = 32 << 20

// CompressionFor chooses the form by a file's name.
func CompressionFor(filename string) (Compression, error) {
	switch lower := strings.ToLower(filename); {
	case strings.HasSuffix(lower, ".tar.zst"):
		return Zstd, nil
	case strings.HasSuffix(lower, ".tgz"), strings.HasSuffix(lower, ".tar.gz"):
		return Gzip, nil
	}
	return 0, fmt.Errorf("%s: a bundle's name must end in .tar.zst or .tgz", filename)
}

// compress returns a writer whose output does not depend on the number of cores.
func (c Compression) compress(w io.Writer) (io.WriteCloser, error) {
	if c == Gzip {
		return newGzipWriter(w)
	}
	return zstd.NewWriter(w, zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(8<<20))
}

// decompress reads one gzip member or one zstd frame, and not a byte more.
func decompress(r *bufio.Reader) (io.ReadCloser, error) {
	start, err := r.Peek(zstd.HeaderMaxSize)
	if err != nil && err != io.EOF {
		return nil, err
	}
	switch {
	case bytes.HasPrefix(start, []byte{0x1f, 0x8b}):
		member, err := gzip.NewReader(r)
		if err != nil {
			return nil, err
		}
		member.Multistream(false)
		return member, nil
	case bytes.HasPrefix(start, []byte{0x28, 0xb5, 0x2f, 0xfd}):
		return decompressFrame(r, start)
	}
	return nil, errors.New("it is not a bundle: it starts with neither a zstd frame nor a gzip member")
}

func decompressFrame(r *bufio.Reader, start []byte) (io.ReadCloser, error) {
	var h zstd.Header
	if err := h.Decode(start); err != nil {
		return nil, err
	}
	window := h.WindowSize
	if h.SingleSegment {
		window = h.FrameContentSize
	}
	if window > maxWindow {
		return nil, fmt.Errorf("its zstd window is %d bytes, and the limit is %d", window, maxWindow)
	}
	// One goroutine: the decoder is then done with r whenever Read returns.
	decoder, err := zstd.NewReader(&frameReader{r: r, left: h.HeaderSize, checksum: h.HasCheckSum},
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// frameReader ends where a zstd frame does, which it finds by following the
// block headers. The decoder would go on to further frames without a word.
type frameReader struct {
	r        *bufio.Reader
	left     int // bytes before the next block header
	last     bool
	checksum bool
}

func (f *frameReader) Read(p []byte) (int, error) {
	if f.left == 0 {
		if f.last {
			return 0, io.EOF
		}
		if err := f.nextBlock(); err != nil {
			return 0, noEOF(err)
		}
	}
	n, err := f.r.Read(p[:min(len(p), f.left)])
	f.left -= n
	return n, noEOF(err)
}

// nextBlock reads a block header as RFC 8878, section 3.1.1.2, lays it out.
func (f *frameReader) nextBlock() error {
	const headerSize, checksumSize, runLength = 3, 4, 1
	b, err := f.r.Peek(headerSize)
	if err != nil {
		return err
	}
	bits := int(b[0]) | int(b[1])<<8 | int(b[2])<<16
	f.last, f.left = bits&1 == 1, headerSize+bits>>3
	if bits>>1&3 == runLength {
		f.left = headerSize + 1
	}
	if f.last && f.checksum {
		f.left += checksumSize
	}
	return nil
}

func noEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
