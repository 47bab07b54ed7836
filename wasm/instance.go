package wasm

import (
	"cmp"
	"context"
	"errors"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
	"github.com/gradebox/gradebox/wasm/internal/wasi"
)

// Files is a read-only tree of files in memory. Instances may share one.
type Files wasi.Files

// NewFiles builds a tree from slash-separated paths such as "lib/a.py". It keeps the contents without copying them.
func NewFiles(contents map[string][]byte) (*Files, error) {
	files, err := wasi.NewFiles(contents)
	return (*Files)(files), err
}

// Config describes an instance.
type Config struct {
	Memory uint64   // the cap on the guest's memory in bytes; 0 is 256 MiB
	Args   []string // the guest's argv
	Files  *Files   // mounted at "/"; nil for none
	Stdout int      // how much of the start of stdout is kept; 0 is 1 MiB
	Stderr int      // how much of the end of stderr is kept; 0 is 4 KiB
	Start  Budget   // caps the start function and _initialize

	// Setup, if not nil, runs after _initialize and before the snapshot. It must do the
	// same every time: Clone and Reset run it again for a guest that wrote to a table in it.
	Setup func(context.Context, *Instance) error
}

// An Instance is a guest with a snapshot to return to. It is for one goroutine at a time.
type Instance struct {
	module      *Module
	config      Config
	hostContext context.Context // leads host functions back here
	system      wasi.System
	base        *snapshot // nil during Setup
	live

	ctx     context.Context // of the running call
	outcome Outcome
}

// live is the part of an Instance that is replaced when it cannot be restored.
type live struct {
	guest   api.Module
	memory  *memory
	meter   meter
	globals []api.MutableGlobal
	tainted api.MutableGlobal
	entries []*entry // by Func.index
	refused bool     // whether memory.grow has failed
	command command
}

// NewInstance runs the module's start function, _initialize and config.Setup, then takes the snapshot.
// A guest that fails before Setup gives a [*StartError].
func (m *Module) NewInstance(ctx context.Context, config Config) (*Instance, error) {
	return m.newInstance(ctx, config, nil)
}

// Clone returns another instance at the same snapshot, for the price of copying
// the memory in use. Several goroutines may clone an instance that is idle or closed.
func (in *Instance) Clone(ctx context.Context) (*Instance, error) {
	return in.module.newInstance(ctx, in.config, in.base)
}

func (m *Module) newInstance(ctx context.Context, config Config, base *snapshot) (*Instance, error) {
	in := &Instance{module: m, config: config, base: base, system: wasi.System{
		Args:      config.Args,
		Files:     (*wasi.Files)(config.Files),
		StdoutCap: cmp.Or(config.Stdout, 1<<20),
		StderrCap: cmp.Or(config.Stderr, 4<<10),
	}}
	in.hostContext = context.WithValue(context.Background(), instanceKey{}, in)
	if err := in.rebuild(ctx); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// instantiate makes a guest that has run nothing.
func (in *Instance) instantiate(ctx context.Context) (err error) {
	m := in.module
	capPages := cmp.Or(in.config.Memory, 256<<20) / format.PageSize
	if in.memory, err = newMemory(m.MinPages, uint32(min(capPages, uint64(m.MaxPages)))); err != nil {
		return err
	}
	if m.MinPages > in.memory.maxPages {
		return &StartError{Outcome: Outcome{Status: OutOfMemory, Message: in.memory.refusal()}}
	}
	allocator := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return in.memory })
	in.guest, err = m.runtime.InstantiateModule(experimental.WithMemoryAllocator(ctx, allocator),
		m.compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return err
	}
	in.memory.engine = in.guest.Memory()
	in.memory.Writable(m.DataStart, m.DataEnd-m.DataStart)

	global := func(name string) api.MutableGlobal { return in.guest.ExportedGlobal(name).(api.MutableGlobal) }
	in.meter.global, in.tainted = global(rewrite.ExportMeter), global(rewrite.ExportTainted)
	for _, name := range m.Globals {
		in.globals = append(in.globals, global(name))
	}
	in.entries = make([]*entry, len(m.Funcs))
	in.system.Memory = in.memory
	in.system.Boot()
	return nil
}

// setUp runs everything that precedes the snapshot.
func (in *Instance) setUp(ctx context.Context) error {
	starters := []string{rewrite.ExportStart}
	if f := in.module.Func("_initialize"); f != nil && f.Type == "() -> ()" {
		starters = append(starters, rewrite.GuestPrefix+f.Name)
	}
	for _, name := range starters {
		f := in.guest.ExportedFunction(name)
		if f == nil {
			continue
		}
		outcome, err := in.call(ctx, in.hostContext, newEntry(f), in.config.Start)
		if err != nil {
			return err
		}
		if outcome.Status != OK {
			return &StartError{*outcome, string(in.Stderr())}
		}
	}
	in.beginRecord()
	if in.config.Setup != nil {
		if err := in.config.Setup(ctx, in); err != nil {
			return err
		}
	}
	in.beginRecord()
	return nil
}

// Read returns a view of guest memory, not to be written to, valid until the next call or Reset.
func (in *Instance) Read(address, size uint32) (view []byte, ok bool) {
	return in.memory.Read(address, size)
}

// Writable is Read for memory that the caller will write to.
func (in *Instance) Writable(address, size uint32) (view []byte, ok bool) {
	return in.memory.Writable(address, size)
}

// SetStdin gives the guest data to read, until the next Reset.
func (in *Instance) SetStdin(data []byte) { in.system.Stdin = data }

// Stdout returns the start of what the guest printed since the last Reset, and whether that is all of it.
func (in *Instance) Stdout() (head []byte, whole bool) { return in.system.Stdout() }

// Stderr returns the end of what the guest wrote to stderr since the last Reset.
func (in *Instance) Stderr() []byte { return in.system.Stderr() }

// Close frees the instance. Views of its memory must not be used afterwards.
func (in *Instance) Close() (err error) {
	if in.guest != nil {
		err = in.guest.Close(context.Background())
	}
	if in.memory != nil {
		err = errors.Join(err, release(in.memory.region))
	}
	in.live = live{}
	return err
}
