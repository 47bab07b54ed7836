package bundle

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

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
func (o *output) publish(ctx context.Context, manifest *bundlefmt.Manifest, signer *bundlefmt.Signer, dir string) (id string, size int64, err error) {
	w := bufio.NewWriterSize(interruptible{ctx, o.partial}, 64<<10)
	if err := bundlefmt.Write(w, o.compression, manifest, signer, os.DirFS(dir)); err != nil {
		return "", 0, err
	}
	if err := w.Flush(); err != nil {
		return "", 0, err
	}
	if size, err = o.partial.Seek(0, io.SeekCurrent); err != nil {
		return "", 0, err
	}
	if err := o.partial.Sync(); err != nil {
		return "", 0, err
	}
	if id, err = o.readBack(ctx, manifest, signer != nil); err != nil {
		return "", 0, fmt.Errorf("the bundle did not read back as it was written; check the disk, and pack again: %w", err)
	}
	if err := errors.Join(o.partial.Close(), ctx.Err()); err != nil {
		return "", 0, err
	}
	return id, size, os.Rename(o.partial.Name(), o.name)
}

func (o *output) readBack(ctx context.Context, manifest *bundlefmt.Manifest, signed bool) (id string, err error) {
	if _, err := o.partial.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	read, err := bundlefmt.Read(interruptible{ctx, o.partial}, manifest.Size(), nil)
	if err == nil && signed {
		_, err = bundlefmt.Verify(read.Encoded, read.Signature)
	}
	return read.ID, err
}
