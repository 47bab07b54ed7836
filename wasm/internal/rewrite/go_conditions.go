package rewrite

import (
	"slices"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// A simplifier strips the widenings and negations with which Go spells a
// condition, as they stop wazero from fusing the comparison with its branch.
type simplifier struct {
	out   []step
	owed  int64  // for the steps that were dropped
	spare uint32 // a local
}

func simplifyConditions(steps []step, spare uint32) []step {
	s := &simplifier{spare: spare}
	for i, in := range steps {
		if in.Op == format.If && isPlainIf(steps[i:]) {
			// Go goes on to what is likely. wazero moves an else out of that way, and after an
			// if that has none, it forgets which addresses it has checked.
			s.add(step{Instr: format.Instr{Op: format.I32Eqz}})
			s.add(in)
			in = step{Instr: format.Instr{Op: format.Else}}
		}
		s.add(in)
	}
	return s.out
}

// isPlainIf reports whether steps start with an if that has no else, and no block in it.
func isPlainIf(steps []step) bool {
	next := slices.IndexFunc(steps[1:], func(s step) bool { return format.Block <= s.Op && s.Op <= format.End })
	return steps[0].Value == format.NoResult && steps[1+next].Op == format.End
}

// back returns the step that was added n steps before the last.
func (s *simplifier) back(n int) *step { return &s.out[max(len(s.out)-1-n, 0)] }

func (s *simplifier) drop() { s.owed, s.out = s.owed+s.back(0).fuel, s.out[:len(s.out)-1] }

func (s *simplifier) keep(in step) {
	in.fuel, s.owed = in.fuel+s.owed, 0
	s.out = append(s.out, in)
}

func (s *simplifier) add(in step) {
	switch in.Op {
	case format.Nop:
		s.owed += in.fuel
		return
	case format.I32WrapI64:
		if s.back(0).Op == format.I64ExtendI32U {
			s.drop()
			s.owed += in.fuel
			return
		}
	case format.I64Eqz:
		if !s.narrow() {
			s.keep(step{Instr: format.Instr{Op: format.I64Const}})
			in.Op = format.I64Eq
			break
		}
		fallthrough
	case format.I32Eqz:
		if in.Op = format.I32Eqz; opposite(s.back(0).Op) != 0 {
			in.Op = opposite(s.back(0).Op)
			s.drop()
		}
	case format.Loop: // whose own fuel is paid on every turn
		s.keep(step{Instr: format.Instr{Op: format.Nop}})
	case format.If:
		for s.back(0).Op == format.I32Eqz && s.back(1).Op == format.I32Eqz {
			s.drop()
			s.drop()
		}
	}
	s.keep(in)
}

// narrow replaces the latest result with the 32 bits that it was widened from, if it just was.
func (s *simplifier) narrow() bool {
	if s.back(0).Op == format.I64ExtendI32U {
		s.drop()
		return true
	}
	if s.back(0).Op != format.LocalGet || !s.back(1).is(format.LocalSet, s.back(0).Index) || s.back(2).Op != format.I64ExtendI32U {
		return false
	}
	widen, set := *s.back(2), *s.back(1)
	s.drop()
	keep := free(new(format.Code).Tee(s.spare).Get(s.spare))
	s.out = append(s.out[:len(s.out)-2], keep[0], widen, set, keep[1])
	return true
}

// opposite returns the negation of an integer comparison, or else 0.
func opposite(op format.Op) format.Op {
	// After eq come ne, lt_s, lt_u, gt_s, gt_u, le_s, le_u, ge_s and ge_u.
	negations := [...]format.Op{1, 0, 8, 9, 6, 7, 4, 5, 2, 3}
	for _, eq := range [...]format.Op{format.I32Eq, format.I64Eq} {
		if eq <= op && int(op-eq) < len(negations) {
			return eq + negations[op-eq]
		}
	}
	return 0
}
