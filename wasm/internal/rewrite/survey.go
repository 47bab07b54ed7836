package rewrite

import (
	"fmt"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// A function's cost estimates the most bytes that wazero needs to compile it.
const (
	operandCost  = 100
	accessCost   = 4500 // a load, a store or a mark
	shortCost    = 250  // for each byte of a short copy
	blockCost    = 2500 // calls too
	variableCost = 300  // for each block that a local or an operand may live through
	globalCost   = 170  // for each call, after which every mutable global is reloaded
	boundCost    = 16   // for each block that follows an access, whose bounds check it remembers
)

// A survey measures one function.
type survey struct {
	*format.Module
	locals, mutableGlobals uint64
	cost, blocks           uint64

	open     []surveyedBlock
	height   int               // of the operand stack
	accesses uint64            // those on every path to this point
	run      uint64            // counts stretches of code with no control instruction
	setIn    map[uint32]uint64 // the run that last set each local
	carried  map[uint32]bool   // the locals that are read outside the run that set them
}

type surveyedBlock struct {
	operands     int    // the most that a branch to it carries
	height       int    // after its end
	mostAccesses uint64 // that can be on every path to its end
}

func (s *survey) function(f *format.Func) error {
	if s.locals > format.MaxLocals {
		return fmt.Errorf("%w: %d locals, and the most is %d", format.ErrLimit, s.locals, format.MaxLocals)
	}
	s.open = []surveyedBlock{{operands: len(s.Types[f.Type].Results)}}
	s.addCall() // for its fuel check
	s.run, s.setIn, s.carried = 1, map[uint32]uint64{}, map[uint32]bool{}
	var previous format.Instr
	for in := range f.Body.All() {
		if isShort(in.Op, &previous) {
			s.accesses, s.cost = s.accesses+3, s.cost+3*accessCost+uint64(previous.Value)*shortCost
		}
		previous = in
		if !s.inRange(&in) {
			return fmt.Errorf("%w: an instruction names something that does not exist", format.ErrInvalid)
		}
		if s.add(&in); len(s.open) > maxNesting {
			return fmt.Errorf("%w: blocks nest more than %d deep", format.ErrLimit, maxNesting)
		}
	}
	s.cost += operandCost*s.locals + variableCost*uint64(len(s.carried))*s.blocks
	if s.cost > maxFunctionCost || s.blocks > maxBlocks {
		return fmt.Errorf("%w: a function is too large to compile; split it, or build with optimisation", format.ErrLimit)
	}
	return nil
}

func (s *survey) add(in *format.Instr) {
	shape, t := in.Op.Shape(), operandType(s.Module, in)
	pops, pushes := shape.Pops+len(t.Params), shape.Pushes+len(t.Results)
	s.cost += operandCost * uint64(1+pops+pushes)
	s.height = max(0, s.height-pops) + pushes
	switch op := in.Op; op {
	case format.LocalSet, format.LocalTee:
		s.setIn[in.Index] = s.run
	case format.LocalGet:
		if s.setIn[in.Index] != s.run {
			s.carried[in.Index] = true
		}
	case format.Block, format.Loop, format.If:
		s.open = append(s.open, surveyedBlock{operands: pops + pushes, height: s.height, mostAccesses: ^uint64(0)})
		s.height += len(t.Params)
		s.branch(0, op == format.If)
		if op == format.Loop { // for its fuel check
			s.addBlocks(3)
			s.addCall()
		}
	case format.Else, format.End:
		top := s.open[len(s.open)-1]
		s.accesses, s.run = min(s.accesses, top.mostAccesses), s.run+1
		if op == format.End {
			s.open, s.height = s.open[:len(s.open)-1], top.height
		}
	case format.Br, format.BrIf, format.BrTable:
		s.branch(in.Index, true)
		for _, label := range in.Labels {
			s.branch(label, true)
		}
	case format.Return: // it may have a fuel check
		s.addBlocks(1)
		s.addCall()
		s.cost += operandCost * uint64(s.open[0].operands)
	case format.Call, format.CallIndirect, format.MemoryGrow, format.MemoryFill, format.MemoryCopy, format.MemoryInit:
		s.addCall()
		if op == format.CallIndirect {
			s.cost += 2 * accessCost
		}
	case format.TableGet, format.TableSet, format.TableGrow, format.TableFill, format.TableCopy, format.TableInit:
		s.addBlocks(4)
		s.addCall()
		s.cost += 3 * accessCost
	default:
		if op.Stores() != 0 {
			s.accesses, s.cost = s.accesses+2, s.cost+2*accessCost
		} else if op.HasOffset() {
			s.accesses, s.cost = s.accesses+1, s.cost+accessCost
		} else if op.MayTrap() || op > format.RefFunc || shape.MakesNaN != format.NoFloats { // these expand as much
			s.cost += accessCost * 3 / 2
		} else if shape.Pops > 0 && shape.Pushes > 0 {
			s.cost += accessCost / 4
		}
	}
}

// branch counts a block, which may end in a branch to a label.
func (s *survey) branch(label uint32, taken bool) {
	target := &s.open[len(s.open)-1-int(label)]
	if taken {
		target.mostAccesses = min(target.mostAccesses, s.accesses)
	}
	s.cost += variableCost * uint64(target.operands)
	s.addBlocks(1)
}

func (s *survey) addBlocks(n uint64) {
	s.blocks, s.run = s.blocks+n, s.run+1
	s.cost += n * (blockCost + variableCost*uint64(s.height) + boundCost*s.accesses)
}

func (s *survey) addCall() { s.cost += blockCost + globalCost*s.mutableGlobals }

func (s *survey) inRange(in *format.Instr) bool {
	switch in.Op {
	case format.LocalGet, format.LocalSet, format.LocalTee:
		return uint64(in.Index) < s.locals
	case format.GlobalGet, format.GlobalSet:
		return in.Index < uint32(len(s.Globals))
	case format.Call, format.RefFunc:
		return in.Index < s.NumFuncs()
	case format.CallIndirect:
		return in.Index < uint32(len(s.Types))
	case format.Block, format.Loop, format.If:
		return in.Value < int64(len(s.Types))
	case format.Br, format.BrIf, format.BrTable:
		for _, label := range in.Labels {
			if label >= uint32(len(s.open)) {
				return false
			}
		}
		return in.Index < uint32(len(s.open))
	}
	return true
}
