// Package pattern matches regular expressions exactly as package regexp does, at
// the cost of a table lookup for each character.
//
// It runs regexp's own program as regexp's NFA would, but remembers each step
// from one list of threads to the next, which makes it a DFA. Positions of groups
// are followed only in a later pass over the one match that is wanted.
package pattern

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/builtin/internal/substring"
)

// A Pattern is a compiled regular expression. It is not safe for concurrent use.
type Pattern struct {
	automaton
	prefix   string // every match starts with this
	anchored bool   // every match starts where the text does
	groups   int

	spans []span // two for each thread
	half  int    // which of the two is current
}

// Compile parses an expression in the syntax of package regexp.
func Compile(expression string, ignoreCase bool) (*Pattern, error) {
	flags := syntax.Perl
	if ignoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(expression, flags)
	if err != nil {
		return nil, err
	}
	groups := tree.MaxCap()
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	p := &Pattern{groups: min(groups, maxGroups), spans: make([]span, 2*len(program.Inst)), anchored: program.StartCond()&syntax.EmptyBeginText != 0}
	if !p.anchored {
		p.prefix = literalPrefix(program)
	}
	p.init(program)
	return p, nil
}

// literalPrefix is Prog.Prefix, but looks past assertions such as \b.
func literalPrefix(program *syntax.Prog) string {
	var prefix []byte
	for inst := &program.Inst[program.Start]; ; inst = &program.Inst[inst.Out] {
		if inst.Op == syntax.InstRune1 && inst.Rune[0] != utf8.RuneError && utf8.ValidRune(inst.Rune[0]) {
			prefix = utf8.AppendRune(prefix, inst.Rune[0])
		} else if inst.Op != syntax.InstNop && inst.Op != syntax.InstCapture && inst.Op != syntax.InstEmptyWidth {
			return string(prefix)
		}
	}
}

// Match reports whether text holds a match.
func (p *Pattern) Match(text string) bool {
	_, end := p.search(text, 0, true)
	return end >= 0
}

// Last returns the last of text's successive matches, as regexp's FindAll finds
// them. If the pattern has groups, it returns the first that took part.
func (p *Pattern) Last(text string) (match string, found bool) {
	from, end := 0, -1
	for reach := 16; end < 0; {
		start := p.freshStart(text, len(text)-reach)
		if from, end = p.lastFrom(text, start); end < 0 && start == 0 {
			return "", false
		}
		reach = 4 * (len(text) - start)
	}
	return p.group(text, from, end), true
}

// freshStart returns a position, at or before at, that no match spans, so that
// the matches after it do not depend on those before.
func (p *Pattern) freshStart(text string, at int) int {
	if p.prefix != "" || p.anchored || !p.hasBarrier { // then going forwards is the faster
		return 0
	}
	for at > 0 && !p.barrier[text[at-1]] {
		at--
	}
	return max(at, 0)
}

// lastFrom is search for the last of the successive matches from at on.
func (p *Pattern) lastFrom(text string, at int) (from, end int) {
	for end = -1; at <= len(text); {
		nextFrom, nextEnd := p.search(text, at, false)
		if nextEnd < 0 {
			break
		}
		// An empty match straight after another match does not count.
		if nextEnd != end {
			from, end = nextFrom, nextEnd
		}
		if end > at {
			at = end
		} else {
			_, width := utf8.DecodeRuneInString(text[at:])
			at += max(width, 1)
		}
	}
	return from, end
}

// search returns the end of the first match from at on, or -1, and a position
// from which the search would find it too. If first is set, any end will do.
func (p *Pattern) search(text string, at int, first bool) (from, end int) {
	end = -1
	state := p.idleState(text, at)
	for at < len(text) {
		if state < p.firstBusy {
			switch {
			case p.prefix != "":
				skip := substring.Index(text[at:], p.prefix)
				if skip < 0 {
					return 0, -1
				}
				from = at + skip
				at, state = p.passPrefix(text, from)
			case p.anchored && at > 0:
				return 0, -1
			default:
				at, state = p.skipIdle(text, at, state)
				from = at
			}
		}
		if state, at = p.glide(text, at, state); at == len(text) {
			break
		}
		class, width := p.classAt(text, at)
		next := p.table[state+class]
		if next == unknown {
			next = p.follow(state, class).next
		}
		if next&matchedBit != 0 {
			if end = at; first {
				return from, end
			}
		}
		if state, at = next>>1, at+width; state == p.dead {
			return from, end
		}
	}
	if state < p.firstBusy {
		from = at
	}
	if p.follow(state, endOfText).next&matchedBit != 0 {
		end = at
	}
	return from, end
}

// passPrefix passes the prefix at a position in one step, if that has been prepared.
func (p *Pattern) passPrefix(text string, at int) (int, int32) {
	idle := p.idleState(text, at)
	if state := p.afterPrefix[idle/int32(len(p.members))]; state != 0 {
		return at + len(p.prefix), state
	}
	return at, idle
}

// Prepare works out the likely steps ahead of time. In the sandbox, what is
// learnt while grading a record is lost after it.
func (p *Pattern) Prepare() {
	p.prepare()
	for previous := range int32(contexts) {
		state := previous * int32(len(p.members))
		for at, width := 0, 0; at < len(p.prefix) && state != unknown; at += width {
			var class int32
			class, width = p.classAt(p.prefix, at)
			// A group that starts or ends within the prefix needs each step.
			if s := p.steps[state+class]; s != nil && !slices.ContainsFunc(s.threads, func(o origin) bool { return o.sets>>2 != 0 }) {
				state = s.next >> 1
			} else {
				state = unknown
			}
		}
		if state > p.dead {
			p.afterPrefix[previous] = state
		}
	}
}

// glide takes the known steps on ASCII that end no match and leave threads alive.
func (p *Pattern) glide(text string, at int, state int32) (int32, int) {
	table, ascii, least := p.table, &p.ascii, p.dead<<1
	for ; at < len(text) && text[at] < utf8.RuneSelf; at++ {
		next := table[state+int32(ascii[text[at]])]
		if next <= least || next&matchedBit != 0 {
			break
		}
		state = next >> 1
	}
	return state, at
}

// skipIdle passes over ASCII that starts no match.
func (p *Pattern) skipIdle(text string, at int, state int32) (int, int32) {
	start := at
	for at < len(text) && p.inert[text[at]] {
		at++
	}
	if at > start {
		state = p.idleState(text, at)
	}
	return at, state
}
