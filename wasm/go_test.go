package wasm

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	f "github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
)

func TestRandomGoProgramsBehaveAsWritten(t *testing.T) {
	returned := 0
	for seed := range uint64(200) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			binary := randomGoModule(seed)
			rewritten, _, err := rewrite.Rewrite(must(decode(binary)))
			if err != nil {
				t.Fatal(err)
			}
			dispatchers := 0
			for _, function := range rewritten.Funcs {
				for in := range function.Body.All() {
					if in.Op == f.BrTable {
						dispatchers++
					}
				}
			}
			if dispatchers > 0 {
				t.Fatalf("%d functions were not taken for Go's", dispatchers)
			}
			returned += compareWithOriginal(t, binary)
		})
	}
	if returned < 1000 {
		t.Errorf("only %d of 1600 calls returned: the programs trap too early to test much", returned)
	}
}

// TestGoRunsAsItWouldUnmarked has the real runtime switch goroutines, recover and move stacks.
func TestGoRunsAsItWouldUnmarked(t *testing.T) {
	unmarked := bytes.ReplaceAll(reactorBinary(), []byte("Go cmd/compile"), []byte("another person"))
	module := must(Cache{}.Compile(t.Context(), unmarked))
	defer module.Close()
	plain, straightened := newInstance(t, module, Config{}), newInstance(t, goReactor(), Config{})
	snapshot := stateOf(straightened)
	for _, request := range []string{"churn 3", "hoard 10", "panic now", "count"} {
		got, want := askReactor(t, straightened, request), askReactor(t, plain, request)
		if got.Status != OK { // the count at a trap depends on where slices end
			got.Fuel = want.Fuel
		}
		if !reflect.DeepEqual(got, want) || !bytes.Equal(straightened.memory.data, plain.memory.data) {
			t.Errorf("%s: got %+v, want %+v and the same memory", request, got, want)
		}
	}
	reset(t, straightened)
	snapshot.mustEqual(t, straightened)
}

// TestFalseGoModulesLeaveNoTrace damages the code of Go programs, so that they break its conventions.
func TestFalseGoModulesLeaveNoTrace(t *testing.T) {
	ran := 0
	for seed := range uint64(300) {
		m, random := must(f.Decode(randomGoModule(seed))), rand.New(rand.NewPCG(seed, 3))
		for i, function := range m.Funcs {
			damaged := code()
			for in := range function.Body.All() {
				switch {
				case random.IntN(25) > 0:
				case in.Op == f.I32Const || in.Op == f.I64Const || in.Op.HasOffset():
					in.Value = int64(random.IntN(1 << random.IntN(18)))
				case in.Op == f.I32Add || in.Op == f.I32Sub:
					in.Op = f.I32Add + f.I32Sub - in.Op
				case (in.Op == f.LocalGet || in.Op == f.LocalTee) && in.Index <= goSP && i > goUnwinder && len(function.Locals) > 0:
					in.Index = goSP - in.Index
				}
				damaged.Add(in)
			}
			m.Funcs[i].Body = *damaged
		}
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			module := must(Cache{}.Compile(t.Context(), append(m.Encode(), goMark...)))
			defer module.Close()
			in := newInstance(t, module, Config{Memory: 2 * f.PageSize})
			snapshot := stateOf(in)
			for _, export := range m.Exports {
				if call(t, in, export.Name, Budget{Fuel: 1e5}, 0).Fuel > 200 {
					ran++
				}
				reset(t, in)
				snapshot.mustEqual(t, in)
			}
		})
	}
	if ran < 500 {
		t.Errorf("only %d calls got far", ran)
	}
}

// TestGoCommandStoresInItsFrameAroundItsFirstRead has a frame outlive the point where the cards are cleared.
func TestGoCommandStoresInItsFrameAroundItsFirstRead(t *testing.T) {
	const reader, counter, stack = 2, 3, 9000 // two functions, and an address
	g := &goGenerator{Rand: rand.New(rand.NewPCG(0, 0)), code: code(), frame: 16, outside: 1}
	increment := func() { g.code.Get(goSP).Get(goSP).Op(f.I32Load).I32(1).Op(f.I32Add).Op(f.I32Store) }
	g.reloadSP().Open(f.Block).Open(f.Block).Open(f.Block).Get(goPC).Add(f.Instr{Op: f.BrTable, Labels: []uint32{0}, Index: 1}).Op(f.End)
	g.moveSP(f.I32Sub, g.frame)
	increment()
	g.call(reader, 0)
	g.code.Op(f.End)
	increment()
	g.leave()

	m := importing("fd_read", code().I32(stack).With(f.GlobalSet, goSPGlobal).I32(0).With(f.Call, counter).Op(f.Drop))
	m.Types[0], m.Exports[0].Name = f.FuncType{}, "_start"
	m.Types = append(m.Types, f.FuncType{Params: []f.ValueType{f.I32}, Results: []f.ValueType{f.I32}})
	m.Globals = []f.Global{{Type: f.I32, Mutable: true, Init: f.Instr{Op: f.I32Const}}}
	read := code().I32(0).I32(0).I32(0).I32(0).With(f.Call, 0).With(f.GlobalGet, goSPGlobal).I32(8).Op(f.I32Add).With(f.GlobalSet, goSPGlobal)
	m.Funcs = append(m.Funcs, f.Func{Type: uint32(len(m.Types) - 1), Body: *read.Op(f.End)},
		f.Func{Type: uint32(len(m.Types) - 1), Locals: []f.Locals{{Count: 1, Type: f.I32}}, Body: *g.code.Op(f.End).I32(1).Op(f.End)})
	module := must(Cache{}.Compile(t.Context(), append(m.Encode(), goMark...)))
	defer module.Close()
	in := newInstance(t, module, Config{})
	for range 3 {
		got := askCommand(t, in, "")
		if count, _ := in.Read(stack-g.frame, 1); got.Status != OK || count[0] != 2 {
			t.Fatalf("got %+v and a count of %d, want 2", got, count[0])
		}
	}
}
