// Package pattern matches regular expressions exactly as package regexp does, at
// the cost of a table lookup for each character.
//
// It runs regexp's own program as regexp's NFA would, but remembers each step
// from one list of threads to the next, which makes it a DFA. Positions of groups
// are followed only in a second pass over the one match that is wanted.
package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxSlots is how many positions are followed: those of the match and of 31 groups.
const maxSlots = 64

// A Pattern is a compiled regular expression. It is not safe for concurrent use.
type Pattern struct {
	automaton
	prefix   string // every match starts with this
	anchored bool   // every match starts where the text does
	slots    int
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
	p := &Pattern{slots: min(2*groups+2, maxSlots), anchored: program.StartCond()&syntax.EmptyBeginText != 0}
	p.prefix, _ = program.Prefix()
	p.init(program)
	return p, nil
}

// Match reports whether text holds a match.
func (p *Pattern) Match(text string) bool {
	_, end := p.search(text, 0, true)
	return end >= 0
}

// Last returns the last of text's successive matches, as regexp's FindAll finds
// them. If the pattern has groups, it returns the first that took part.
func (p *Pattern) Last(text string) (match string, found bool) {
	lastFrom, lastEnd, previousEnd := 0, -1, -1
	for at := 0; at <= len(text); {
		from, end := p.search(text, at, false)
		if end < 0 {
			break
		}
		// An empty match straight after another match does not count.
		if end != previousEnd {
			lastFrom, lastEnd = from, end
		}
		if previousEnd = end; end > at {
			at = end
		} else {
			_, width := utf8.DecodeRuneInString(text[at:])
			at += max(width, 1)
		}
	}
	if lastEnd < 0 {
		return "", false
	}
	slots := p.positions(text, lastFrom, lastEnd)
	for i := min(2, len(slots)-2); i < len(slots); i += 2 {
		if slots[i] >= 0 && slots[i+1] >= 0 {
			return text[slots[i]:slots[i+1]], true
		}
	}
	return "", true
}

// search returns the end of the first match from at on, or -1, and a position
// from which the search would find it too. If any is set, any match will do.
func (p *Pattern) search(text string, at int, any bool) (from, end int) {
	end = -1
	state := p.idleState(text, at)
	for at < len(text) {
		if state < p.firstBusy {
			if p.prefix != "" {
				skip := strings.Index(text[at:], p.prefix)
				if skip < 0 {
					return 0, -1
				}
				at += skip
				state = p.idleState(text, at)
			} else if p.anchored && at > 0 {
				return 0, -1
			} else if at, state = p.skipIdle(text, at, state); at == len(text) {
				break
			}
			from = at
		}
		class, width := int32(p.ascii[text[at]]), 1
		if text[at] >= utf8.RuneSelf {
			class, width = p.classAt(text, at)
		}
		next := p.table[state+class]
		if next == unknown {
			next = p.follow(state, class).next
		}
		if next&matchedBit != 0 {
			if end = at; any {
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

// skipIdle passes over ASCII that starts no match. Most time is spent here.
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

// positions repeats a search that is known to end at end, and returns the start
// and end of the match and of each group.
func (p *Pattern) positions(text string, at, end int) []int {
	var space [2][32]int
	threads, spare := space[0][:0], space[1][:0]
	for state := p.idleState(text, at); ; {
		class, width := p.classAt(text, at)
		step := p.follow(state, class)
		if at == end {
			slots := slices.Clone(p.advance(spare[:0], threads, step.match, at))
			slots[1] = end
			return slots
		}
		if !step.still {
			spare = spare[:0]
			for _, origin := range step.threads {
				spare = p.advance(spare, threads, origin, at)
			}
			threads, spare = spare, threads
		}
		state, at = step.next>>1, at+width
	}
}

// advance appends the slots of a thread that came from origin.
func (p *Pattern) advance(dst, threads []int, origin origin, at int) []int {
	for slot := range p.slots {
		position := -1
		if origin.sets>>slot&1 != 0 {
			position = at
		} else if origin.thread >= 0 {
			position = threads[origin.thread*p.slots+slot]
		}
		dst = append(dst, position)
	}
	return dst
}
