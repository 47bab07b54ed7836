package wasm

import (
	"math"

	f "github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
)

func (g *generator) statements(depth int) {
	for range 1 + g.IntN(5) {
		g.statement(depth)
	}
}

func (g *generator) statement(depth int) {
	t := pick(g, numeric...)
	switch roll := g.IntN(24); {
	case roll < 8:
		g.apply(func(s signature) bool { return s.op.Stores() == t }, 2)
	case roll < 10:
		g.code.I32(g.place()).Set(g.local(f.I32))
	case roll < 12:
		g.value(t, 3)
		g.code.Set(g.local(t))
	case roll < 13 && (t != f.V128 || g.taints):
		g.value(t, 3)
		g.code.With(f.GlobalSet, g.variable(t))
	case roll < 15:
		g.bulk()
	case roll < 16 && g.taints:
		g.taint()
	case roll < 18 && g.callee > 0:
		g.address()
		g.address()
		if g.IntN(2) == 0 {
			g.code.With(f.Call, uint32(g.IntN(g.callee)))
		} else {
			g.code.I32(uint32(g.IntN(3))).Op(f.CallIndirect)
		}
		g.code.Set(g.local(f.F64)).Set(g.local(f.I64))
	case depth > 0:
		g.control(depth - 1)
	}
}

func (g *generator) control(depth int) {
	switch g.IntN(6) {
	case 0, 1:
		g.value(f.I32, 2)
		g.open(f.If, true)
		g.statements(depth)
		if g.IntN(2) == 0 {
			g.code.Op(f.Else)
			g.statements(depth)
		}
	case 2:
		g.open(f.Loop, false)
		g.statements(depth)
		g.code.I32(1500).Get(2).Op(f.I32Add).I32(0xffff).Op(f.I32And).Set(2)
		g.takeTurn()
		g.code.With(f.BrIf, 0)
	case 3: // operands pass through a loop and its branch
		g.results(2)
		g.code.Add(f.Instr{Op: f.Loop, Value: 1})
		g.labels = append(g.labels, false)
		g.statements(depth)
		g.takeTurn()
		g.code.With(f.BrIf, 0)
		g.close()
		g.code.Set(g.local(f.F64)).Set(g.local(f.I64))
		return
	default:
		g.open(f.Block, true)
		g.statements(depth)
		g.leave()
		g.statements(depth)
	}
	g.close()
}

func (g *generator) leave() {
	switch roll := g.IntN(20); {
	case roll < 12:
		g.value(f.I32, 2)
		g.code.With(f.BrIf, g.label())
	case roll < 15:
		g.value(f.I32, 2)
		g.code.Add(f.Instr{Op: f.BrTable, Labels: []uint32{g.label(), g.label()}, Index: g.label()})
	case roll < 17:
		g.code.With(f.Br, g.label())
	case roll < 19:
		g.results(2)
		g.value(f.I32, 1)
		g.code.With(f.BrIf, uint32(len(g.labels)-1)).Op(f.Drop).Op(f.Drop)
	default:
		g.results(2)
		g.code.Op(pick(g, f.Return, f.Return, f.Unreachable))
	}
}

func (g *generator) bulk() {
	op := pick(g, f.MemoryFill, f.MemoryCopy, f.MemoryInit, f.MemoryGrow)
	switch op {
	case f.MemoryGrow:
		g.code.I32(pick[uint32](g, 0, 1, 2, math.MaxUint32)).Op(op).Op(f.Drop)
		g.code.Op(f.MemorySize).I32(f.PageSize).Op(i32Mul).I32(uint32(2000 + g.IntN(2000))).Op(f.I32Sub).Set(g.local(f.I32))
		return
	case f.MemoryCopy:
		g.address()
		g.address()
	default:
		g.address()
		g.code.I32(uint32(1 + g.IntN(200)))
	}
	g.code.I32(uint32(pick(g, 0, 1, 8+g.IntN(125), 8*g.IntN(18), rewrite.Overhang, rewrite.Overhang+1, g.IntN(2500)))).Op(op)
}

const i32Mul f.Op = 0x6c

func (g *generator) taint() {
	small := func() *f.Code { return g.code.I32(uint32(g.IntN(2))) }
	switch op := pick(g, f.TableSet, f.TableGrow, f.TableFill, f.TableCopy, f.TableInit, f.ElemDrop, f.DataDrop); op {
	case f.TableSet:
		small().Add(f.Instr{Op: f.RefNull, Value: int64(f.FuncRef)}).Op(op)
	case f.TableGrow:
		g.code.Op(f.RefFunc).I32(3).Op(op).Set(g.local(f.I32))
	case f.TableFill:
		small().Op(f.RefFunc).I32(3).Op(op)
	case f.TableCopy:
		small().I32(2).I32(2).Op(op)
	case f.TableInit:
		small().I32(0).I32(2).With(op, 1)
	case f.ElemDrop:
		g.code.With(op, 1)
	default:
		g.code.Op(op)
	}
}

// place returns an address that is usually near the end of a card, and now and then out of bounds.
func (g *generator) place() uint32 {
	if g.IntN(150) == 0 {
		return pick[uint32](g, 2*f.PageSize-3, math.MaxUint32, math.MaxUint32-rewrite.Shift+5)
	}
	return uint32((1+g.IntN(110))*cardSize - pick(g, 1, 3, 15, g.IntN(cardSize)))
}

func (g *generator) address() {
	switch g.IntN(8) {
	case 0:
		g.code.I32(g.place())
	case 1:
		g.value(f.I32, 2)
		g.code.I32(0xffff).Op(f.I32And).Tee(g.local(f.I32))
	case 2:
		g.code.Get(0).Op(f.I64ExtendI32U).I64(int64(g.IntN(600) - 100)).Op(f.I64Add).Op(f.I32WrapI64)
	case 3:
		g.code.Get(uint32(g.IntN(2))).I32(uint32(g.IntN(600) - 100)).Op(f.I32Add)
	case 4:
		g.code.Get(g.local(f.I32)).I32(0x3ffff >> g.IntN(3) >> 1).Op(f.I32And).Tee(uint32(g.IntN(2)))
	default:
		g.code.Get(uint32(g.IntN(3)))
	}
}

func (g *generator) value(t f.ValueType, depth int) {
	switch roll := g.IntN(12); {
	case roll < 7 && depth > 0:
		floats := g.IntN(3) == 0 && t != f.I32 && t != f.I64
		g.apply(func(s signature) bool {
			return len(s.Results) == 1 && s.Results[0] == t && (!floats || s.op.Shape().MakesNaN != f.NoFloats)
		}, depth-1)
	case roll < 8 && depth > 1:
		g.code.Add(f.Instr{Op: f.Block, Value: f.BlockOf(t)})
		g.labels = append(g.labels, false)
		g.value(t, depth-1)
		g.statement(0)
		g.close()
	case roll < 9:
		g.code.Get(g.local(t))
	case roll < 10:
		g.code.With(f.GlobalGet, g.variable(t))
	default:
		g.code.Add(g.constant(t))
	}
}

// apply writes a random instruction of some kind, with its operands.
func (g *generator) apply(fits func(signature) bool, depth int) {
	var choices []signature
	risky := g.IntN(10) == 0 // or most programs would end early
	for _, s := range signatures() {
		if fits(s) && (risky || !s.op.MayTrap()) {
			choices = append(choices, s)
		}
	}
	s := pick(g, choices...)
	in := f.Instr{Op: s.op}
	for i, t := range s.Params {
		if i == 0 && s.op.HasOffset() {
			g.address()
			in.Value = int64(pick(g, 0, 0, 8, g.IntN(300), g.IntN(300), g.IntN(3000)))
		} else {
			g.value(t, depth)
		}
	}
	if g.IntN(400) == 0 && s.op.HasOffset() {
		in.Value = pick[int64](g, math.MaxUint32, math.MaxUint32-rewrite.Shift+1, 1<<31)
	}
	g.code.Add(in)
}
