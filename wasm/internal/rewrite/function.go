package rewrite

import (
	"slices"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// A function rewrites one function after another.
type function struct {
	*rewriter
	flow
	marks     marks
	code      format.Code
	numLocals uint32      // of the original
	temps     []temporary // the locals that follow those
	fuel      uint32      // the local that holds the meter
	owed      int64       // fuel for instructions passed but not yet charged
	frame     int64       // the function's share of the meter's stack
}

// A temporary is an appended local.
type temporary struct {
	role role
	kind format.ValueType
}

type role uint8

const (
	meterRole role = iota
	addressRole
	valueRole
	sourceRole
	nextRole
	frameRole
	conditionRole
	pointerRole // and one more for each local
)

func (f *function) temp(role role, kind format.ValueType) uint32 {
	i := slices.Index(f.temps, temporary{role, kind})
	if i < 0 {
		i = len(f.temps)
		f.temps = append(f.temps, temporary{role, kind})
	}
	return f.numLocals + uint32(i)
}

// rewrite instruments the original's function of that index.
func (f *function) rewrite(index uint32) format.Func {
	fn := &f.in.Funcs[int(index)-len(f.in.Imports)]
	results := f.in.Types[fn.Type].Results
	f.code, f.temps, f.numLocals = f.code[:0], f.temps[:0], uint32(f.in.NumLocals(fn))
	f.trace(f.in, len(results), decode(fn.Body))
	f.enter()
	if f.in.FromGo {
		f.straighten(index)
	}
	f.marks.reset(len(f.steps))

	// A block around the body catches branches to the function's own label, so that they too pass through leave.
	f.code.Add(format.Instr{Op: format.Block, Value: f.blockType(results)})
	for i := range f.steps {
		f.step(i)
	}
	f.leave()
	f.code.Op(format.End)

	locals := slices.Clone(fn.Locals)
	for _, t := range f.temps {
		locals = append(locals, format.Locals{Count: 1, Type: t.kind})
	}
	return format.Func{Type: fn.Type, Locals: locals, Body: slices.Clone(f.code)}
}

func (f *function) blockType(results []format.ValueType) int64 {
	switch len(results) {
	case 0:
		return format.NoResult
	case 1:
		return format.BlockOf(results[0])
	}
	return int64(f.addType(format.FuncType{Results: results}))
}

func (f *function) step(i int) {
	in, code := f.steps[i].Instr, &f.code
	f.marks.follow(f.steps, i)
	if in.Op == format.Loop {
		f.openLoop(&f.steps[i])
		return
	}
	f.owed += f.steps[i].fuel
	if in.Op.HasOffset() {
		in.Value = shiftOffset(in.Value)
	}
	switch in.Op {
	case format.If, format.Else, format.End, format.Br, format.BrIf, format.BrTable:
		f.charge()
		code.Add(in)
	case format.Return:
		f.leave()
		code.Add(in)
	case format.Unreachable:
		f.publish()
		code.Add(in)
	case format.Call:
		f.call(format.Instr{Op: format.Call, Index: f.funcIndex(in.Index)})
	case format.CallIndirect:
		f.call(in)
	case format.MemoryGrow:
		f.call(format.Instr{Op: format.Call, Index: f.hook(Grow)})
	case format.MemorySize:
		code.Add(in).I32(ShiftPages).Op(format.I32Sub)
	case format.MemoryFill, format.MemoryCopy, format.MemoryInit:
		if isShort(in.Op, &f.steps[max(i-1, 0)].Instr) {
			f.shortBulk(in.Op, f.steps[i-1].Value)
		} else {
			code.Get(f.fuel).With(format.Call, f.bulkFunc(bulkOp{in.Op, in.Index})).Set(f.fuel)
		}
	case format.TableFill, format.TableCopy, format.TableInit:
		f.bulkTable(in)
	case format.TableGrow:
		f.taint().Add(in)
		f.charge()
		f.checkFuel()
	case format.TableSet, format.ElemDrop, format.DataDrop:
		f.taint().Add(in)
	case format.GlobalSet:
		if !restorable(f.in.Globals[in.Index].Type) {
			f.taint()
		}
		code.Add(in)
	case format.Drop:
		if f.steps[i].marked {
			markCard(code)
		} else {
			code.Add(in)
		}
	case format.I32Popcnt:
		f.popcnt32()
	case format.RefFunc:
		code.With(format.GlobalGet, f.funcRef(in.Index))
	default:
		if in.Op.Stores() != 0 {
			f.store(in, &f.steps[i])
		} else {
			code.Add(in)
			f.canonicaliseNaN(&f.steps[i])
			f.hideMask(i)
		}
	}
}

func (f *function) taint() *format.Code { return f.code.I32(1).With(format.GlobalSet, f.tainted) }
