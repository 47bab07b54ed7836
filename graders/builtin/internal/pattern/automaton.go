package pattern

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

const (
	unknown    = -1 // in the table, a step that has not been worked out
	matchedBit = 1  // in the table, a match ends before the character

	// Some patterns have exponentially many states. These bound, in threads
	// and table entries, how many are prepared and how many are remembered.
	preparedSize = 1 << 15
	maxSize      = 1 << 19
)

// A state is where the NFA's threads stand between two characters.
type state struct {
	threads  []uint32 // instructions, the preferred first
	previous context
	matched  bool // so no further thread starts
}

// A step is what happens to a state on one class of character.
type step struct {
	next    int32    // as in the table
	threads []origin // where each thread of the next state came from
	match   origin
	still   bool // no thread changes its place or its slots
}

// An origin is the history of a thread within one step.
type origin struct {
	thread int    // its index in the state before, or -1 if it has just started
	sets   uint64 // the slots that it set to the position, as bits
}

// An automaton is a DFA that grows as it is used. A state is known by the offset
// of its row in the table. The first rows are the idle states, which have no
// threads, one for each context.
type automaton struct {
	alphabet
	program    *syntax.Prog
	hasContext bool      // whether the program has any of ^, $ and \b
	inert      [256]bool // bytes on which every idle state stays idle

	table           []int32 // the next state, doubled, plus matchedBit
	steps           []*step // beside the table
	states          []state
	rows            map[string]int32
	firstBusy, dead int32
	afterPrefix     [contexts]int32 // the state that the pattern's prefix leads to, or 0
	size            int
	visited         []bool
}

func (a *automaton) init(program *syntax.Prog) {
	a.alphabet.init(program)
	a.program, a.visited = program, make([]bool, len(program.Inst))
	a.hasContext = slices.ContainsFunc(program.Inst, func(i syntax.Inst) bool { return i.Op == syntax.InstEmptyWidth })
	a.forget()
}

func (a *automaton) forget() {
	a.table, a.steps, a.states, a.rows, a.size = nil, nil, nil, map[string]int32{}, 0
	a.afterPrefix = [contexts]int32{}
	for previous := range context(contexts) {
		a.row(state{previous: previous})
	}
	a.dead = a.row(state{matched: true})
	a.firstBusy = a.dead
}

func (a *automaton) prepare() {
	classes := int32(len(a.members))
	for i := int32(0); int(i) < len(a.table) && a.size < preparedSize; i++ {
		a.follow(i-i%classes, i%classes)
	}
	for c := range utf8.RuneSelf {
		a.inert[c] = true
		for row := int32(0); row < a.firstBusy; row += classes {
			next := a.table[row+int32(a.ascii[c])]
			a.inert[c] = a.inert[c] && next&matchedBit == 0 && next>>1 < a.firstBusy
		}
	}
}

func (a *automaton) idleState(text string, at int) int32 {
	if !a.hasContext {
		return 0
	}
	previous := atStart
	if at > 0 {
		previous = contextOf(rune(text[at-1]))
	}
	return int32(previous) * int32(len(a.members))
}

// row returns a state's row, adding it if it is new.
func (a *automaton) row(s state) int32 {
	key := append(make([]byte, 0, 64), byte(s.previous))
	if s.matched {
		key[0] += contexts
	}
	for _, pc := range s.threads {
		key = append(key, byte(pc), byte(pc>>8), byte(pc>>16), byte(pc>>24))
	}
	row, ok := a.rows[string(key)]
	if !ok {
		row = int32(len(a.table))
		a.rows[string(key)], a.states = row, append(a.states, s)
		for range a.members {
			a.table, a.steps = append(a.table, unknown), append(a.steps, nil)
		}
		a.size += len(a.members)
	}
	return row
}

// follow returns the step from a state. Afterwards, only the rows of idle states
// and the one in the step are sure to be valid.
func (a *automaton) follow(row, class int32) *step {
	if known := a.steps[row+class]; known != nil {
		return known
	}
	from := a.states[int(row)/len(a.members)]
	if a.size > maxSize {
		a.forget()
		row = a.row(from)
	}
	s, to, matched := a.simulate(from, a.members[class])
	if s.next = a.row(to) << 1; matched {
		s.next |= matchedBit
	}
	a.table[row+class], a.steps[row+class] = s.next, s
	a.size += len(s.threads)
	return s
}

// simulate moves each thread over the character c, in order of preference.
func (a *automaton) simulate(from state, c rune) (s *step, to state, matched bool) {
	s = &step{still: true}
	holds := syntax.EmptyOpContext(contextExample[from.previous], c)
	clear(a.visited)
	var run func(pc uint32, o origin)
	run = func(pc uint32, o origin) {
		// A match ends every thread that is preferred less.
		for ; !matched && !a.visited[pc]; pc = a.program.Inst[pc].Out {
			a.visited[pc] = true
			switch inst := &a.program.Inst[pc]; inst.Op {
			case syntax.InstNop:
			case syntax.InstCapture:
				o.sets |= 1 << inst.Arg
			case syntax.InstEmptyWidth:
				if syntax.EmptyOp(inst.Arg)&^holds != 0 {
					return
				}
			case syntax.InstAlt, syntax.InstAltMatch:
				run(inst.Out, o)
				run(inst.Arg, o)
				return
			case syntax.InstMatch:
				s.match, matched = o, true
			default:
				if c >= 0 && inst.MatchRune(c) {
					s.still = s.still && o == origin{thread: len(s.threads)}
					s.threads, to.threads = append(s.threads, o), append(to.threads, inst.Out)
				}
				return
			}
		}
	}
	for i, pc := range from.threads {
		run(pc, origin{thread: i})
	}
	if !from.matched {
		run(uint32(a.program.Start), origin{thread: -1, sets: 1})
	}
	to.matched = from.matched || matched
	if a.hasContext && (!to.matched || len(to.threads) > 0) {
		to.previous = contextOf(c)
	}
	return s, to, matched
}
