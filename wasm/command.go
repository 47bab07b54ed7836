package wasm

import (
	"context"
	"errors"

	"github.com/tetratelabs/wazero/experimental"

	"github.com/gradebox/gradebox/wasm/internal/rewrite"
)

// A command does the same for every record until it first reads stdin. So it is
// snapshotted there, call stack and all, and later records resume from that point.
type command struct {
	entry       *entry
	hostContext context.Context

	paused    *snapshot
	callStack experimental.Snapshot // nil once it has been used: resuming consumes it
	stackLeft int64                 // the meter's other half at that point
	resumes   int
	armed     bool // whether the next read of stdin is the record's first
}

// maxResumes bounds a leak: each of wazero's copies of a call stack is 16 bytes longer than the last.
const maxResumes = 2000

// Run resets the instance and runs it as a WASI command on stdin. Exit code 0 is OK.
// The Outcome, fuel included, is that of running the command from its start.
func (in *Instance) Run(ctx context.Context, budget Budget, stdin []byte) (*Outcome, error) {
	c := &in.command
	var err error
	if c.callStack != nil && c.resumes < maxResumes && !in.isTainted() && (budget.Fuel == 0 || budget.Fuel >= c.paused.fuel) {
		err = in.restore(c.paused)
	} else {
		err = in.Reset(ctx)
	}
	if err != nil {
		return nil, err
	}
	if c.entry == nil {
		f := in.guest.ExportedFunction(rewrite.ExportCommand)
		if f == nil {
			return nil, errors.New("the module is not a WASI command: it does not export _start")
		}
		c.entry, c.hostContext = newEntry(f), experimental.WithSnapshotter(in.hostContext)
	}
	in.SetStdin(stdin)
	c.armed = in.base != nil
	outcome, err := in.call(ctx, c.hostContext, c.entry, budget)
	c.armed = false
	if err == nil && outcome.Status == Exited && outcome.ExitCode == 0 {
		outcome.Status, outcome.Message = OK, ""
	}
	return outcome, err
}

// resume runs before _start, and jumps into pause if it can.
func (in *Instance) resume(context.Context, []uint64) {
	c := &in.command
	if callStack := c.callStack; callStack != nil {
		c.callStack = nil
		c.resumes++
		in.meter.grant(c.stackLeft, sliceFuel)
		callStack.Restore(callPauseAgain)
	}
}

var callPauseAgain = []uint64{1}

// pause runs before every fd_read.
func (in *Instance) pause(ctx context.Context, stack []uint64) {
	c, fd := &in.command, uint32(stack[0])
	stack[0] = 0
	if !c.armed || !in.system.IsStdin(fd) {
		return
	}
	c.armed = false
	if c.paused == nil {
		in.spend(0)
		c.stackLeft = in.meter.settle()
		c.paused = in.takeSnapshot(in.base)
		in.meter.grant(c.stackLeft, sliceFuel) // as resume does, so that every record yields at the same points
	}
	c.callStack = experimental.GetSnapshotter(ctx).Snapshot()
}
