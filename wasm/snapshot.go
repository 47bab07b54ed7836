package wasm

import (
	"context"
	"slices"

	"github.com/gradebox/gradebox/wasm/internal/wasi"
)

// A snapshot is a guest's state. It never changes, so clones share it.
type snapshot struct {
	image   []byte // the memory
	cards   []byte // marks the parts of image that may not be zero
	globals []uint64
	system  wasi.State
	refused bool
	fuel    uint64

	// tainted means that there is more, such as a table that was written to,
	// which a fresh instance can acquire only by running the same code.
	tainted bool
}

// takeSnapshot saves the guest, whose cards were last cleared at an earlier snapshot, if there is one.
func (in *Instance) takeSnapshot(earlier *snapshot) *snapshot {
	if earlier != nil {
		in.memory.markAll(earlier.cards)
	}
	s := &snapshot{
		cards:   slices.Clone(in.memory.cards()),
		refused: in.refused,
		fuel:    in.meter.used,
		tainted: in.isTainted(),
	}
	s.image = in.memory.save()
	for _, global := range in.globals {
		s.globals = append(s.globals, global.Get())
	}
	s.system.CopyFrom(&in.system.State)
	in.tainted.Set(0)
	return s
}

func (in *Instance) isTainted() bool { return uint32(in.tainted.Get()) != 0 }

func (in *Instance) restore(s *snapshot) error {
	for i, global := range in.globals {
		global.Set(s.globals[i])
	}
	in.system.CopyFrom(&s.system)
	in.system.Stdin, in.refused = nil, s.refused
	in.meter.restart(s.fuel)
	return in.memory.restore(s.image)
}

// Reset returns the guest to its snapshot: memory, globals, tables, open files, clock and
// random stream. It empties stdin, stdout and stderr, and starts the budget afresh.
// During Setup there is no snapshot yet, and it does only the latter.
//
// After an error the instance can only be closed.
func (in *Instance) Reset(ctx context.Context) error {
	switch {
	case in.base == nil:
		in.beginRecord()
		return nil
	case in.isTainted() || in.command.paused != nil:
		return in.rebuild(ctx)
	}
	return in.restore(in.base)
}

func (in *Instance) beginRecord() {
	in.system.ClearOutput()
	in.system.Stdin, in.refused = nil, false
	in.meter.restart(0)
}

// rebuild replaces the guest with a fresh one, and brings that to the snapshot.
func (in *Instance) rebuild(ctx context.Context) error {
	if err := in.Close(); err != nil {
		return err
	}
	if err := in.instantiate(ctx); err != nil {
		return err
	}
	if s := in.base; s != nil && !s.tainted {
		in.memory.resize(uint32(len(s.image)))
		in.memory.markAll(s.cards)
		return in.restore(s)
	}
	in.base = nil
	if err := in.setUp(ctx); err != nil {
		return err
	}
	in.base = in.takeSnapshot(nil)
	return nil
}
