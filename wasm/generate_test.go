package wasm

import (
	"context"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	f "github.com/gradebox/gradebox/wasm/internal/format"
)

// numeric is the types that random programs compute with. Local i and global i have type numeric[i%5].
var numeric = []f.ValueType{f.I32, f.I64, f.F32, f.F64, f.V128}

type signature struct {
	op f.Op
	f.FuncType
}

// signatures has the type of every instruction that computes, loads or stores,
// found by asking wazero's validator which types fit the instruction's shape.
var signatures = sync.OnceValue(func() (all []signature) {
	for op := f.I32Load; op < f.NumOps; op++ {
		if !op.Defined() || op == f.MemoryGrow || f.RefNull <= op && op <= f.RefFunc || f.MemoryInit <= op && op <= f.TableFill {
			continue
		}
		t, ok := findType(op)
		if !ok {
			panic("no type fits the shape of an opcode")
		}
		all = append(all, signature{op, t})
	}
	return all
})

func findType(op f.Op) (f.FuncType, bool) {
	shape := op.Shape()
	for n := range int(math.Pow(5, float64(shape.Pops+shape.Pushes))) {
		var types []f.ValueType
		for ; len(types) < shape.Pops+shape.Pushes; n /= 5 {
			types = append(types, numeric[4-n%5])
		}
		t, body := f.FuncType{Params: types[:shape.Pops], Results: types[shape.Pops:]}, new(f.Code)
		for i := range t.Params {
			body.Get(uint32(i))
		}
		m := f.Module{Types: []f.FuncType{t}, Funcs: []f.Func{{Body: *body.Op(op).Op(f.End)}}, Memory: &f.Limits{}}
		if validate(context.Background(), m.Encode()) == nil {
			return t, true
		}
	}
	return f.FuncType{}, false
}

// A generator writes a random program that always ends. Its functions take two
// i32, return an i64 and an f64, and are exported as "a", "b" and so on.
type generator struct {
	*rand.Rand
	code   *f.Code
	callee int    // the functions that may be called
	labels []bool // for each open block, whether a bare branch may target it
	taints bool   // whether to write to tables and drop segments
}

const (
	numVariables = 10
	turnsGlobal  = numVariables // counts down the turns left to all loops
	segmentSize  = 3000
)

// dice is a source of randomness that spends a fuzzer's bytes first.
type dice struct {
	script []byte
	rand.Source
}

func (d *dice) Uint64() uint64 {
	if len(d.script) == 0 {
		return d.Source.Uint64()
	}
	roll := uint64(d.script[0])
	d.script = d.script[1:]
	return (roll + 1) * 0x9e3779b97f4a7c15
}

func randomModule(seed uint64, script []byte) *f.Module {
	g := &generator{Rand: rand.New(&dice{script, rand.NewPCG(seed, 0)})}
	g.taints = g.IntN(4) == 0
	pair := []f.ValueType{f.I64, f.F64}
	m := &f.Module{
		Types:    []f.FuncType{{Params: []f.ValueType{f.I32, f.I32}, Results: pair}, {Params: pair, Results: pair}},
		Memory:   &f.Limits{Min: 2, Max: 5, HasMax: true},
		Tables:   []f.Table{{Type: f.FuncRef, Limits: f.Limits{Min: 4, Max: 8, HasMax: true}}},
		Elements: []f.Element{{Type: f.FuncRef, Funcs: []uint32{0, 0, 0}}, {Mode: f.Passive, Type: f.FuncRef, Funcs: []uint32{f.Null, 0}}},
	}
	var filler []byte
	for source := rand.NewPCG(seed, 1); len(filler) < segmentSize; {
		filler = binary.LittleEndian.AppendUint64(filler, source.Uint64())
	}
	m.Data = []f.Data{{Mode: f.Passive, Bytes: filler}, {Offset: 900, Bytes: filler}, {Offset: 70_000, Bytes: filler}}
	var locals []f.Locals
	for i := range numVariables + 1 {
		m.Globals = append(m.Globals, f.Global{Type: numeric[i%5], Mutable: true, Init: g.constant(numeric[i%5])})
		locals = append(locals, f.Locals{Count: 1, Type: numeric[i%5]})
	}
	m.Globals[turnsGlobal].Init.Value = 60
	for g.callee = range 4 {
		m.Funcs = append(m.Funcs, f.Func{Locals: locals, Body: g.function()})
		m.Exports = append(m.Exports, f.Export{Name: string(rune('a' + g.callee)), Index: uint32(g.callee)})
	}
	return m
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) variable(t f.ValueType) uint32 {
	return uint32(slices.Index(numeric, t) + 5*g.IntN(2))
}

func (g *generator) local(t f.ValueType) uint32 { return 2 + g.variable(t) }

func (g *generator) constant(t f.ValueType) f.Instr {
	bits := func() int64 {
		return int64(pick(g, 1, 2, 7, g.Uint64(), g.Uint64(), g.Uint64(), 0, math.MaxUint64,
			0x7ff0000000000000, 0xfff4000000000123, 0x7f8000007f800000, 0xffa00001ffa00001, 0xbff00000bf800000))
	}
	in := f.Instr{Op: pickByType(t, f.I32Const, f.I64Const, f.F32Const, f.F64Const, f.V128Const), Value: bits(), High: bits()}
	if t == f.I32 {
		in.Value = int64(int32(in.Value))
	}
	return in
}

func pickByType(t f.ValueType, ops ...f.Op) f.Op { return ops[slices.Index(numeric, t)] }

func (g *generator) function() f.Code {
	g.code, g.labels = new(f.Code), []bool{false}
	g.code.Get(0).Set(2).Get(1).Op(f.I64ExtendI32U).Set(3)
	g.statements(3)
	g.results(3)
	return *g.code.Op(f.End)
}

func (g *generator) results(depth int) {
	g.value(f.I64, depth)
	g.value(f.F64, depth)
}

// takeTurn pushes whether a loop may go round again.
func (g *generator) takeTurn() {
	g.code.With(f.GlobalGet, turnsGlobal).I32(1).Op(f.I32Sub).With(f.GlobalSet, turnsGlobal).
		With(f.GlobalGet, turnsGlobal).I32(0).Op(f.I32GeS)
}

func (g *generator) open(op f.Op, target bool) {
	g.code.Open(op)
	g.labels = append(g.labels, target)
}

func (g *generator) close() {
	g.code.Op(f.End)
	g.labels = g.labels[:len(g.labels)-1]
}

// label returns a block to break out of. There must be one.
func (g *generator) label() uint32 {
	var labels []uint32
	for i, target := range g.labels {
		if target {
			labels = append(labels, uint32(len(g.labels)-1-i))
		}
	}
	return pick(g, labels...)
}
