package rewrite

import (
	"iter"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// A step is a reachable instruction, with the neighbours that it shares a value with.
type step struct {
	format.Instr
	fuel     int64
	marked   bool // a store's card is marked already; a drop marks the card of its operand
	source   int  // the step that made its first operand, or unknown
	consumer int  // the step that alone uses its result, or unknown
}

const unknown = -1

func (s *step) is(op format.Op, index uint32) bool { return s.Op == op && s.Index == index }

func fuelIn(steps []step) (fuel int64) {
	for i := range steps {
		fuel += steps[i].fuel
	}
	return fuel
}

// free returns steps that cost no fuel.
func free(code *format.Code) (steps []step) {
	for in := range code.All() {
		steps = append(steps, step{Instr: in})
	}
	return steps
}

// A flow is the steps of one function.
type flow struct {
	steps  []step
	height int // the most operands on the stack at once
	ends   int

	stack  []int // the step that made each operand, or unknown
	blocks []block
}

type block struct {
	floor           int // the operands beneath the block's own
	params, results int
	labelArity      int
}

// decode prices a function's instructions.
func decode(body format.Code) iter.Seq[step] {
	return func(yield func(step) bool) {
		for in := range body.All() {
			if !yield(step{Instr: in, fuel: fuelOf(in.Op)}) {
				return
			}
		}
	}
}

// trace follows the operands of a valid function, and drops code that follows an unconditional jump.
func (f *flow) trace(m *format.Module, results int, body iter.Seq[step]) {
	*f = flow{steps: f.steps[:0], stack: f.stack[:0], blocks: append(f.blocks[:0], block{results: results, labelArity: results})}
	dead := 0 // in dead code: one more than the blocks opened there
	for in := range body {
		switch {
		case dead == 0:
		case in.Op == format.Block, in.Op == format.Loop, in.Op == format.If:
			dead++
			continue
		case dead == 1 && (in.Op == format.End || in.Op == format.Else):
			dead = 0
		case in.Op == format.End:
			dead--
			continue
		default:
			continue
		}
		f.add(m, in)
		switch in.Op {
		case format.Br, format.BrTable, format.Return, format.Unreachable:
			dead = 1
		}
	}
}

func (f *flow) add(m *format.Module, in step) {
	shape, t := in.Op.Shape(), operandType(m, &in.Instr)
	in.source, in.consumer = unknown, unknown
	f.steps = append(f.steps, in)
	f.pop(shape.Pops + len(t.Params))
	top := f.blocks[len(f.blocks)-1]
	switch in.Op {
	case format.Block, format.Loop, format.If:
		b := block{floor: len(f.stack), params: len(t.Params), results: len(t.Results), labelArity: len(t.Results)}
		if in.Op == format.Loop {
			b.labelArity = b.params
		}
		f.blocks = append(f.blocks, b)
		f.pushUnknown(b.params)
	case format.Else:
		f.stack = f.stack[:top.floor]
		f.pushUnknown(top.params)
	case format.End:
		f.stack, f.blocks = f.stack[:top.floor], f.blocks[:len(f.blocks)-1]
		f.pushUnknown(top.results)
		f.ends++
	case format.BrIf:
		arity := f.blocks[len(f.blocks)-1-int(in.Index)].labelArity
		f.pop(arity)
		f.pushUnknown(arity)
	default:
		f.pushUnknown(len(t.Results))
		if shape.Pushes == 1 {
			f.stack = append(f.stack, len(f.steps)-1)
		}
	}
	f.height = max(f.height, len(f.stack))
}

// pop hands operands to the latest step.
func (f *flow) pop(n int) {
	if n == 0 {
		return
	}
	latest, operands := len(f.steps)-1, f.stack[len(f.stack)-n:]
	f.steps[latest].source = operands[0]
	for _, maker := range operands {
		if maker != unknown {
			f.steps[maker].consumer = latest
		}
	}
	f.stack = f.stack[:len(f.stack)-n]
}

func (f *flow) pushUnknown(n int) {
	for range n {
		f.stack = append(f.stack, unknown)
	}
}

var anyOneType = []format.ValueType{0}

// operandType returns the type of a call or a block, for counting its operands.
func operandType(m *format.Module, in *format.Instr) format.FuncType {
	switch in.Op {
	case format.Call:
		return m.TypeOf(in.Index)
	case format.CallIndirect:
		return m.Types[in.Index]
	case format.Block, format.Loop, format.If:
		if in.Value >= 0 {
			return m.Types[in.Value]
		} else if in.Value != format.NoResult {
			return format.FuncType{Results: anyOneType}
		}
	}
	return format.FuncType{}
}
