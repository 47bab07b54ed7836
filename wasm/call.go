package wasm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero/api"

	"github.com/gradebox/gradebox/wasm/internal/rewrite"
)

// An entry is a function of one instance, with room for its arguments and results.
type entry struct {
	api.Function
	stack           []uint64
	params, results int // in words
}

func newEntry(f api.Function) *entry {
	words := func(types []api.ValueType) (n int) {
		const v128 = 0x7b
		for _, t := range types {
			if n++; t == v128 {
				n++
			}
		}
		return n
	}
	e := &entry{Function: f, params: words(f.Definition().ParamTypes()), results: words(f.Definition().ResultTypes())}
	e.stack = make([]uint64, max(e.params, e.results))
	return e
}

// Call calls an export, allocating nothing. The Outcome is valid until the next call or Reset.
// The error is for cancellation or a fault of the host, never of the guest.
//
// Values are passed as their bits. Only the low half of a 32-bit result is defined,
// and a funcref argument must be 0: check f.Type before calling a stranger's function.
func (in *Instance) Call(ctx context.Context, f *Func, budget Budget, params ...uint64) (*Outcome, error) {
	e := in.entries[f.index]
	if e == nil {
		e = newEntry(in.guest.ExportedFunction(rewrite.GuestPrefix + f.Name))
		in.entries[f.index] = e
	}
	if len(params) != e.params {
		return nil, fmt.Errorf("%s is %s, and was given %d arguments", f.Name, f.Type, len(params))
	}
	copy(e.stack, params)
	return in.call(ctx, in.hostContext, e, budget)
}

func (in *Instance) call(ctx, hostContext context.Context, e *entry, budget Budget) (*Outcome, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	in.ctx, in.outcome = ctx, Outcome{}
	in.meter.setBudget(budget)
	in.meter.grant(rewrite.StackSlots, sliceFuel)
	err := e.CallWithStack(hostContext, e.stack)
	in.meter.settle()

	o := &in.outcome
	o.Fuel, o.Memory = in.meter.used, uint64(in.memory.size)
	if err == nil && o.Fuel <= in.meter.limit {
		o.Results = e.stack[:e.results]
		return o, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return in.explain(err)
}

const stackExhausted = "call stack exhausted"

// explain completes the outcome of a call that did not return within its budget.
func (in *Instance) explain(err error) (*Outcome, error) {
	o, trap := &in.outcome, stackExhausted
	if err != nil && !errors.Is(err, errStopped) {
		var isTrap bool
		if trap, isTrap = trapName(err); !isTrap {
			return nil, fmt.Errorf("the sandbox failed: %w", err)
		}
		o.Status = Trapped
	}
	switch {
	case o.Fuel > in.meter.limit:
		*o = Outcome{Status: OutOfFuel, Fuel: in.meter.limit, Memory: o.Memory}
		o.Message = fmt.Sprintf("out of fuel: the cap is %d", o.Fuel)
	case o.Status == TimedOut:
		o.Message = fmt.Sprintf("timed out: the cap is %v", in.meter.timeout)
	case in.refused && (o.Status == Trapped || o.ExitCode != 0):
		o.Status, o.Message = OutOfMemory, in.memory.refusal()
	case o.Status == Trapped:
		o.Message = "trap: " + trap
	default:
		o.Message = fmt.Sprintf("exit code %d", o.ExitCode)
	}
	return o, nil
}

// trapName reduces wazero's error for a trap to words that hold nothing of the machine.
func trapName(err error) (name string, isTrap bool) {
	line, _, _ := strings.Cut(err.Error(), "\n")
	if line == "stack overflow" {
		return stackExhausted, true
	}
	return strings.CutPrefix(line, "wasm error: ")
}
