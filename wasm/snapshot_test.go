package wasm

import (
	"bytes"
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	f "github.com/gradebox/gradebox/wasm/internal/format"
)

// state is what an instance holds, read without the help of its cards or its snapshot.
type state struct {
	size    uint32
	memory  []byte // with what lies past its end, which growth would expose
	globals []uint64
}

func stateOf(in *Instance) state {
	s := state{size: in.memory.engine.Size(), memory: slices.Clone(in.memory.data)}
	for _, global := range in.globals {
		s.globals = append(s.globals, global.Get())
	}
	return s
}

func (want state) mustEqual(t *testing.T, in *Instance) {
	t.Helper()
	got := stateOf(in)
	if got.size != want.size || !slices.Equal(got.globals, want.globals) {
		t.Fatalf("size %d and globals %x, want %d and %x", got.size, got.globals, want.size, want.globals)
	}
	if !bytes.Equal(got.memory, want.memory) {
		at := 0
		for got.memory[at] == want.memory[at] {
			at++
		}
		t.Fatalf("memory differs from the snapshot at %d", at)
	}
}

// TestRecordsLeaveNoTrace runs random programs, which trap, grow, run out of fuel and write to
// tables, on records that the host writes, in several orders and on a clone.
func TestRecordsLeaveNoTrace(t *testing.T) {
	statuses := map[Status]int{}
	for seed := range uint64(150) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			play := func(in *Instance, record uint64) Outcome {
				random := rand.New(rand.NewPCG(seed, record))
				address := random.Uint32N(100_000)
				view, _ := in.Writable(address, random.Uint32N(3000))
				for i := range view {
					view[i] = byte(i) | 1
				}
				budget := Budget{Fuel: 1 + random.Uint64N(3000)}
				return call(t, in, string(rune('a'+record%4)), budget, uint64(address), random.Uint64N(100_000))
			}
			in := newInstance(t, compile(t, randomModule(seed, nil)), Config{
				Memory: 4 * f.PageSize,
				Setup: func(_ context.Context, in *Instance) error {
					play(in, 100)
					return nil
				},
			})
			snapshot := stateOf(in)
			clone := must(in.Clone(t.Context()))
			defer clone.Close()
			snapshot.mustEqual(t, clone)

			first := map[int]Outcome{}
			for round, in := range []*Instance{in, in, clone} {
				for _, record := range rand.New(rand.NewPCG(seed, uint64(round))).Perm(12) {
					got := play(in, uint64(record))
					if want, seen := first[record]; seen && !reflect.DeepEqual(got, want) {
						t.Fatalf("record %d gave %+v, and before %+v", record, got, want)
					}
					first[record] = got
					statuses[got.Status]++
					reset(t, in)
					snapshot.mustEqual(t, in)
				}
			}
		})
	}
	for _, status := range []Status{OK, Trapped, OutOfFuel, OutOfMemory} {
		if statuses[status] == 0 {
			t.Errorf("no record ended as %v", status)
		}
	}
}

// TestStoresThatMoveInALoop stores through one local before a loop, and in it at a new address on each turn.
func TestStoresThatMoveInALoop(t *testing.T) {
	c := code().Get(0).I32(1).Op(f.I32Store).Open(f.Loop).Get(0).I32(1).Op(f.I32Store)
	c.Get(0).I32(5000).Op(f.I32Add).Tee(0).I32(60_000).Op(f.I32LtU).With(f.BrIf, 0).Op(f.End).I64(0)
	in := newInstance(t, compile(t, tiny(c)), Config{})
	snapshot := stateOf(in)
	call(t, in, "run", Budget{}, 0)
	reset(t, in)
	snapshot.mustEqual(t, in)
}

// TestStateOutsideMemoryIsReset has each record probe some state, and then change it so that the probe would trap.
func TestStateOutsideMemoryIsReset(t *testing.T) {
	null := f.Instr{Op: f.RefNull, Value: int64(f.FuncRef)}
	callFirst := func() *f.Code { return code().I32(0).With(f.CallIndirect, 1) }
	trapIf := func(c *f.Code) *f.Code { return c.Open(f.If).Op(f.Unreachable).Op(f.End) }
	const refIsNull, v128AnyTrue f.Op = 0xd1, f.V128Load + 0x53
	for name, c := range map[string]*f.Code{
		"table.set":  callFirst().I32(0).Add(null).Op(f.TableSet),
		"table.fill": callFirst().I32(0).Add(null).I32(1).Op(f.TableFill),
		"table.copy": callFirst().I32(0).I32(1).I32(1).Op(f.TableCopy),
		"table.init": callFirst().I32(0).I32(0).I32(1).With(f.TableInit, 1),
		"table.grow": trapIf(code().Add(null).I32(1).Op(f.TableGrow).I32(1000).Op(f.I32Ne)),
		"elem.drop":  code().I32(0).I32(1).I32(0).With(f.TableInit, 1).With(f.ElemDrop, 1),
		"data.drop":  code().I32(0).I32(0).I32(1).Op(f.MemoryInit).Op(f.DataDrop),
		"reference":  trapIf(code().Op(f.GlobalGet).Op(refIsNull)).Add(null).Op(f.GlobalSet),
		"vector":     trapIf(code().With(f.GlobalGet, 1).Op(v128AnyTrue)).Add(f.Instr{Op: f.V128Const, High: 1}).With(f.GlobalSet, 1),
	} {
		m := withTable(tiny(c.I64(0)))
		m.Types, m.Funcs = append(m.Types, f.FuncType{}), append(m.Funcs, f.Func{Type: 1, Body: *code().Op(f.End)})
		m.Elements = []f.Element{{Type: f.FuncRef, Funcs: []uint32{1}}, {Mode: f.Passive, Type: f.FuncRef, Funcs: []uint32{f.Null}}}
		m.Data = []f.Data{{Mode: f.Passive, Bytes: []byte{1}}}
		m.Globals = []f.Global{
			{Type: f.FuncRef, Mutable: true, Init: f.Instr{Op: f.RefFunc}},
			{Type: f.V128, Mutable: true, Init: f.Instr{Op: f.V128Const}},
		}
		in := newInstance(t, compile(t, m), Config{})
		for range 2 {
			first, second := call(t, in, "run", Budget{}, 0), call(t, in, "run", Budget{}, 0)
			if first.Status != OK || second.Status != Trapped {
				t.Errorf("%s: got %v and then %v, want ok and then a trap", name, first.Status, second.Status)
			}
			reset(t, in)
		}
	}
}
