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
