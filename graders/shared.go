package graders

import (
	"context"
	"errors"
	"sync"

	"github.com/gradebox/gradebox/wasm"
)

// A sharedModule is compiled once for all the open graders that have its bytes.
type sharedModule struct {
	*wasm.Module
	hash      [32]byte
	users     int // guarded by sharing
	compiling sync.Mutex
}

var (
	sharing sync.Mutex
	shared  = map[[32]byte]*sharedModule{}
)

// acquire compiles a module, or shares it. A stranger's leaves no trace in the cache.
func acquire(ctx context.Context, module *blob, stranger bool) (*sharedModule, error) {
	sharing.Lock()
	m := shared[module.hash]
	if m == nil {
		m = &sharedModule{hash: module.hash}
		shared[module.hash] = m
	}
	m.users++
	sharing.Unlock()

	m.compiling.Lock()
	defer m.compiling.Unlock()
	if m.Module == nil {
		cache := wasm.UserCache()
		cache.ReadOnly = stranger
		compiled, err := cache.CompileFunc(ctx, module.hash, func() ([]byte, error) { return module.data(), nil })
		if err != nil {
			return nil, errors.Join(err, m.release())
		}
		m.Module = compiled
	}
	return m, nil
}

func (m *sharedModule) release() error {
	sharing.Lock()
	defer sharing.Unlock()
	if m.users--; m.users > 0 {
		return nil
	}
	delete(shared, m.hash)
	if m.Module == nil {
		return nil
	}
	return m.Close()
}
