package wasm

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/tetratelabs/wazero"
	"golang.org/x/sys/cpu"

	"github.com/gradebox/gradebox/wasm/internal/cache"
	"github.com/gradebox/gradebox/wasm/internal/format"
)

// sources is the code that decides what an entry holds. Keying entries by it
// means that no build can ever run what another build instrumented differently.
//
//go:embed cache_entry.go module.go internal/format/*.go internal/rewrite/*.go
var sources embed.FS

// toolchain identifies all that native code depends on besides the module.
var toolchain = sync.OnceValue(func() []byte {
	hash := sha256.New()
	fmt.Fprintln(hash, runtime.GOOS, runtime.GOARCH, cpu.X86, cpu.ARM64)
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range build.Deps {
			if dep.Path == "github.com/tetratelabs/wazero" {
				fmt.Fprintln(hash, dep.Version, dep.Sum)
			}
		}
	}
	_ = fs.WalkDir(sources, ".", func(path string, _ fs.DirEntry, _ error) error {
		source, _ := sources.ReadFile(path) // a folder adds nothing
		hash.Write(source)
		return nil
	})
	return hash.Sum(nil)
})

// The files of an entry, beside the folder in which wazero keeps native code.
const (
	manifestFile = "manifest.json"
	skeletonFile = "skeleton.wasm"
)

// storeSkeleton completes an entry in which wazero has stored a module's native code.
//
// wazero hashes and validates a whole module before it looks in its cache, and that
// is most of a warm start. So the entry keeps a skeleton, the module with empty
// functions, and files the real native code under the skeleton's name.
func storeSkeleton(ctx context.Context, dir string, rewritten *format.Module, about manifest) error {
	realPath, err := nativeFile(dir)
	if err != nil {
		return err
	}
	aside := filepath.Join(dir, "native")
	if err := os.Rename(realPath, aside); err != nil {
		return err
	}
	skeleton := *rewritten
	skeleton.Funcs = nil
	for _, f := range rewritten.Funcs {
		skeleton.Funcs = append(skeleton.Funcs, format.Func{Type: f.Type, Body: *new(format.Code).Op(format.Unreachable).Op(format.End)})
	}
	binary := skeleton.Encode()
	hollow, err := loadFrom(ctx, dir, binary, about)
	if err != nil {
		return err
	}
	defer hollow.Close()
	skeletonPath, err := nativeFile(dir)
	if err != nil {
		return err
	}
	aboutJSON, err := json.Marshal(about)
	return errors.Join(err,
		os.Rename(aside, skeletonPath),
		os.WriteFile(filepath.Join(dir, skeletonFile), binary, 0o600),
		os.WriteFile(filepath.Join(dir, manifestFile), aboutJSON, 0o600))
}

func nativeFile(dir string) (string, error) {
	found, err := fs.Glob(os.DirFS(dir), "wazero-*/*")
	if len(found) != 1 {
		return "", errors.Join(errors.New("wazero stored no native code"), err)
	}
	return filepath.Join(dir, found[0]), nil
}

// loadEntry loads what storeSkeleton stored. Should wazero not find the native code, it
// compiles the bare skeleton and writes that into the entry, or fails to. Use notices either.
func loadEntry(ctx context.Context, entry cache.Entry) (m *Module, err error) {
	err = entry.Use(func() error {
		aboutJSON, err := os.ReadFile(filepath.Join(entry.Dir, manifestFile))
		if err != nil {
			return err
		}
		var about manifest
		if err := json.Unmarshal(aboutJSON, &about); err != nil {
			return err
		}
		skeleton, err := os.ReadFile(filepath.Join(entry.Dir, skeletonFile))
		if err == nil {
			m, err = loadFrom(ctx, entry.Dir, skeleton, about)
		}
		return err
	})
	if err != nil && m != nil {
		m.Close()
		return nil, err
	}
	return m, err
}

func loadFrom(ctx context.Context, dir string, binary []byte, about manifest) (*Module, error) {
	engine, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, err
	}
	return load(ctx, binary, about, engine)
}
