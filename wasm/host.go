package wasm

import (
	"context"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
	"github.com/gradebox/gradebox/wasm/internal/wasi"
)

// instanceKey finds the calling Instance in the context of a host function.
type instanceKey struct{}

type hostFunc func(in *Instance, ctx context.Context, stack []uint64)

var hooks = [...]hostFunc{
	rewrite.Refuel: func(in *Instance, _ context.Context, _ []uint64) { in.spend(0) },
	rewrite.Grow:   (*Instance).grow,
	rewrite.Pause:  (*Instance).pause,
	rewrite.Resume: (*Instance).resume,
}

// linkHost offers the hooks and the module's share of WASI.
func (m *Module) linkHost(ctx context.Context) error {
	builder := m.runtime.NewHostModuleBuilder(rewrite.HookModule)
	for hook, about := range rewrite.Hooks {
		define(builder, about.Name, about.Type, hooks[hook])
	}
	if _, err := builder.Instantiate(ctx); err != nil {
		return err
	}
	builder = m.runtime.NewHostModuleBuilder(wasi.Module)
	for _, name := range m.Imports {
		function := wasi.Functions[name]
		run := func(in *Instance, _ context.Context, stack []uint64) {
			in.spend(rewrite.HostCallFuel + in.system.Call(function, stack))
		}
		if name == wasi.Exit {
			run = (*Instance).exit
		}
		define(builder, name, function.Type(), run)
	}
	_, err := builder.Instantiate(ctx)
	return err
}

func define(builder wazero.HostModuleBuilder, name string, t format.FuncType, run hostFunc) {
	builder.NewFunctionBuilder().WithGoFunction(api.GoFunc(func(ctx context.Context, stack []uint64) {
		run(ctx.Value(instanceKey{}).(*Instance), ctx, stack)
	}), t.Params, t.Results).Export(name)
}

func (in *Instance) exit(_ context.Context, stack []uint64) {
	in.outcome.ExitCode = uint32(stack[0])
	in.stop(Exited)
}

// grow is memory.grow.
func (in *Instance) grow(_ context.Context, stack []uint64) {
	in.spend(rewrite.HostCallFuel)
	pages := uint64(in.memory.size / format.PageSize)
	if wanted := pages + uint64(uint32(stack[0])); wanted <= uint64(in.memory.maxPages) {
		in.memory.resize(uint32(wanted) * format.PageSize)
		stack[0] = pages
	} else {
		in.refused = true
		stack[0] = api.EncodeI32(-1)
	}
}
