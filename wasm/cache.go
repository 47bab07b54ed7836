package wasm

import (
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"

	"github.com/tetratelabs/wazero"

	"github.com/gradebox/gradebox/wasm/internal/cache"
)

// A Cache keeps compiled modules in a folder. The zero Cache keeps nothing.
// Damage to it costs time, never a result.
type Cache struct {
	Dir      string
	ReadOnly bool // use what is there, and write nothing
}

// UserCache returns the cache in $GRADEBOX_CACHE, or else in the user's cache folder.
func UserCache() Cache {
	if dir := os.Getenv("GRADEBOX_CACHE"); dir != "" {
		return Cache{Dir: dir}
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return Cache{Dir: filepath.Join(dir, "gradebox")}
	}
	return Cache{}
}

// Compile checks, instruments and compiles a module. The error names any feature, import or limit at fault.
func (c Cache) Compile(ctx context.Context, binary []byte) (*Module, error) {
	return c.CompileFunc(ctx, sha256.Sum256(binary), func() ([]byte, error) { return binary, nil })
}

// CompileFunc is Compile for a module that is costly to fetch or decompress.
// It calls read only if the cache lacks digest, which must be a SHA-256 that
// determines the module: of its bytes, or of their compressed form.
func (c Cache) CompileFunc(ctx context.Context, digest [32]byte, read func() ([]byte, error)) (*Module, error) {
	type result struct {
		module *Module
		err    error
	}
	// wazero cannot be interrupted inside a function, so cancellation leaves it to finish alone.
	done := make(chan result)
	go func() {
		m, err := c.compile(ctx, digest, read)
		select {
		case done <- result{m, err}:
		case <-ctx.Done():
			if m != nil {
				m.Close()
			}
		}
	}()
	select {
	case r := <-done:
		return r.module, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c Cache) compile(ctx context.Context, digest [32]byte, read func() ([]byte, error)) (m *Module, err error) {
	entry, usable := c.entry(digest)
	if usable {
		if m, err = loadEntry(ctx, entry); err == nil {
			return m, nil
		}
	}
	binary, err := read()
	if err != nil {
		return nil, err
	}
	original, err := decode(binary)
	if err != nil {
		return nil, err
	}
	rewritten, about, err := instrument(ctx, original)
	if err != nil {
		return nil, err
	}
	if usable && !c.ReadOnly {
		// Failing to store the module is no reason not to use it.
		_ = entry.Build(func(dir string) error {
			if m, err = loadFrom(ctx, dir, rewritten.Encode(), about); err != nil {
				return err
			}
			return storeSkeleton(ctx, dir, rewritten, about)
		})
		if m != nil {
			return m, nil
		}
	}
	return load(ctx, rewritten.Encode(), about, wazero.NewCompilationCache())
}

func (c Cache) entry(digest [32]byte) (_ cache.Entry, usable bool) {
	if c.Dir == "" {
		return cache.Entry{}, false
	}
	key := sha256.Sum256(slices.Concat(toolchain(), digest[:]))
	entry, err := cache.Open(filepath.Join(c.Dir, "modules"), key, c.ReadOnly)
	return entry, err == nil
}
