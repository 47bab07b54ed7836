package wasm

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	f "github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
)

func TestRandomProgramsBehaveAsWritten(t *testing.T) {
	returned := 0
	for seed := range uint64(300) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			binary := randomModule(seed, nil).Encode()
			if _, _, err := instrument(t.Context(), must(decode(binary))); err != nil {
				t.Fatal(err)
			}
			returned += compareWithOriginal(t, binary)
		})
	}
	if returned < 500 {
		t.Errorf("only %d of 1200 calls returned: the programs trap too early to test much", returned)
	}
}

// FuzzRewrite takes its input as a module if it looks like one, and else as the choices of a random program.
func FuzzRewrite(fuzz *testing.F) {
	for _, name := range []string{
		"block.0", "br_table.0", "bulk.1", "call_indirect.0", "fac.0", "float_exprs.0", "func.0", "if.0", "loop.0", "memory_copy.0",
		"memory_grow.0", "ref_func.1", "select.0", "simd_lane.0", "simd_store8_lane.0", "start.3", "table_fill.0", "table_grow.0", "unwind.0",
	} {
		fuzz.Add(must(os.ReadFile(filepath.Join(specDir(), name+".wasm"))))
	}
	for seed := range uint64(8) {
		fuzz.Add(randomModule(seed, nil).Encode())
		fuzz.Add(bytes.Repeat(fmt.Append(nil, seed*seed*seed), int(seed)))
	}
	fuzz.Fuzz(func(t *testing.T, input []byte) {
		if !bytes.HasPrefix(input, []byte("\x00asm")) {
			input = randomModule(uint64(len(input)), input).Encode()
		} else if m, err := f.Decode(input); err == nil && m.FromGo {
			input = m.Encode() // one that breaks Go's conventions need not behave as written
		}
		compareWithOriginal(t, input)
	})
}

const firstArgument = cardSize - 4

// compareWithOriginal calls every export, in the sandbox and in wazero's interpreter, and
// compares results, traps, fuel and memory. It returns how many calls ended without a trap.
func compareWithOriginal(t *testing.T, binary []byte) (returned int) {
	const memoryCap = 8 * f.PageSize
	budget := Budget{Fuel: 1e6}
	m, err := Cache{}.Compile(t.Context(), binary)
	if err != nil {
		if !isRefusal(err) {
			t.Fatal(err)
		}
		return 0
	}
	defer m.Close()
	in, err := m.NewInstance(t.Context(), Config{Memory: memoryCap, Start: budget})
	if _, didNotStart := err.(*StartError); didNotStart { //nolint:errorlint // it is never wrapped
		return 0
	} else if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	decoded := must(f.Decode(binary))
	if len(decoded.Imports) > 0 || m.Func("_initialize") != nil {
		return 0
	}
	before := stateOf(in)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter().
		WithCloseOnContextDone(true).WithMemoryLimitPages(memoryCap/f.PageSize))
	defer runtime.Close(ctx)
	anonymous := wazero.NewModuleConfig().WithName("").WithStartFunctions()
	references := []api.Module{must(runtime.InstantiateWithConfig(ctx, withPlainRules(decoded).Encode(), anonymous))}
	if runsAsIs(decoded, binary) {
		references = append(references, must(runtime.InstantiateWithConfig(ctx, binary, anonymous)))
	}
	counter := references[0].ExportedGlobal(counterName).(api.MutableGlobal)

	for _, export := range decoded.Exports[:min(len(decoded.Exports), 20)] {
		if export.Kind != f.KindFunc {
			continue
		}
		params, _ := words(decoded.TypeOf(export.Index).Params, []uint64{firstArgument, 5, 66_000})
		in.beginRecord()
		counter.Set(0)
		got := call(t, in, export.Name, budget, params...)
		if got.Status == OutOfFuel || got.Message == "trap: "+stackExhausted {
			break
		}
		for _, reference := range references {
			want, err := reference.ExportedFunction(export.Name).Call(ctx, params...)
			if err != nil {
				trap, _ := trapName(err)
				if trap == stackExhausted { // the interpreter's is shallower
					return returned
				}
				if got.Message != "trap: "+trap && got.Status != OutOfMemory {
					t.Fatalf("%s: got %+v, want %v", export.Name, got, err)
				}
			} else if types := decoded.TypeOf(export.Index).Results; got.Status != OK || !sameValues(types, got.Results, want) {
				t.Fatalf("%s: got %#x (%s), want %#x", export.Name, got.Results, got.Message, want)
			}
			if decoded.Memory != nil {
				want, _ := reference.Memory().Read(0, reference.Memory().Size())
				if view, _ := in.Read(0, uint32(got.Memory)); !bytes.Equal(view, want) {
					t.Fatalf("%s: the memories differ", export.Name)
				}
			}
		}
		if got.Status == OK {
			if returned++; got.Fuel != counter.Get() {
				t.Fatalf("%s: used %d fuel, want %d", export.Name, got.Fuel, counter.Get())
			}
		}
	}
	reset(t, in)
	before.mustEqual(t, in)
	return returned
}

// words returns arguments for some types, and for each word the bits that count in a result.
func words(types []f.ValueType, numbers []uint64) (values, masks []uint64) {
	for i, t := range types {
		switch n := numbers[i%len(numbers)]; t {
		case f.I32, f.F32:
			values, masks = append(values, n), append(masks, 1<<32-1)
		case f.V128:
			values, masks = append(values, n, ^n), append(masks, 1<<64-1, 1<<64-1)
		case f.FuncRef, f.ExternRef:
			values, masks = append(values, 0), append(masks, 0)
		default:
			values, masks = append(values, n), append(masks, 1<<64-1)
		}
	}
	return values, masks
}

func sameValues(types []f.ValueType, a, b []uint64) bool {
	_, masks := words(types, []uint64{0})
	for i, mask := range masks {
		if a[i]&mask != b[i]&mask {
			return false
		}
	}
	return true
}

// runsAsIs reports whether the very bytes of a module can serve as a reference:
// its NaNs and table sizes are not ours to decide, and it has no names for wazero to parse.
func runsAsIs(m *f.Module, binary []byte) bool {
	for _, function := range m.Funcs {
		for in := range function.Body.All() {
			if in.Op.Shape().MakesNaN != f.NoFloats || in.Op == f.TableGrow {
				return false
			}
		}
	}
	return !bytes.Contains(binary, []byte("name"))
}

const counterName = "the fuel counter"

// withPlainRules returns the module with the documented rules for fuel and NaNs applied to every instruction, with no cleverness.
func withPlainRules(original *f.Module) *f.Module {
	m := *original
	bounded, _, _ := rewrite.Rewrite(original)
	m.Tables, m.Funcs, m.Globals = bounded.Tables, slices.Clone(m.Funcs), slices.Clone(m.Globals)
	scratch := func(t f.ValueType) uint32 { return uint32(len(original.Globals) + slices.Index(numeric, t)) }
	for _, t := range numeric {
		zero := f.Instr{Op: pickByType(t, f.I32Const, f.I64Const, f.F32Const, f.F64Const, f.V128Const)}
		m.Globals = append(m.Globals, f.Global{Type: t, Mutable: true, Init: zero})
	}
	counter, length := scratch(f.I64), scratch(f.I32)
	m.Exports = append(slices.Clone(m.Exports), f.Export{Name: counterName, Kind: f.KindGlobal, Index: counter})

	for i, function := range m.Funcs {
		code := new(f.Code)
		count := func(fuel *f.Code) { fuel.With(f.GlobalGet, counter).Op(f.I64Add).With(f.GlobalSet, counter) }
		canonicalise := func(t f.ValueType, nan f.Instr, equal, choose f.Op) {
			value := scratch(t)
			code.With(f.GlobalSet, value).With(f.GlobalGet, value).Add(nan).With(f.GlobalGet, value).With(f.GlobalGet, value).Op(equal).Op(choose)
		}
		for in := range function.Body.All() {
			switch in.Op {
			case f.Block:
				code.Add(in)
				continue
			case f.Loop:
				count(code.Add(in).I64(1))
				continue
			case f.MemoryGrow, f.TableGrow:
				count(code.I64(100))
			case f.MemoryFill, f.MemoryCopy, f.MemoryInit:
				count(code.With(f.GlobalSet, length).With(f.GlobalGet, length).With(f.GlobalGet, length).I32(3).Op(f.I32ShrU).Op(f.I64ExtendI32U))
			case f.TableFill, f.TableCopy, f.TableInit:
				count(code.With(f.GlobalSet, length).With(f.GlobalGet, length).With(f.GlobalGet, length).Op(f.I64ExtendI32U))
			}
			count(code.I64(1))
			code.Add(in)
			const twoNaNs = canonicalNaN32<<32 | canonicalNaN32
			switch in.Op.Shape().MakesNaN {
			case f.OneF32:
				canonicalise(f.F32, f.Instr{Op: f.F32Const, Value: canonicalNaN32}, f.F32Eq, f.Select)
			case f.OneF64:
				canonicalise(f.F64, f.Instr{Op: f.F64Const, Value: canonicalNaN64}, f.F64Eq, f.Select)
			case f.FourF32:
				canonicalise(f.V128, f.Instr{Op: f.V128Const, Value: twoNaNs, High: twoNaNs}, f.F32x4Eq, f.V128Bitselect)
			case f.TwoF64:
				canonicalise(f.V128, f.Instr{Op: f.V128Const, Value: canonicalNaN64, High: canonicalNaN64}, f.F64x2Eq, f.V128Bitselect)
			}
		}
		m.Funcs[i].Body = *code
	}
	return &m
}
