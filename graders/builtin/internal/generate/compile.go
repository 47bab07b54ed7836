package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/lockedfile"
)

// Everything that could change a module's bytes is pinned here.
var (
	buildEnv = []string{
		"GOTOOLCHAIN=go1.26.8", "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0",
		"GOFLAGS=-mod=readonly", "GOWORK=off", "GOEXPERIMENT=", "GOWASM=", "GOFIPS140=off",
	}
	buildFlags = []string{"-trimpath", "-buildvcs=false", "-buildmode=c-shared", "-ldflags=-s -w -buildid="}
)

// compile returns the compressed module of the main package in dir.
func compile(dir string) ([]byte, error) {
	temp, err := os.MkdirTemp("", "gradebox-generate-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	path := filepath.Join(temp, "module.wasm")
	if _, err := goCommand(dir, slices.Concat([]string{"build", "-o", path}, buildFlags)...); err != nil {
		return nil, err
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(module, nil), nil
}

// compileCached is compile without linking and compressing again what has not
// changed, which the build ids of a module's packages show.
func compileCached(dir string) ([]byte, error) {
	const format = "{{.BuildID}} {{.Module}}"
	ids, err := goCommand(dir, slices.Concat([]string{"list", "-deps", "-export", "-f", format}, buildFlags)...)
	if err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return compile(dir)
	}
	cache = filepath.Join(cache, "gradebox-generate")
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return compile(dir)
	}
	key := sha256.Sum256(fmt.Append(ids, buildEnv, buildFlags))
	var compressed []byte
	err = lockedfile.Transform(filepath.Join(cache, fmt.Sprintf("%x", key)), func(cached []byte) ([]byte, error) {
		if compressed = cached; len(cached) == 0 {
			compressed, err = compile(dir)
		}
		return compressed, err
	})
	return compressed, err
}

func goCommand(dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.Command("go", args...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), buildEnv...), &stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s in %s: %w\n%s", args[0], dir, err, &stderr)
	}
	return output, nil
}
