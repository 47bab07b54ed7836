package rewrite

import (
	"fmt"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// Limits that keep the compiler's time and memory in bounds. A function's size
// is roughly its instructions and their operands. Its spread is its variables
// times its blocks and calls: the compiler tracks each variable through each.
const (
	maxNesting      = 10_000
	maxFunctionSize = 1 << 20
	maxModuleSize   = 1 << 25
	maxSpread       = 1 << 23
	maxModuleSpread = 1 << 28
)

// Check refuses a module that would cost too much to validate and compile. It is
// safe on an invalid module, and so checks the indexes that it follows, and those
// that could name something that Rewrite appends.
func Check(m *format.Module) error {
	c := checker{Module: m}
	for _, g := range m.Globals {
		if g.Mutable {
			c.mutableGlobals++
		}
	}
	for i := range m.Funcs {
		if err := c.function(&m.Funcs[i]); err != nil {
			return fmt.Errorf("%w (function %d)", err, len(m.Imports)+i)
		}
	}
	if c.size > maxModuleSize || c.spread > maxModuleSpread {
		return fmt.Errorf("%w: its code is too large to compile", format.ErrLimit)
	}
	return nil
}

type checker struct {
	*format.Module
	mutableGlobals uint64
	size, spread   uint64 // of the functions so far
}

func (c *checker) function(f *format.Func) error {
	locals := c.NumLocals(f)
	if locals > format.MaxLocals {
		return fmt.Errorf("%w: %d locals, and the most is %d", format.ErrLimit, locals, format.MaxLocals)
	}
	arities := []uint64{uint64(len(c.Types[f.Type].Results))} // of the open blocks
	size, blocks := uint64(0), uint64(1)
	for in := range f.Body.All() {
		if !c.inRange(in, locals, len(arities)) {
			return fmt.Errorf("%w: an instruction names something that does not exist", format.ErrInvalid)
		}
		t := operandType(c.Module, &in)
		operands := uint64(len(t.Params) + len(t.Results))
		switch in.Op {
		case format.Block, format.Loop, format.If:
			if arities = append(arities, operands); len(arities) > maxNesting {
				return fmt.Errorf("%w: blocks nest more than %d deep", format.ErrLimit, maxNesting)
			}
			blocks++
		case format.End:
			arities = arities[:len(arities)-1]
		case format.Return:
			operands = arities[0]
		case format.Br, format.BrIf, format.BrTable:
			targets := uint64(1 + len(in.Labels))
			operands = targets * (1 + arities[len(arities)-1-int(in.Index)])
			blocks += targets
		case format.Call, format.CallIndirect:
			blocks++
		}
		size += 1 + operands
	}
	spread := (locals + c.mutableGlobals) * blocks
	if size > maxFunctionSize || spread > maxSpread {
		return fmt.Errorf("%w: a function is too large to compile; split it, or build with optimisation", format.ErrLimit)
	}
	c.size += size
	c.spread += spread
	return nil
}

func (c *checker) inRange(in format.Instr, locals uint64, depth int) bool {
	switch in.Op {
	case format.LocalGet, format.LocalSet, format.LocalTee:
		return uint64(in.Index) < locals
	case format.GlobalGet, format.GlobalSet:
		return in.Index < uint32(len(c.Globals))
	case format.Call, format.RefFunc:
		return in.Index < c.NumFuncs()
	case format.CallIndirect:
		return in.Index < uint32(len(c.Types))
	case format.Block, format.Loop, format.If:
		return in.Value < int64(len(c.Types))
	case format.Br, format.BrIf, format.BrTable:
		return in.Index < uint32(depth)
	}
	return true
}
