package wasm

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/wasi"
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

// tiny returns a module with one page of memory, whose function 0 is exported as "run"
// and has the type (i32) -> (i64).
func tiny(code *format.Code) *format.Module {
	return &format.Module{
		Types:   []format.FuncType{{Params: []format.ValueType{format.I32}, Results: []format.ValueType{format.I64}}},
		Funcs:   []format.Func{{Body: *code.Op(format.End)}},
		Memory:  &format.Limits{Min: 1},
		Exports: []format.Export{{Name: "run"}},
	}
}

// importing is tiny with one WASI function, as function 0.
func importing(name string, code *format.Code) *format.Module {
	m := tiny(code)
	m.Types = append(m.Types, wasi.Functions[name].Type())
	m.Imports, m.Exports[0].Index = []format.Import{{Module: wasi.Module, Name: name, Type: 1}}, 1
	return m
}

func code() *format.Code { return new(format.Code) }

// forever loops over a body, then has the result that tiny needs.
func forever(body *format.Code) *format.Code {
	c := append(*code().Open(format.Loop), *body...)
	return c.With(format.Br, 0).Op(format.End).I64(0)
}
