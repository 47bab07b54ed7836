package wasm

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// testdata/guest, built and compiled at most once each way.
var (
	reactorBinary = sync.OnceValue(func() []byte { return buildGoGuest("c-shared") })
	commandBinary = sync.OnceValue(func() []byte { return buildGoGuest("exe") })
	goReactor     = sync.OnceValue(func() *Module { return must(Cache{}.Compile(context.Background(), reactorBinary())) })
	goCommand     = sync.OnceValue(func() *Module { return must(Cache{}.Compile(context.Background(), commandBinary())) })
)

func buildGoGuest(mode string) []byte {
	dir := must(os.MkdirTemp("", "guest"))
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "guest.wasm")
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-buildmode="+mode, "-o", path, "./testdata/guest")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		panic(err.Error() + "\n" + string(out))
	}
	return must(os.ReadFile(path))
}

func newInstance(t testing.TB, m *Module, config Config) *Instance {
	t.Helper()
	in, err := m.NewInstance(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { in.Close() })
	return in
}

func compile(t testing.TB, m *format.Module) *Module {
	t.Helper()
	compiled, err := Cache{}.Compile(t.Context(), m.Encode())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { compiled.Close() })
	return compiled
}

// call returns a copy of the outcome.
func call(t testing.TB, in *Instance, name string, budget Budget, params ...uint64) Outcome {
	t.Helper()
	outcome, err := in.Call(t.Context(), in.module.Func(name), budget, params...)
	if err != nil {
		t.Fatal(err)
	}
	result := *outcome
	result.Results = append([]uint64(nil), outcome.Results...)
	return result
}

func reset(t testing.TB, in *Instance) {
	t.Helper()
	if err := in.Reset(t.Context()); err != nil {
		t.Fatal(err)
	}
}
