package wasm

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gradebox/gradebox/wasm/internal/cache"
	f "github.com/gradebox/gradebox/wasm/internal/format"
)

// useCache compiles and runs a module that returns answer, and reports whether the cache had it.
func useCache(t *testing.T, c Cache, answer int64) (hit bool) {
	t.Helper()
	source := tiny(code().I32(0).Op(f.I64Load).I64(answer).Op(f.I64Add))
	source.Data = []f.Data{{Bytes: []byte{100}}}
	binary, hit := source.Encode(), true
	m, err := c.CompileFunc(t.Context(), sha256.Sum256(binary), func() ([]byte, error) {
		hit = false
		return binary, nil
	})
	if err != nil {
		t.Error(err)
		return false
	}
	defer m.Close()
	in := must(m.NewInstance(t.Context(), Config{}))
	defer in.Close()
	want := Outcome{Results: []uint64{uint64(100 + answer)}, Fuel: 5, Memory: f.PageSize}
	if got := call(t, in, "run", Budget{}, 0); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	return hit
}

// tree describes everything under a folder, and lists the files.
func tree(dir string) (description []string, files []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			description = append(description, path+must(entry.Info()).ModTime().String())
			if !entry.IsDir() {
				files = append(files, path)
			}
		}
		return nil
	})
	return description, files
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	if useCache(t, c, 1) || !useCache(t, c, 1) {
		t.Fatal("want a miss, then a hit")
	}
	_, files := tree(c.Dir)
	if len(files) != 4 {
		t.Fatalf("the entry holds %v", files)
	}
	flip := func(where func(size int) int) func(string) error {
		return func(path string) error {
			data := must(os.ReadFile(path))
			data[where(len(data))] ^= 4
			return os.WriteFile(path, data, 0o600)
		}
	}
	for name, damage := range map[string]func(string) error{
		"early byte":  flip(func(int) int { return 20 }),
		"middle byte": flip(func(size int) int { return size / 2 }),
		"last byte":   flip(func(size int) int { return size - 1 }),
		"emptied":     func(path string) error { return os.Truncate(path, 0) },
		"removed":     os.Remove,
		"renamed":     func(path string) error { return os.Rename(path, path+"~") },
		"a folder":    func(path string) error { return errors.Join(os.Remove(path), os.Mkdir(path, 0o700)) },
	} {
		for _, path := range files {
			if err := damage(path); err != nil {
				t.Fatal(err)
			}
			if useCache(t, c, 1) || !useCache(t, c, 1) {
				t.Errorf("%s, %s: want a miss, then a hit", filepath.Base(path), name)
			}
		}
	}
}

// TestSkeletonNeverRuns gives a sound entry native code under a name that wazero does not look for.
func TestSkeletonNeverRuns(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	useCache(t, c, 1)
	entry := cache.Entry{Dir: must(filepath.Glob(filepath.Join(c.Dir, "modules", "*")))[0]}
	err := entry.Build(func(dir string) error {
		err := os.CopyFS(dir, os.DirFS(entry.Dir))
		native := must(nativeFile(dir))
		return errors.Join(err, os.Rename(native, native+"0"))
	})
	if err != nil {
		t.Fatal(err)
	}
	if useCache(t, c, 1) || !useCache(t, c, 1) {
		t.Error("want a miss, then a hit")
	}
}

func TestEntriesCannotBeSwapped(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	useCache(t, c, 1)
	useCache(t, c, 2)
	entries := must(filepath.Glob(filepath.Join(c.Dir, "modules", "*")))
	if err := errors.Join(os.RemoveAll(entries[0]), os.CopyFS(entries[0], os.DirFS(entries[1]))); err != nil {
		t.Fatal(err)
	}
	if one, two := useCache(t, c, 1), useCache(t, c, 2); one == two {
		t.Error("want one miss and one hit")
	}
}

func TestReadOnlyCacheWritesNothing(t *testing.T) {
	dir := t.TempDir()
	useCache(t, Cache{Dir: dir}, 1)
	before, _ := tree(dir)
	c := Cache{Dir: dir, ReadOnly: true}
	if !useCache(t, c, 1) || useCache(t, c, 2) || useCache(t, Cache{Dir: filepath.Join(dir, "new"), ReadOnly: true}, 1) {
		t.Error("want a hit, then two misses")
	}
	if after, _ := tree(dir); !slices.Equal(before, after) {
		t.Errorf("the cache went from %v to %v", before, after)
	}
}

func TestCacheThatCannotBeWritten(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	useCache(t, c, 1)
	modules := filepath.Join(c.Dir, "modules")
	if err := os.Chmod(modules, 0o500); err != nil {
		t.Fatal(err)
	}
	defer os.Chmod(modules, 0o700) //nolint:errcheck // TempDir reports what it cannot remove
	if !useCache(t, c, 1) || useCache(t, c, 2) {
		t.Error("want a hit, then a miss")
	}

	// Permissions do not bind root, but a file in the way does.
	_, files := tree(c.Dir)
	if blocked := (Cache{Dir: files[0]}); useCache(t, blocked, 1) || useCache(t, blocked, 2) {
		t.Error("want two misses")
	}
}

func TestCacheThatOthersCanWriteIsNotUsed(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	useCache(t, c, 1)
	if err := os.Chmod(filepath.Join(c.Dir, "modules"), 0o777); err != nil {
		t.Fatal(err)
	}
	if hit := useCache(t, c, 1); hit != (runtime.GOOS == "windows") {
		t.Errorf("hit is %v", hit)
	}
}

func TestCacheIsSharedAndBounded(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for answer := range int64(55) {
				useCache(t, c, answer)
			}
		})
	}
	group.Wait()
	useCache(t, c, 100)
	if entries := must(os.ReadDir(filepath.Join(c.Dir, "modules"))); len(entries) > 48 || !useCache(t, c, 100) {
		t.Errorf("%d entries, want at most 48 and the latest among them", len(entries))
	}
}

func TestCachedGoGuestBehavesTheSame(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	must(c.Compile(t.Context(), reactorBinary())).Close()
	warm := must(c.CompileFunc(t.Context(), sha256.Sum256(reactorBinary()), nil))
	t.Cleanup(func() { warm.Close() })
	for _, request := range []string{"random", "panic now", "hoard 3"} {
		got, want := askReactor(t, newInstance(t, warm, Config{}), request), askReactor(t, newInstance(t, goReactor(), Config{}), request)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", request, got, want)
		}
	}
}

func TestCompilationCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stuck := make(chan struct{})
	defer close(stuck)
	_, err := Cache{}.CompileFunc(ctx, [32]byte{}, func() ([]byte, error) {
		cancel()
		<-stuck
		return nil, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
