package bundle

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/bundlefmt"
)

// partialPrefix starts the name of a bundle that is not yet whole.
const partialPrefix = ".gradebox-partial-"

func isPartial(file string) bool { return strings.HasPrefix(filepath.Base(file), partialPrefix) }

// An output is a bundle's file, written beside its final name.
type output struct {
	name        string
	compression bundlefmt.Compression
	partial     *os.File
}

// newOutput fails at once where the bundle could not be written later.
func newOutput(name string) (*output, error) {
	compression, err := bundlefmt.CompressionFor(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is there, and is not a file; choose another name", name)
	}
	partial, err := os.OpenFile(filepath.Join(filepath.Dir(name), partialPrefix+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w; choose a folder that exists, and that you can write to", name, errors.Unwrap(err))
	}
	return &output{name, compression, partial}, nil
}

// discard removes the file unless it has been published.
func (o *output) discard() {
	o.partial.Close()
	_ = os.Remove(o.partial.Name())
}

// publish writes the members in dir, reads them back, and only then names the file.
// The reading follows the writing closely, as neither keeps every core busy.
func (o *output) publish(ctx context.Context, manifest *bundlefmt.Manifest, signer *bundlefmt.Signer, dir string) (id string, size int64, err error) {
	stored, toCheck := io.Pipe()
	var checking errgroup.Group
	checking.Go(func() (err error) {
		id, err = readBack(stored, manifest, signer != nil)
		_, _ = io.Copy(io.Discard, stored) // so that a fault here never blocks the writer
		return err
	})
	file := &echo{ctx: ctx, file: o.partial, to: toCheck}
	w := bufio.NewWriterSize(file, 64<<10)
	err = bundlefmt.Write(w, o.compression, manifest, signer, os.DirFS(dir))
	if err = cmp.Or(err, w.Flush(), toCheck.Close()); err == nil {
		err = o.partial.Sync()
	}
	if err := cmp.Or(err, checking.Wait(), o.partial.Close(), ctx.Err()); err != nil {
		return "", 0, err
	}
	return id, file.size, os.Rename(o.partial.Name(), o.name)
}

func readBack(stored io.Reader, manifest *bundlefmt.Manifest, signed bool) (id string, err error) {
	read, err := bundlefmt.Read(stored, manifest.Size(), nil)
	if err == nil && signed {
		_, err = bundlefmt.Verify(read.Encoded, read.Signature)
	}
	if err != nil {
		return "", fmt.Errorf("the bundle did not read back as it was written; check the disk, and pack again: %w", err)
	}
	return read.ID, nil
}

// An echo appends to a file, and passes on what the file then holds there.
type echo struct {
	ctx    context.Context
	file   *os.File
	to     io.Writer
	size   int64
	stored []byte
}

func (e *echo) Write(p []byte) (int, error) {
	if err := e.ctx.Err(); err != nil {
		return 0, err
	}
	if n, err := e.file.Write(p); err != nil {
		return n, err
	}
	e.stored = slices.Grow(e.stored[:0], len(p))[:len(p)]
	if _, err := e.file.ReadAt(e.stored, e.size); err != nil {
		return 0, err
	}
	e.size += int64(len(p))
	return e.to.Write(e.stored)
}
