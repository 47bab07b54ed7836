// Package cache keeps folders of files that are costly to make, and vouches that they are undamaged.
package cache

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	sumsFile   = "sums"
	maxEntries = 48
)

// An Entry is a folder in a cache. It need not exist.
type Entry struct {
	Dir      string
	readOnly bool
}

// Open returns the entry for a key, making the cache's own folder unless readOnly.
// It refuses a folder that another user could write to, since entries hold native code.
func Open(dir string, key [32]byte, readOnly bool) (Entry, error) {
	if !readOnly {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return Entry{}, err
		}
	}
	info, err := os.Stat(dir)
	if err != nil {
		return Entry{}, err
	}
	if !private(info) {
		return Entry{}, fmt.Errorf("%s is not private to this user", dir)
	}
	return Entry{filepath.Join(dir, hex.EncodeToString(key[:])), readOnly}, nil
}

// Use calls use if the entry is whole. It fails if the entry's files were swapped meanwhile.
func (e Entry) Use(use func() error) error {
	want, err := os.ReadFile(filepath.Join(e.Dir, sumsFile))
	if err != nil {
		return err
	}
	files, err := list(e.Dir)
	if err != nil {
		return err
	}
	if got, err := e.sums(e.Dir, files); err != nil || !bytes.Equal(got, want) {
		return errors.Join(errors.New("the entry is damaged"), err)
	}
	if err := use(); err != nil {
		return err
	}
	after, err := list(e.Dir)
	if err != nil || !slices.EqualFunc(files, after, file.same) {
		return errors.Join(errors.New("the entry changed while in use"), err)
	}
	if !e.readOnly {
		_ = os.Chtimes(e.Dir, time.Time{}, time.Now()) // only evict cares
	}
	return nil
}

// Build has fill write into an empty folder, which then replaces the entry.
func (e Entry) Build(fill func(dir string) error) error {
	parent := filepath.Dir(e.Dir)
	draft, err := os.MkdirTemp(parent, filepath.Base(e.Dir)+".")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := fill(draft); err != nil {
		return err
	}
	files, err := list(draft)
	if err != nil {
		return err
	}
	sums, err := e.sums(draft, files)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(draft, sumsFile), sums, 0o600); err != nil {
		return err
	}
	if err := os.RemoveAll(e.Dir); err != nil {
		return err
	}
	defer evict(parent)
	return os.Rename(draft, e.Dir)
}

type file struct {
	path string // within the entry
	info fs.FileInfo
}

func (f file) same(other file) bool {
	return f.path == other.path && f.info.Size() == other.info.Size() && f.info.ModTime().Equal(other.info.ModTime())
}

func list(dir string) (files []file, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == sumsFile {
			return err
		}
		if !entry.Type().IsRegular() {
			return fmt.Errorf("%s is not a regular file", path)
		}
		info, err := entry.Info()
		files = append(files, file{path, info})
		return err
	})
	return files, err
}

// sums describes the entry's name and every file. A CRC is enough: it is there for accidents, as permissions are for attacks.
func (e Entry) sums(dir string, files []file) ([]byte, error) {
	sums := fmt.Appendln(nil, filepath.Base(e.Dir))
	for _, f := range files {
		content, err := os.Open(filepath.Join(dir, f.path))
		if err != nil {
			return nil, err
		}
		crc := crc32.NewIEEE()
		size, err := io.Copy(crc, content)
		if err := errors.Join(err, content.Close()); err != nil {
			return nil, err
		}
		sums = fmt.Appendf(sums, "%08x %d %s\n", crc.Sum32(), size, f.path)
	}
	return sums, nil
}

// evict removes all but the entries, and abandoned drafts, that were used last.
func evict(dir string) {
	ours := regexp.MustCompile(`^[0-9a-f]{64}(\.\d+)?$`)
	var found []fs.FileInfo
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && ours.MatchString(entry.Name()) {
			found = append(found, info)
		}
	}
	slices.SortFunc(found, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range found[min(len(found), maxEntries):] {
		_ = os.RemoveAll(filepath.Join(dir, info.Name()))
	}
}
