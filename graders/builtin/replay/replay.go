// Package replay holds the built-in grader that compares a transcript's tool
// calls with a golden, and makes the goldens that `gradebox bless` writes.
package replay

import (
	"errors"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
	"github.com/gradebox/gradebox/graders/sdk"
)

// Graders holds the package's graders by name.
var Graders = sdk.Set{"replay": newGrader}

type grader struct {
	order, arguments   string
	tools, ignoreTools []string
	ignore             jsontree.Paths
	finalAnswer        bool

	parser    jsontree.Parser
	matcher   jsontree.Matcher
	ids       ids
	got, want side
	search    search
	note      []byte
}

// A side is the output or the golden, with only what the options compare.
type side struct {
	transcript
	maskedAnswer *jsontree.Value
	skipped      int // calls left out by tools and ignore_tools
	names        names
}

func newGrader(options *sdk.Options) (sdk.Grader, error) {
	g := &grader{
		order:       options.OneOf("order", "strict", "any", "subset", "superset"),
		arguments:   options.OneOf("arguments", "exact", "subset", "ignore"),
		tools:       options.Strings("tools"),
		ignoreTools: options.Strings("ignore_tools"),
		finalAnswer: options.Bool("final_answer", false),
		note:        make([]byte, 0, 512),
	}
	g.matcher.Rules = jsontree.Rules{Subset: g.arguments == "subset", SameTags: g.ids.bindTags}
	g.ids.got, g.ids.want = &g.got.names, &g.want.names
	var ignoreErr, volatileErr, toolsErr error
	g.ignore, ignoreErr = jsontree.IgnoreOption(options)
	g.ids.patterns, volatileErr = readPatterns(options.Value("volatile"))
	if options.Value("tools").IsList() && len(g.tools) == 0 {
		toolsErr = errors.New("option tools is empty, so no call would be compared: name some, or leave it out for all")
	}
	// Enough calls that the scratch memory is in the snapshot, and then an empty record to clear it.
	calls := "[" + strings.Repeat(`{"arguments":{"a":[{"b":1}]},"name":"made_up"},`, 40)
	return sdk.Grader{
		Info:   sdk.Info{Replay: true},
		Grade:  g.grade,
		WarmUp: []sdk.Record{{Output: sdk.Parse(calls + `"a"]`), Expected: sdk.Parse(calls + `"b"]`)}, {}},
	}, errors.Join(ignoreErr, volatileErr, toolsErr)
}

func (g *grader) grade(record sdk.Record) sdk.Result {
	g.parser.Reset()
	g.ids.reset()
	if record.Expected.Empty() {
		return sdk.Wrong("the case has no golden: if its output is right, run gradebox bless")
	}
	golden, err := g.parser.Read(record.Expected)
	if err != nil {
		return unusable(errors.New("it is not JSON: " + err.Error()))
	}
	variants := golden.Get("variants")
	if golden.Get("golden") == nil || variants == nil {
		if err := (reader{&g.parser, &g.want.transcript}).read(golden); err != nil {
			return unusable(err)
		}
		variants = nil
	} else if err := checkFormat(golden); err != nil {
		return unusable(err)
	} else if variants.Kind != jsontree.Array || variants.First == nil || !hasOnly(golden, "golden", "variants") {
		return unusable(unknown("a golden with a list of variants", golden))
	}

	if err := (reader{&g.parser, &g.got.transcript}).readOutput(record.Output); err != nil {
		return sdk.Wrong(err.Error())
	}
	g.prepare(&g.got)
	if variants != nil {
		return g.compareVariants(variants)
	}
	result, _ := g.compare()
	return result
}

func unusable(err error) sdk.Result { return sdk.Missing("the golden is unusable: " + err.Error()) }

// compareVariants passes an output that matches any variant, and otherwise
// reports on the one that it agrees with longest, from both ends.
func (g *grader) compareVariants(variants *jsontree.Value) (closest sdk.Result) {
	furthest := -1
	for variant := variants.First; variant != nil; variant = variant.Next {
		if err := (reader{&g.parser, &g.want.transcript}).readVariant(variant); err != nil {
			return unusable(err)
		}
		result, agreed := g.compare()
		if result.Score == 1 {
			return result
		}
		if agreed += g.agreedAtEnd(agreed); agreed > furthest {
			closest, furthest = result, agreed
		}
	}
	closest.Note += " (in the closest of the golden's variants)"
	return closest
}

// prepare drops from a transcript what is not compared, and masks what is volatile.
func (g *grader) prepare(s *side) {
	all := len(s.calls)
	if len(g.tools)+len(g.ignoreTools) > 0 {
		s.calls = slices.DeleteFunc(s.calls, func(c call) bool {
			return len(g.tools) > 0 && !slices.Contains(g.tools, c.name) || slices.Contains(g.ignoreTools, c.name)
		})
	}
	s.skipped = all - len(s.calls)
	s.names.reset()
	for i := range s.calls {
		c := &s.calls[i]
		if g.arguments == "ignore" {
			c.arguments = nil
		}
		if c.arguments == nil {
			continue
		}
		for _, path := range g.ignore {
			path.Ignore(c.arguments)
			if rest := path.Below(c.name); len(rest) > 0 {
				rest.Ignore(c.arguments)
			}
		}
		g.ids.mask(c.arguments, &s.names)
	}
	if g.finalAnswer {
		s.maskedAnswer = g.parser.NewString(s.answer())
		g.ids.mask(s.maskedAnswer, &s.names)
	}
}

// compare grades the output against the golden that has been read. It also
// returns how many calls agreed before the first difference.
func (g *grader) compare() (result sdk.Result, agreed int) {
	g.prepare(&g.want)
	g.ids.unbind(0)
	g.note = g.note[:0]
	if g.order == "strict" {
		agreed = g.compareInOrder()
	} else {
		agreed = g.compareInAnyOrder()
	}
	if len(g.note) == 0 {
		g.compareEnding()
	}
	if len(g.note) == 0 && g.order != "strict" && len(g.ids.tags) > 0 && !g.checkIDs() {
		return sdk.Missing("the volatile ids can be paired in too many ways to check: use order = \"strict\""), agreed
	}
	switch {
	case len(g.note) > 0:
		return sdk.Wrong(string(g.note)), agreed
	case len(g.want.calls) == 0 && g.want.skipped > 0:
		return sdk.Result{Score: 1, Note: "tools and ignore_tools leave none of the golden's calls to compare"}, agreed
	}
	return sdk.Pass(true), agreed
}

// compareEnding notes a status or a final answer that differs.
func (g *grader) compareEnding() {
	if want := g.want.status; want != nil {
		got := g.got.status
		if got == nil {
			got = &jsontree.Value{Kind: jsontree.Ignored}
		}
		if jsontree.Compare(got, want) != 0 {
			g.note = want.AppendBrief(append(got.AppendBrief(append(g.note, "status: got "...)), ", expected "...))
			return
		}
	}
	if !g.answersFit() {
		g.note = g.appendDifference(append(g.note, "final answer"...))
	}
}

func (g *grader) answersFit() bool {
	return !g.finalAnswer || g.match(g.got.maskedAnswer, g.want.maskedAnswer)
}

func (g *grader) match(got, want *jsontree.Value) bool {
	g.ids.conflict.found = false
	return g.matcher.Match(got, want)
}

// appendDifference continues a note with why the last match failed.
func (g *grader) appendDifference(dst []byte) []byte {
	dst = g.matcher.AppendPlace(dst)
	if g.ids.conflict.found {
		return g.ids.appendConflict(dst)
	}
	return g.matcher.AppendReason(dst)
}
