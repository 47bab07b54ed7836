package rewrite

import (
	"fmt"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// Limits that keep the compiler's memory and time in bounds: a few bytes of module can ask for gigabytes.
const (
	maxNesting     = 10_000
	maxTotalLocals = 1 << 23
	maxTotalArity  = 1 << 18 // of all types

	maxFunctionCost = 400 << 20 // also the most for all the functions being compiled at once
	maxTotalCost    = 1 << 35

	// Compile time grows with the square of a function's blocks.
	maxBlocks            = 30_000
	maxTotalBlockSquares = 1 << 31
)

// Check refuses a module that would cost too much to validate and compile, and says how many
// of its functions may be compiled at once. It is safe on an invalid module: it checks the
// indexes that it follows, and those that could name something that Rewrite appends.
func Check(m *format.Module) (parallel int, err error) {
	var arity, mutableGlobals, locals, cost, blockSquares uint64
	for _, t := range m.Types {
		arity += uint64(len(t.Params) + len(t.Results))
	}
	for _, g := range m.Globals {
		if g.Mutable {
			mutableGlobals++
		}
	}
	costliest := uint64(1 << 20)
	for i := range m.Funcs {
		s := survey{Module: m, locals: m.NumLocals(&m.Funcs[i]), mutableGlobals: mutableGlobals}
		if err := s.function(&m.Funcs[i]); err != nil {
			return 0, fmt.Errorf("%w (function %d)", err, len(m.Imports)+i)
		}
		locals, cost, blockSquares = locals+s.locals, cost+s.cost, blockSquares+s.blocks*s.blocks
		costliest = max(costliest, s.cost)
	}
	switch {
	case locals > maxTotalLocals:
		return 0, fmt.Errorf("%w: %d locals in all, and the most is %d", format.ErrLimit, locals, maxTotalLocals)
	case arity > maxTotalArity:
		return 0, fmt.Errorf("%w: %d parameters and results in its types, and the most is %d", format.ErrLimit, arity, maxTotalArity)
	case cost > maxTotalCost || blockSquares > maxTotalBlockSquares:
		return 0, fmt.Errorf("%w: its code is too large to compile", format.ErrLimit)
	}
	return int(maxFunctionCost / costliest), nil
}
