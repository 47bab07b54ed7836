package wasm

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
	"github.com/gradebox/gradebox/wasm/internal/wasi"
)

// MaxModuleSize is the size in bytes of the largest module that compiles.
const MaxModuleSize = format.MaxSize

// A Module is compiled code. It is safe for concurrent use.
type Module struct {
	manifest
	engine   wazero.CompilationCache // owns the native code
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

// A manifest is what the host knows about a module without decoding it.
type manifest struct {
	rewrite.Layout
	Imports  []string // from WASI
	Funcs    []Func
	Parallel int // how many functions may be compiled at once
}

// A Func is an exported function, to be called on any instance of its module.
type Func struct {
	Name string
	Type string // such as "(i32, i32) -> (i64)" or "() -> ()"

	index int // in manifest.Funcs
}

// Func returns the exported function of that name, or nil.
func (m *Module) Func(name string) *Func {
	for i := range m.Funcs {
		if m.Funcs[i].Name == name {
			return &m.Funcs[i]
		}
	}
	return nil
}

// Close frees the module. Close its instances first.
func (m *Module) Close() error {
	ctx := context.Background()
	return errors.Join(m.runtime.Close(ctx), m.engine.Close(ctx))
}

// instrument checks an untrusted module's code and rewrites it.
func instrument(ctx context.Context, original *format.Module) (*format.Module, manifest, error) {
	var about manifest
	parallel, err := rewrite.Check(original)
	if err != nil {
		return nil, about, err
	}
	if err := validate(ctx, original.Encode()); err != nil {
		return nil, about, fmt.Errorf("%w: %w", format.ErrInvalid, err)
	}
	for _, imported := range original.Imports {
		if imported.Module == wasi.Module {
			about.Imports = append(about.Imports, imported.Name)
		}
	}
	for _, e := range original.Exports {
		if e.Kind == format.KindFunc {
			about.Funcs = append(about.Funcs, Func{Name: e.Name, Type: original.TypeOf(e.Index).String()})
		}
	}
	rewritten, layout, err := rewrite.Rewrite(original)
	about.Layout, about.Parallel = layout, parallel
	return rewritten, about, err
}

// decode parses a module that imports nothing but WASI.
func decode(binary []byte) (*format.Module, error) {
	m, err := format.Decode(binary)
	if err != nil {
		return nil, err
	}
	for _, imported := range m.Imports {
		name := imported.Module + "." + imported.Name
		function, ok := wasi.Functions[imported.Name]
		if !ok || imported.Module != wasi.Module {
			return nil, fmt.Errorf("%w: the function %q; there is only %s", format.ErrImport, name, wasi.Module)
		}
		if got, want := m.Types[imported.Type].String(), function.Type().String(); got != want {
			return nil, fmt.Errorf("%w: %q as %s; its type is %s", format.ErrImport, name, got, want)
		}
	}
	return m, nil
}

// validated stops a compilation that has got past validation.
type validated struct{}

// validate runs wazero's validator, which has no entry point of its own. But
// wazero asks for function listeners between validating and compiling.
func validate(ctx context.Context, binary []byte) (err error) {
	r := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter().WithCoreFeatures(api.CoreFeaturesV2))
	defer r.Close(ctx)
	defer func() {
		if p := recover(); p != nil && p != (validated{}) {
			err = fmt.Errorf("%v", p)
		}
	}()
	stop := experimental.FunctionListenerFactoryFunc(func(api.FunctionDefinition) experimental.FunctionListener {
		panic(validated{})
	})
	_, err = r.CompileModule(experimental.WithFunctionListenerFactory(ctx, stop), binary)
	return err
}

// load compiles a rewritten module, or finds it in engine, which the Module then owns.
func load(ctx context.Context, binary []byte, about manifest, engine wazero.CompilationCache) (_ *Module, err error) {
	for i := range about.Funcs {
		about.Funcs[i].index = i
	}
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2).WithCompilationCache(engine)
	m := &Module{manifest: about, engine: engine, runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the compiler failed: %v", p)
		}
		if err != nil {
			m.Close()
		}
	}()
	if err := m.linkHost(ctx); err != nil {
		return nil, err
	}
	workers := min(runtime.GOMAXPROCS(0), about.Parallel)
	m.compiled, err = m.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, workers), binary)
	if err != nil {
		return nil, err
	}
	return m, nil
}
