package wasm

import (
	"context"
	"errors"
)

// A Cache keeps compiled modules in a folder. The zero Cache keeps nothing.
// Damage to it costs time, never a result.
type Cache struct{ Dir string }

// UserCache returns the cache in $GRADEBOX_CACHE, or else in the user's cache folder.
func UserCache() Cache { return Cache{} }

// Compile checks, instruments and compiles a module. The error names any feature, import or limit at fault.
func (c Cache) Compile(ctx context.Context, binary []byte) (*Module, error) {
	return nil, errors.ErrUnsupported
}

// CompileFunc is Compile for a module that is costly to fetch or decompress.
// It calls read only if the cache lacks digest, which must be a SHA-256 that
// determines the module: of its bytes, or of their compressed form.
func (c Cache) CompileFunc(ctx context.Context, digest [32]byte, read func() ([]byte, error)) (*Module, error) {
	return nil, errors.ErrUnsupported
}

// A Module is compiled code. It is safe for concurrent use.
type Module struct{}

// A Func is an exported function, to be called on any instance of its module.
type Func struct {
	Name string
	Type string // such as "(i32, i32) -> (i64)" or "() -> ()"
}

// Func returns the exported function of that name, or nil.
func (m *Module) Func(name string) *Func { return nil }

// Close frees the module. Close its instances first.
func (m *Module) Close() error { return nil }

// Files is a read-only tree of files in memory. Instances may share one.
type Files struct{}

// NewFiles builds a tree from slash-separated paths such as "lib/a.py". It keeps the contents without copying them.
func NewFiles(contents map[string][]byte) (*Files, error) { return nil, errors.ErrUnsupported }

// Config describes an instance.
type Config struct {
	Memory uint64   // the cap on the guest's memory in bytes; 0 is 256 MiB
	Args   []string // the guest's argv
	Files  *Files   // mounted at "/"; nil for none
	Stdout int      // how much of the start of stdout is kept; 0 is 1 MiB
	Stderr int      // how much of the end of stderr is kept; 0 is 4 KiB
	Start  Budget   // caps the start function and _initialize

	// Setup, if not nil, runs after _initialize and before the snapshot. It must
	// do the same every time: Reset runs it again if it has to build a fresh instance.
	Setup func(context.Context, *Instance) error
}

// An Instance is a guest with a snapshot to return to. It is for one goroutine at a time.
type Instance struct{}

// NewInstance runs the module's start function, _initialize and config.Setup, then takes the snapshot.
func (m *Module) NewInstance(ctx context.Context, config Config) (*Instance, error) {
	return nil, errors.ErrUnsupported
}

// Call calls an export, allocating nothing. The Outcome is valid until the next call or Reset.
// The error is for cancellation or a fault of the host, never of the guest.
func (in *Instance) Call(ctx context.Context, f *Func, budget Budget, params ...uint64) (*Outcome, error) {
	return nil, errors.ErrUnsupported
}

// Run resets the instance and runs it as a WASI command on stdin. Exit code 0 is OK.
func (in *Instance) Run(ctx context.Context, budget Budget, stdin []byte) (*Outcome, error) {
	return nil, errors.ErrUnsupported
}

// Reset returns the guest to its snapshot: memory, globals, tables, open files, clock and
// random stream. It empties stdin, stdout and stderr, and starts the budget afresh.
func (in *Instance) Reset(ctx context.Context) error { return errors.ErrUnsupported }

// Read returns a view of guest memory, not to be written to, valid until the next call or Reset.
func (in *Instance) Read(address, size uint32) (view []byte, ok bool) { return nil, false }

// Writable is Read for memory that the caller will write to.
func (in *Instance) Writable(address, size uint32) (view []byte, ok bool) { return nil, false }

// SetStdin gives the guest data to read, until the next Reset.
func (in *Instance) SetStdin(data []byte) {}

// Stdout returns the start of what the guest printed since the last Reset, and whether that is all of it.
func (in *Instance) Stdout() (head []byte, whole bool) { return nil, true }

// Stderr returns the end of what the guest wrote to stderr since the last Reset.
func (in *Instance) Stderr() []byte { return nil }

// Close frees the instance.
func (in *Instance) Close() error { return nil }
