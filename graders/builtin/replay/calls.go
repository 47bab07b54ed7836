package replay

import (
	"strconv"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
)

var noArguments = jsontree.Value{Kind: jsontree.Object}

// fit reports whether two calls match, and binds the ids that they hold.
func (g *grader) fit(got, want *call) bool {
	switch {
	case !jsontree.Equal(got.name, want.name):
		return false
	case want.arguments == nil:
		return true
	case got.arguments == nil:
		return g.match(&noArguments, want.arguments)
	}
	return g.match(got.arguments, want.arguments)
}

// wouldFit is fit without the binding.
func (g *grader) wouldFit(got, want *call) bool {
	bound := len(g.ids.bindings)
	ok := g.fit(got, want)
	g.ids.unbind(bound)
	return ok
}

// compareInOrder notes the first difference, and returns how many calls precede it.
func (g *grader) compareInOrder() (agreed int) {
	got, want := g.got.calls, g.want.calls
	for ; len(got) > 0 && len(want) > 0; got, want = got[1:], want[1:] {
		bound := len(g.ids.bindings)
		if !g.fit(&got[0], &want[0]) {
			g.ids.unbind(bound)
			break
		}
		agreed++
	}
	if len(got)+len(want) == 0 {
		return agreed
	}
	early := len(got) > 0 && len(want) > 1 && g.wouldFit(&got[0], &want[1])
	late := len(got) > 1 && len(want) > 0 && g.wouldFit(&got[1], &want[0])
	switch {
	case len(got) == 0 || early && len(got) < len(want):
		g.noteCall(&want[0], ": missing call")
	case len(want) == 0 || late && len(got) > len(want):
		g.noteCall(&got[0], ": unexpected call")
	case early && late:
		g.note = appendStep(append(appendStep(g.note, &got[0]), ": swapped with "...), &got[1])
	default:
		g.noteMismatch(&got[0], &want[0])
	}
	return agreed
}

// agreedAtEnd returns how many of the last calls fit, leaving out some at the start.
func (g *grader) agreedAtEnd(start int) (agreed int) {
	got, want := g.got.calls, g.want.calls
	for start+agreed < min(len(got), len(want)) && g.wouldFit(&got[len(got)-1-agreed], &want[len(want)-1-agreed]) {
		agreed++
	}
	return agreed
}

func appendStep(dst []byte, c *call) []byte {
	dst = strconv.AppendInt(append(dst, "step "...), int64(c.step), 10)
	return append(append(append(dst, " ("...), c.name...), ')')
}

func (g *grader) noteCall(c *call, fault string) {
	g.note = append(appendStep(g.note, c), fault...)
	if c.arguments != nil {
		g.note = c.arguments.AppendBrief(append(g.note, " with "...))
	}
}

func (g *grader) noteMismatch(got, want *call) {
	g.note = appendStep(g.note, got)
	if got.name != want.name {
		g.note = append(append(g.note, ": expected a call to "...), want.name...)
		return
	}
	g.fit(got, want) // for the matcher to hold this pair's difference
	g.note = g.appendDifference(g.note)
}
