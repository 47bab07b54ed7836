package pattern

import (
	"unicode/utf8"
)

// maxGroups is how many groups are followed.
const maxGroups = 31

// A span is where a group starts and, in the upper half, where it ends, each
// plus one. As one word, it is cheap to pass from thread to thread.
type span uint64

// halves has the bits of a span that a step sets, by its two bits of origin.sets.
var halves = [4]span{0, 1<<32 - 1, (1<<32 - 1) << 32, 1<<64 - 1}

// group repeats a search that is known to end at end, and returns the first group
// that took part, or the whole match if the pattern has no groups.
func (p *Pattern) group(text string, at, end int) string {
	// Each group is followed by itself, since there is seldom more than one.
	for group := min(p.groups, 1); group <= p.groups; group++ {
		found := p.spanOf(group, text, at, end)
		if start, stop := int(uint32(found))-1, int(found>>32)-1; group == 0 {
			return text[start:end]
		} else if start >= 0 && stop >= 0 {
			return text[start:stop]
		}
	}
	return ""
}

func (p *Pattern) spanOf(group int, text string, at, end int) span {
	state := p.idleState(text, at)
	if group > 0 && p.prefix != "" {
		at, state = p.passPrefix(text, at)
		clear(p.spans[:2*len(p.states[int(state)/len(p.members)].threads)])
	}
	for ; ; at++ {
		var s *step
		if at < end && text[at] < utf8.RuneSelf {
			s = p.steps[state+int32(p.ascii[text[at]])]
		}
		here := span(at+1) * (1<<32 + 1)
		if s == nil {
			class, width := p.classAt(text, at)
			if s = p.follow(state, class); at == end {
				return p.advance(s.match, group, here)
			}
			at += width - 1
		}
		if state = s.next >> 1; !s.still {
			// The spans of the threads alternate between the even and the odd places of one list.
			for i, origin := range s.threads {
				p.spans[1-p.half+2*i] = p.advance(origin, group, here)
			}
			p.half ^= 1
		}
	}
}

// advance returns the span of a thread that came from origin.
func (p *Pattern) advance(origin origin, group int, here span) (s span) {
	if origin.thread >= 0 {
		s = p.spans[p.half+2*origin.thread]
	}
	set := halves[origin.sets>>(2*uint(group)&63)&3]
	return s&^set | here&set
}
