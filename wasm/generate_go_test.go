package wasm

import (
	"math/rand/v2"
	"slices"

	f "github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
)

// goMark is the custom section by which Go's linker signs a module.
const goMark = "\x00\x21\x09producersGo cmd/compile\x08go1.26.8"

// A goGenerator writes random programs as Go's compiler does, with any jumps between their segments.
type goGenerator struct {
	*rand.Rand
	code    *f.Code
	callees uint32
	frame   uint32
	pcs     []uint32 // the segment of each
	outside uint32   // the label that unwinds, from the top of the present segment
	loops   bool
}

// The variables of such a program.
const (
	goPC, goSP, goRegister, goPointer, goLocals = 0, 1, 2, 6, 8
	goSPGlobal, goTurns                         = 0, 1
	goMover, goUnwinder                         = 0, 1 // functions
)

// randomGoModule exports "a", "b" and so on, which each start or resume a function.
func randomGoModule(seed uint64) []byte {
	g := &goGenerator{Rand: rand.New(rand.NewPCG(seed, 2))}
	number := func(n int64) f.Global {
		return f.Global{Type: f.I32, Mutable: true, Init: f.Instr{Op: f.I32Const, Value: n}}
	}
	i32 := []f.ValueType{f.I32}
	filler := make([]byte, 60_000)
	for i := range filler {
		filler[i] = byte(g.IntN(3))
	}
	m := &f.Module{
		Types:   []f.FuncType{{Params: i32, Results: i32}},
		Memory:  &f.Limits{Min: 2},
		Globals: []f.Global{number(0), number(0)},
		Data:    []f.Data{{Offset: 100, Bytes: filler[:50]}, {Offset: 200, Bytes: filler}, {Offset: 70_000, Bytes: filler}},
		Funcs: []f.Func{
			{Body: *code().With(f.GlobalGet, goSPGlobal).I32(8+40).Op(f.I32Add).With(f.GlobalSet, goSPGlobal).I32(0).Op(f.End)},
			{Body: *code().I32(1).Op(f.End)},
		},
	}
	var starters []f.Func
	for g.callees = 2; g.callees < 6; g.callees++ {
		body, entries := g.function()
		m.Funcs = append(m.Funcs, f.Func{Locals: []f.Locals{{Count: 1, Type: f.I32}, {Count: goLocals - 2, Type: f.I64}}, Body: body})
		for _, pc := range []uint32{0, entries[g.IntN(len(entries))]} {
			starters = append(starters, f.Func{Body: *code().I32(uint32(90_000+8*g.IntN(1000))).With(f.GlobalSet, goSPGlobal).
				I32(60).With(f.GlobalSet, goTurns).I32(pc).With(f.Call, g.callees).Op(f.End)})
		}
	}
	for i, starter := range starters {
		m.Exports = append(m.Exports, f.Export{Name: string(rune('a' + i)), Index: uint32(len(m.Funcs))})
		m.Funcs = append(m.Funcs, starter)
	}
	return append(m.Encode(), goMark...)
}

// function also returns the pcs at which it may be entered.
func (g *goGenerator) function() (_ f.Code, entries []uint32) {
	segments := 2 + g.Uint32N(1<<g.IntN(7))
	g.code, g.pcs, g.loops = code(), nil, g.IntN(5) > 0
	g.frame = 16 + 8*g.Uint32N(1<<g.IntN(11))
	g.reloadSP().Open(f.Block)
	if g.loops {
		g.code.Open(f.Loop)
	}
	for s := range segments {
		g.code.Open(f.Block)
		g.pcs = append(g.pcs, slices.Repeat([]uint32{s}, 1+g.IntN(3))...)
	}
	g.code.Get(goPC).Add(f.Instr{Op: f.BrTable, Labels: g.pcs[:len(g.pcs)-1], Index: segments - 1})
	isEntry := true
	for s := range segments {
		if g.code.Op(f.End); g.loops {
			g.outside = segments - s
		} else {
			g.outside = segments - s - 1
		}
		switch {
		case s == 0:
			g.moveSP(f.I32Sub, g.frame)
		case g.IntN(12) == 0: // as where a panic is recovered from
			entries = append(entries, uint32(slices.Index(g.pcs, s)))
			g.call(goMover, 0)
			isEntry = true
			continue
		}
		if isEntry {
			entries = append(entries, uint32(slices.Index(g.pcs, s)))
			g.reloadRegisters()
		}
		for range g.IntN(6) {
			g.statement()
		}
		if isEntry = g.IntN(3) == 0; isEntry {
			g.call(g.Uint32N(g.callees), 0)
		} else if g.IntN(8) == 0 {
			g.leave()
		} else if g.loops && g.IntN(4) == 0 && s < segments-1 {
			g.jump(s+1, 0)
		}
	}
	if g.IntN(8) > 0 {
		g.leave()
	}
	if g.loops {
		g.code.Op(f.End)
	}
	return *g.code.Op(f.Unreachable).Op(f.End).I32(1).Op(f.End), entries
}

func (g *goGenerator) reloadSP() *f.Code { return g.code.With(f.GlobalGet, goSPGlobal).Set(goSP) }

func (g *goGenerator) moveSP(op f.Op, by uint32) {
	g.code.Get(goSP).I32(by).Op(op).Tee(goSP).With(f.GlobalSet, goSPGlobal)
}

// reloadRegisters leaves nothing in a local from before a call.
func (g *goGenerator) reloadRegisters() {
	for r := uint32(goRegister); r < goPointer; r++ {
		g.load(r)
	}
	for r := uint32(goPointer); r < goLocals; r++ {
		g.code.I64(int64(rewrite.Overhang + cardSize*g.IntN(50) - g.IntN(500) + 500)).Set(r)
	}
}

func (g *goGenerator) call(function, depth uint32) {
	if function == goUnwinder && depth == 0 && g.IntN(4) > 0 {
		function = goMover
	}
	g.moveSP(f.I32Sub, 8)
	g.code.Get(goSP).I64(g.Int64()).Op(f.I64Store).I32(0).With(f.Call, function)
	g.reloadSP().With(f.BrIf, g.outside+depth)
}

func (g *goGenerator) leave() {
	g.moveSP(f.I32Add, g.frame)
	g.moveSP(f.I32Add, 8)
	g.code.I32(0).Op(f.Return)
}

// jump goes to any segment from the first on.
func (g *goGenerator) jump(first, depth uint32) {
	start := slices.Index(g.pcs, first)
	g.code.I32(uint32(start+g.IntN(len(g.pcs)+1-start))).Set(goPC).With(f.Br, g.outside-1+depth)
}

func (g *goGenerator) register() uint32 { return goRegister + g.Uint32N(goPointer-goRegister) }

// address pushes a place in the frame, or else near a pointer, and returns an offset to go with it.
func (g *goGenerator) address(inFrame bool) int64 {
	offset := int64(g.Uint32N(g.frame + 32))
	switch spelling := g.IntN(2); {
	case inFrame && spelling == 0:
		g.code.Get(goSP)
		return offset
	case inFrame:
		g.code.Get(goSP).Op(f.I64ExtendI32U).I64(offset).Op(f.I64Add).Op(f.I32WrapI64)
	case spelling == 0:
		g.code.Get(goPointer + g.Uint32N(2)).Op(f.I32WrapI64)
	default:
		g.code.Get(goPointer + g.Uint32N(2)).I64(int64(g.IntN(600) - 100)).Op(f.I64Add).Op(f.I32WrapI64)
	}
	return int64(g.IntN(2) * g.IntN(400))
}

func (g *goGenerator) load(register uint32) {
	offset := g.address(true)
	g.code.Add(f.Instr{Op: f.I64Load, Value: offset}).Set(register)
}

func (g *goGenerator) statement() {
	const i64Load8S f.Op = 0x30
	switch roll := g.IntN(12); {
	case roll < 4:
		offset := g.address(g.IntN(2) == 0)
		g.code.Get(g.register()).I64(g.Int64N(3)).Op(f.I64Add)
		g.code.Add(f.Instr{Op: []f.Op{f.I64Store, f.I64Store8, f.I64Store32}[g.IntN(3)], Value: offset})
	case roll < 6:
		offset := g.address(g.IntN(2) == 0)
		g.code.Add(f.Instr{Op: i64Load8S + f.Op(g.IntN(6)), Value: offset}).Set(g.register())
	case roll < 7:
		r := goPointer + g.Uint32N(2)
		g.code.Op(f.Nop).Get(r).I64(700).Op(f.I64Add).I64(0xffff).Op(f.I64And).I64(128).Op(f.I64Or).Set(r)
	case roll < 8:
		g.address(g.IntN(2) == 0)
		g.address(g.IntN(2) == 0)
		g.code.I32(g.Uint32N(140)).Op([]f.Op{f.MemoryCopy, f.MemoryFill}[g.IntN(2)])
	case roll < 9:
		g.condition()
		g.code.Get(g.register()).I64(3).Op(f.I64Eq).Op(f.I32And).Open(f.If)
		g.call(goUnwinder, 1)
		g.code.Op(f.End)
	case g.loops:
		g.code.With(f.GlobalGet, goTurns).I32(1).Op(f.I32Sub).With(f.GlobalSet, goTurns).With(f.GlobalGet, goTurns).I32(0).Op(f.I32LtS).Open(f.If)
		g.leave()
		g.code.Op(f.End)
		g.condition()
		g.code.Open(f.If)
		g.jump(1, 1)
		g.code.Op(f.End)
	}
}

// condition pushes a comparison, widened and negated any number of times.
func (g *goGenerator) condition() {
	if g.code.Get(g.register()); g.IntN(3) == 0 {
		g.code.Op([]f.Op{f.I64Eqz, f.I32WrapI64}[g.IntN(2)])
	} else {
		g.code.Get(g.register()).Op(f.I64Eq + f.Op(g.IntN(10)))
	}
	for range g.IntN(4) {
		switch r := g.register(); g.IntN(4) {
		case 0:
			g.code.Op(f.I32Eqz)
		case 1:
			g.code.Op(f.I64ExtendI32U).Op(f.I64Eqz)
		case 2:
			g.code.Op(f.I64ExtendI32U).Op(f.I32WrapI64)
		default:
			g.code.Op(f.I64ExtendI32U).Set(r).Op(f.Nop).Get(r).Op(f.I64Eqz)
		}
	}
}
