package wasm

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	f "github.com/gradebox/gradebox/wasm/internal/format"
)

var expressionModules = flag.Uint64("expressions", 60, "how many modules of random expressions to try; try thousands after upgrading wazero")

// TestRandomExpressionsCompileCorrectly is aimed at the compiler, which fuses neighbouring
// instructions: it packs many small trees of them, with awkward constants, into each module.
func TestRandomExpressionsCompileCorrectly(t *testing.T) {
	all, integers := map[f.ValueType][]signature{}, map[f.ValueType][]signature{}
	for _, s := range signatures() {
		if len(s.Results) == 1 && !s.op.MayTrap() {
			all[s.Results[0]] = append(all[s.Results[0]], s)
			if !slices.ContainsFunc(s.Params, func(t f.ValueType) bool { return t != f.I32 && t != f.I64 }) {
				integers[s.Results[0]] = append(integers[s.Results[0]], s)
			}
		}
	}
	for seed := range *expressionModules {
		e := expressions{generator{Rand: rand.New(rand.NewPCG(seed, 2)), code: code()}, all, numeric}
		if seed%2 == 0 {
			e.ops, e.types = integers, numeric[:2]
		}
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			if compareWithOriginal(t, e.module().Encode()) != 1 {
				t.Error("the function did not return")
			}
		})
	}
}

type expressions struct {
	generator
	ops   map[f.ValueType][]signature // by result
	types []f.ValueType
}

// module stores 200 expressions. Its parameter points at its data, and is followed by a local of each type.
func (e *expressions) module() *f.Module {
	var locals []f.Locals
	for i, load := range []f.Op{f.I32Load, f.I64Load, f.I32Load + 2, f.I32Load + 3, f.V128Load} {
		e.code.Get(0).Add(f.Instr{Op: load, Value: int64(16 * i)}).Set(uint32(1 + i))
		locals = append(locals, f.Locals{Count: 1, Type: numeric[i]})
	}
	for i := range uint32(200) {
		t, address := pick(&e.generator, e.types...), 4096+16*i
		store := pickByType(t, f.I32Store, f.I64Store, f.F32Store, f.F64Store, f.V128Store)
		switch e.IntN(4) {
		case 0:
			e.tree(f.I32, 2).Open(f.If).I32(address).I32(1).Op(f.I32Store).Op(f.End)
		case 1:
			e.code.I32(address)
			e.tree(t, 1)
			e.tree(t, 1)
			e.tree(f.I32, 2).Op(f.Select).Op(store)
		default:
			e.code.I32(address)
			e.tree(t, 2+e.IntN(2)).Op(store)
		}
	}
	data := make([]byte, 100)
	for i := range data {
		data[i] = pick(&e.generator, 0, 0x7f, 0x80, 0xff, byte(e.Uint32()), byte(e.Uint32()))
	}
	m := tiny(e.code.I64(0))
	m.Funcs[0].Locals, m.Data = locals, []f.Data{{Offset: firstArgument, Bytes: data}}
	return m
}

func (e *expressions) tree(t f.ValueType, depth int) *f.Code {
	switch roll := e.IntN(10); {
	case depth > 0 && roll < 8:
		s := pick(&e.generator, e.ops[t]...)
		in := f.Instr{Op: s.op}
		for i, param := range s.Params {
			if i == 0 && s.op.HasOffset() {
				e.code.Get(0)
				in.Value = e.Int64N(64)
			} else {
				e.tree(param, depth-1-e.IntN(2))
			}
		}
		return e.code.Add(in)
	case roll%2 == 0:
		in := e.constant(t)
		if (t == f.I32 || t == f.I64) && e.IntN(3) > 0 {
			in.Value = pick[int64](&e.generator, 0, 0, 0, 1, -1, 31, 32, 33, 63, 64, 255, 4095, 4096, -4096, math.MinInt32, math.MaxInt32)
		}
		return e.code.Add(in)
	}
	return e.code.Get(uint32(1 + slices.Index(numeric, t)))
}
