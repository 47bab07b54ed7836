package wasm

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	f "github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
)

func withTable(m *f.Module) *f.Module {
	m.Tables = []f.Table{{Type: f.FuncRef, Limits: f.Limits{Min: 1000}}}
	return m
}

// untilRefused repeats code that ends in a grow instruction until that fails, then traps.
func untilRefused(grow *f.Code) *f.Code {
	c := append(*code().Open(f.Loop), *grow...)
	return c.I32(math.MaxUint32).Op(f.I32Ne).With(f.BrIf, 0).Op(f.End).Op(f.Unreachable)
}

func TestHostileModulesEndInAStatus(t *testing.T) {
	const (
		fuel        = "out of fuel: the cap is 50000000"
		outOfBounds = "trap: out of bounds memory access"
		belowZero   = math.MaxUint32 - rewrite.Shift + 1 // would wrap round to the card table
	)
	recurse := func() *f.Code { return code().Get(0).With(f.Call, 0) }
	wideFrames := tiny(recurse())
	wideFrames.Funcs[0].Locals = []f.Locals{{Count: 40_000, Type: f.V128}}
	// Each call makes two more, 60 deep.
	fork := code().Get(0).I32(60).Op(f.I32LtU).Open(f.If)
	for range 2 {
		fork.Get(0).I32(1).Op(f.I32Add).With(f.Call, 0).Op(f.Drop)
	}
	// The vector at address 0 covers the whole page.
	flood := func(fd uint32) *f.Module {
		return importing("fd_write", forever(code().I32(4).I32(f.PageSize).Op(f.I32Store).I32(fd).I32(0).I32(1).I32(8).With(f.Call, 0).Op(f.Drop)))
	}
	// The subscription at address 0 is for the longest time there is.
	sleep := code().I32(24).I64(-1).Op(f.I64Store).I32(0).I32(100).I32(1).I32(200).With(f.Call, 0).Op(f.Drop)
	touchAll := code().I32(0).I32(1).Op(f.MemorySize).I32(f.PageSize).Op(i32Mul).Op(f.MemoryFill)

	for name, test := range map[string]struct {
		module *f.Module
		want   string
	}{
		"endless loop":          {tiny(forever(code())), fuel},
		"endless recursion":     {tiny(recurse()), "trap: call stack exhausted"},
		"recursion, wide":       {wideFrames, "trap: call stack exhausted"},
		"loop-free recursion":   {tiny(fork.Op(f.End).I64(0)), fuel},
		"memory.fill loop":      {tiny(forever(code().I32(0).I32(1).I32(f.PageSize).Op(f.MemoryFill))), fuel},
		"memory.copy loop":      {tiny(forever(code().I32(0).I32(1).I32(f.PageSize - 1).Op(f.MemoryCopy))), fuel},
		"memory.grow bomb":      {tiny(untilRefused(touchAll.I32(511).Op(f.MemoryGrow))), "out of memory: the cap is 128 MiB"},
		"memory.grow loop":      {tiny(forever(code().I32(1).Op(f.MemoryGrow).Op(f.Drop))), fuel},
		"table.grow bomb":       {withTable(tiny(untilRefused(code().Op(f.RefFunc).I32(100_000).Op(f.TableGrow)))), "trap: unreachable"},
		"table.grow loop":       {withTable(tiny(forever(code().Op(f.RefFunc).I32(100_000_000).Op(f.TableGrow).Op(f.Drop)))), fuel},
		"table.fill loop":       {withTable(tiny(forever(code().I32(0).Op(f.RefFunc).I32(1000).Op(f.TableFill)))), fuel},
		"ref.func loop":         {withTable(tiny(forever(code().I32(0).Op(f.RefFunc).Op(f.TableSet)))), fuel},
		"flood of stdout":       {flood(1), fuel},
		"flood of stderr":       {flood(2), fuel},
		"flood of random":       {importing("random_get", forever(code().I32(0).I32(f.PageSize).With(f.Call, 0).Op(f.Drop))), fuel},
		"endless long sleeps":   {importing("poll_oneoff", forever(sleep)), fuel},
		"store at the cards":    {tiny(code().I32(belowZero).I32(0).Op(f.I32Store).I64(0)), outOfBounds},
		"offset at the cards":   {tiny(code().I32(0).I32(0).Add(f.Instr{Op: f.I32Store, Value: belowZero}).I64(0)), outOfBounds},
		"load from the cards":   {tiny(code().I32(belowZero).Op(f.I64Load)), outOfBounds},
		"fill of the cards":     {tiny(code().I32(belowZero).I32(0).I32(64).Op(f.MemoryFill).I64(0)), outOfBounds},
		"copy to the cards":     {tiny(code().I32(belowZero).I32(0).I32(64).Op(f.MemoryCopy).I64(0)), outOfBounds},
		"copy from the cards":   {tiny(code().I32(0).I32(belowZero).I32(64).Op(f.MemoryCopy).I64(0)), outOfBounds},
		"store across the end":  {tiny(code().I32(f.PageSize - 2).I32(0).Op(f.I32Store).I64(0)), outOfBounds},
		"exit with a wild code": {importing("proc_exit", code().I32(math.MaxUint32).With(f.Call, 0).I64(0)), "exit code 4294967295"},
	} {
		t.Run(name, func(t *testing.T) {
			defer mustStayUnder512MiB(t)()
			in := newInstance(t, compile(t, test.module), Config{Memory: 128 << 20})
			for range 2 {
				if got := call(t, in, "run", Budget{Fuel: 50e6}, 0); got.Message != test.want {
					t.Errorf("got %+v, want %q", got, test.want)
				}
				if stdout, _ := in.Stdout(); len(stdout) > 1<<20 || len(in.Stderr()) > 4<<10 {
					t.Errorf("kept %d bytes of stdout and %d of stderr", len(stdout), len(in.Stderr()))
				}
				reset(t, in)
			}
		})
	}
}

func TestStartFunctionIsCapped(t *testing.T) {
	m := tiny(code().I64(0))
	m.Types = append(m.Types, f.FuncType{})
	m.Funcs, m.Start = append(m.Funcs, f.Func{Type: 1, Body: *forever(code()).Op(f.Drop).Op(f.End)}), new(uint32(1))
	_, err := compile(t, m).NewInstance(t.Context(), Config{Start: Budget{Fuel: 1e7}})
	if failure, ok := errors.AsType[*StartError](err); !ok || failure.Status != OutOfFuel {
		t.Errorf("got %v, want it to run out of fuel", err)
	}
}

func TestMemoryThatStartsAboveTheCap(t *testing.T) {
	m := tiny(code().I64(0))
	m.Memory.Min = 60_000
	_, err := compile(t, m).NewInstance(t.Context(), Config{})
	if failure, ok := errors.AsType[*StartError](err); !ok || failure.Status != OutOfMemory {
		t.Errorf("got %v, want it to run out of memory", err)
	}
}

// TestSpinningGuestsLetOthersRun would hang if a guest did not yield: a collection must stop every thread.
func TestSpinningGuestsLetOthersRun(t *testing.T) {
	fill := code().I32(0).I32(1).I32(f.PageSize).Op(f.MemoryFill)
	for _, spinner := range []*f.Module{tiny(forever(code())), tiny(forever(fill))} {
		ctx, cancel := context.WithCancel(t.Context())
		hostile, other := newInstance(t, compile(t, spinner), Config{}), newInstance(t, compile(t, tiny(code().I64(7))), Config{})
		var started atomic.Bool
		ended := make(chan error)
		go func() {
			started.Store(true)
			_, err := hostile.Call(ctx, hostile.module.Func("run"), Budget{}, 0)
			ended <- err
		}()
		for rounds := 0; rounds < 5; {
			runtime.GC()
			if got := call(t, other, "run", Budget{}, 0); !slices.Equal(got.Results, []uint64{7}) {
				t.Errorf("the other worker got %+v", got)
			}
			if started.Load() {
				rounds++
			}
		}
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want cancellation", err)
		}
	}
}

func TestTimeout(t *testing.T) {
	in := newInstance(t, compile(t, tiny(forever(code()))), Config{})
	got := call(t, in, "run", Budget{Timeout: 20 * time.Millisecond}, 0)
	if got.Status != TimedOut || got.Message != "timed out: the cap is 20ms" {
		t.Errorf("got %+v", got)
	}
}

func TestHostPointersAreChecked(t *testing.T) {
	const errFault = 21
	for _, address := range []uint32{f.PageSize - 4, math.MaxUint32 - 3, math.MaxUint32 - rewrite.Shift + 1} {
		in := newInstance(t, compile(t, importing("random_get", code().Get(0).I32(8).With(f.Call, 0).Op(f.I64ExtendI32U))), Config{})
		if got := call(t, in, "run", Budget{}, uint64(address)); !slices.Equal(got.Results, []uint64{errFault}) {
			t.Errorf("random_get at %#x: got %+v", address, got)
		}
		_, read := in.Read(address, 8)
		if _, written := in.Writable(address, 8); read || written {
			t.Errorf("the host can reach %#x", address)
		}
	}
}

func TestThereAreNoSockets(t *testing.T) {
	const errNotSupported = 58
	in := newInstance(t, compile(t, importing("sock_accept", code().Get(0).I32(0).I32(0).With(f.Call, 0).Op(f.I64ExtendI32U))), Config{})
	for fd := range uint64(5) {
		if got := call(t, in, "run", Budget{}, fd); !slices.Equal(got.Results, []uint64{errNotSupported}) {
			t.Errorf("descriptor %d: got %+v", fd, got)
		}
	}
}

// TestUnwindingIsMetered does its work on the way back from a deep recursion, where there is no
// entry or loop to be checked at. It must still be stopped within a frame of its cap.
func TestUnwindingIsMetered(t *testing.T) {
	for name, test := range map[string]struct {
		work           *f.Code
		repeats, depth int
		fuel           int // of the work
	}{
		"long":       {code().Op(f.Nop), 250_000, 1000, 1},
		"table.grow": {code().Op(f.RefFunc).I32(0).Op(f.TableGrow).Op(f.Drop), 220, 120_000, 104},
		"short fill": {code().I32(0).I32(0).I32(256).Op(f.MemoryFill), 1500, 36_000, 36},
	} {
		c := code().Get(0).Open(f.If).Get(0).I32(1).Op(f.I32Sub).With(f.Call, 0).Op(f.Drop).Op(f.End)
		*c = append(*c, slices.Repeat(*test.work, test.repeats)...)
		in := newInstance(t, compile(t, withTable(tiny(c.I64(0)))), Config{})
		got := call(t, in, "run", Budget{Fuel: 1e7}, uint64(test.depth))
		if late := in.meter.used - 1e7; got.Status != OutOfFuel || late > uint64(test.repeats*test.fuel+10) {
			t.Errorf("%s: got %+v, %d units late", name, got, late)
		}
	}
}
