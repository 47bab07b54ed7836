package wasm

import (
	"math"
	"time"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"
)

// sliceFuel is how much a guest may burn before it yields. Compiled code cannot be
// preempted, so one that never yielded would stall the garbage collector, and with it every worker.
const sliceFuel = 1 << 20

// A meter is the host's half of the guest's meter: see the rewrite package.
type meter struct {
	global  api.MutableGlobal
	limit   uint64
	used    uint64 // as of the last settle
	slice   int64  // the guest's fuel at the last settle or grant
	timeout time.Duration
	started time.Time // set at the first yield, so that a short call never reads the clock
}

func (m *meter) restart(used uint64) { m.used, m.started = used, time.Time{} }

func (m *meter) setBudget(budget Budget) {
	if m.limit, m.timeout = budget.Fuel, budget.Timeout; m.limit == 0 {
		m.limit = math.MaxUint64
	}
}

// settle counts what the guest has burnt, and returns the stack that it has left.
func (m *meter) settle() (stack int64) {
	word := int64(m.global.Get())
	left := int64(int32(word))
	m.used += uint64(m.slice - left)
	m.slice = left
	return (word - left) >> 32
}

// grant gives the guest up to so much fuel.
func (m *meter) grant(stack int64, fuel uint64) {
	m.slice = int64(min(fuel, m.limit-min(m.used, m.limit)))
	m.global.Set(uint64(stack<<32 + m.slice))
}

func (m *meter) late() bool {
	if m.started.IsZero() {
		m.started = time.Now()
	}
	return m.timeout > 0 && time.Since(m.started) > m.timeout
}

// spend charges a running guest. When that ends its slice, it applies every cap and cancellation.
func (in *Instance) spend(fuel uint64) {
	m := &in.meter
	stack := m.settle()
	m.used += fuel
	switch {
	case m.used > m.limit:
		in.stop(OutOfFuel)
	case stack < 0:
		in.stop(Trapped)
	case m.slice >= int64(fuel):
		m.grant(stack, uint64(m.slice)-fuel)
	case in.ctx.Err() != nil, m.late():
		in.stop(TimedOut)
	default:
		m.grant(stack, sliceFuel)
	}
}

// errStopped unwinds a guest. wazero passes this type of panic through as it is.
var errStopped error = sys.NewExitError(1)

// stop ends the running call from inside a host function.
func (in *Instance) stop(status Status) {
	in.outcome.Status = status
	panic(errStopped)
}
