package bundle

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gradebox/gradebox/bundlefmt"
)

// A stage collects members and hashes them as they are written. Without a
// folder it keeps only the hashes. It is safe for concurrent use.
type stage struct {
	ctx     context.Context
	dir     string
	mutex   sync.Mutex
	members map[string]bundlefmt.Member
}

func newStage(ctx context.Context, dir string) *stage {
	return &stage{ctx: ctx, dir: dir, members: map[string]bundlefmt.Member{}}
}

func (s *stage) list() []bundlefmt.Member {
	return slices.SortedFunc(maps.Values(s.members), func(a, b bundlefmt.Member) int { return strings.Compare(a.Path, b.Path) })
}

// write adds one member.
func (s *stage) write(path string, content func(io.Writer) error) error {
	w, err := s.create(path)
	if err != nil {
		return err
	}
	if err := content(w); err != nil {
		_ = w.close(path)
		return err
	}
	return w.close(path)
}

func (s *stage) writeBytes(path string, content []byte) error {
	return s.write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func (s *stage) copyFile(path, file string) error {
	content, err := os.Open(file)
	if err != nil {
		return err
	}
	defer content.Close()
	return s.write(path, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}

type memberWriter struct {
	stage  *stage
	file   *os.File // nil if the stage has no folder
	hash   hash.Hash
	length int64
}

func (s *stage) create(path string) (w *memberWriter, err error) {
	if err := bundlefmt.CheckPath(path); err != nil {
		return nil, fmt.Errorf("%q cannot go in a bundle: %w; rename it", path, err)
	}
	w = &memberWriter{stage: s, hash: sha256.New()}
	if s.dir != "" {
		w.file, err = createNew(s.dir, path)
	}
	if errors.Is(err, os.ErrExist) {
		return nil, fmt.Errorf("two files would be packed as %s; rename one", path)
	} else if err != nil {
		return nil, err
	}
	return w, nil
}

func (w *memberWriter) Write(p []byte) (int, error) {
	if err := w.stage.ctx.Err(); err != nil {
		return 0, err
	}
	w.hash.Write(p)
	w.length += int64(len(p))
	if w.file == nil {
		return len(p), nil
	}
	return w.file.Write(p)
}

// close lists the member under path, which may differ from the one it was created with.
func (w *memberWriter) close(path string) (err error) {
	s := w.stage
	if w.file != nil {
		if err = w.file.Close(); err == nil && w.file.Name() != inside(s.dir, path) {
			err = os.Rename(w.file.Name(), inside(s.dir, path))
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.members[path] = bundlefmt.Member{Path: path, Length: w.length, SHA256: hex.EncodeToString(w.hash.Sum(nil))}
	return err
}

// inside returns where a member is in a bundle's folder.
func inside(dir, path string) string { return filepath.Join(dir, filepath.FromSlash(path)) }

// createNew makes a member's file, and never overwrites one.
func createNew(dir, path string) (*os.File, error) {
	name := inside(dir, path)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// interruptible makes a long copy end with its context.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (i interruptible) Read(p []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.Reader.Read(p)
}
