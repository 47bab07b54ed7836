package wasm

import (
	"context"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// benchRecord is a made-up answer of about 600 bytes.
var benchRecord = []byte(strings.Repeat("Each of the 12 crates holds 48 pears, so after selling 130 of them we are left with some more. ", 6) + "The answer is 446.")

// BenchmarkReactor compares, on a Go guest, a record in the sandbox with a call on
// a plain wazero instance that is reused (unisolated) or made for the record (fresh).
func BenchmarkReactor(b *testing.B) {
	for _, export := range []string{"last_number", "work"} {
		b.Run(export+"/sandbox", func(b *testing.B) { benchSandbox(b, export) })
		b.Run(export+"/unisolated", func(b *testing.B) {
			guest := plainReactor(b)()
			grade := plainGrader(b, guest, export)
			for b.Loop() {
				grade()
			}
		})
	}
	b.Run("last_number/fresh", func(b *testing.B) {
		instantiate := plainReactor(b)
		for b.Loop() {
			guest := instantiate()
			plainGrader(b, guest, "last_number")()
			guest.Close(b.Context())
		}
	})
}

func benchSandbox(b *testing.B, export string) {
	var input uint32
	ctx, f := b.Context(), goReactor().Func(export)
	grade := func(ctx context.Context, in *Instance) error {
		view, _ := in.Writable(input, uint32(len(benchRecord)))
		copy(view, benchRecord)
		outcome, err := in.Call(ctx, f, Budget{Fuel: 1e9}, uint64(len(benchRecord)))
		if err == nil && outcome.Status != OK {
			b.Fatal(outcome.Message)
		}
		return err
	}
	in := newInstance(b, goReactor(), Config{Setup: func(ctx context.Context, in *Instance) error {
		input = uint32(call(b, in, "input", Budget{}).Results[0])
		return grade(ctx, in)
	}})
	b.ReportAllocs()
	for b.Loop() {
		if err := grade(ctx, in); err != nil {
			b.Fatal(err)
		}
		if err := in.Reset(ctx); err != nil {
			b.Fatal(err)
		}
	}
}

// plainReactor returns a function that instantiates the Go reactor as it was built.
func plainReactor(b *testing.B) func() api.Module {
	ctx := b.Context()
	runtime := wazero.NewRuntime(ctx)
	b.Cleanup(func() { runtime.Close(ctx) })
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	compiled := must(runtime.CompileModule(ctx, reactorBinary()))
	return func() api.Module {
		return must(runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize")))
	}
}

func plainGrader(b *testing.B, guest api.Module, export string) func() {
	ctx := context.Background()
	input := uint32(must(guest.ExportedFunction("input").Call(ctx))[0])
	f, memory, stack := guest.ExportedFunction(export), guest.Memory(), make([]uint64, 1)
	return func() {
		memory.Write(input, benchRecord)
		stack[0] = uint64(len(benchRecord))
		if err := f.CallWithStack(ctx, stack); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkCommand runs a Go command that reads a record on stdin and prints it.
func BenchmarkCommand(b *testing.B) {
	in := newInstance(b, goCommand(), Config{})
	stdin := append([]byte("echo "), benchRecord...)
	b.ReportAllocs()
	for b.Loop() {
		if outcome := must(in.Run(b.Context(), Budget{Fuel: 1e9}, stdin)); outcome.Status != OK {
			b.Fatal(outcome.Message)
		}
	}
}

// BenchmarkStart goes from the bytes of a Go reactor to an instance.
func BenchmarkStart(b *testing.B) {
	start := func(b *testing.B, cache Cache) {
		m := must(cache.Compile(b.Context(), reactorBinary()))
		must(m.NewInstance(b.Context(), Config{})).Close()
		m.Close()
	}
	warm := Cache{Dir: b.TempDir()}
	start(b, warm)
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			start(b, Cache{Dir: b.TempDir()})
		}
	})
	b.Run("warm", func(b *testing.B) {
		for b.Loop() {
			start(b, warm)
		}
	})
}
