package text

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/internal/pattern"
	"github.com/gradebox/gradebox/graders/builtin/internal/substring"
	"github.com/gradebox/gradebox/graders/sdk"
)

// A search looks in an answer for any, all or none of some targets, which are
// the same for every case or else come from expected.
type search struct {
	*reader
	mode  string
	fixed []string
}

func newSearch(o *sdk.Options, option string) (s search, info sdk.Info, err error) {
	s = search{mode: o.OneOf("mode", "any", "all", "none"), fixed: o.Strings(option)}
	s.reader, err = newReader(o)
	if o.Value(option).Kind == sdk.None {
		return s, comparesExpected, err
	}
	if len(s.fixed) == 0 || slices.Contains(s.fixed, "") {
		err = errors.New("option " + option + " is empty, or holds an empty text: fill it in, or remove it to use expected")
	} else if s.extractExpected != nil {
		err = errors.New("with the option " + option + ", expected is not read: remove extract_expected")
	}
	return s, sdk.Info{IgnoresExpected: true, Range: comparesExpected.Range}, err
}

// targets appends what to look for. Everything holds the empty text, so that is no target.
func (s *search) targets(dst []string, expected sdk.Value) []string {
	if s.fixed != nil {
		return s.fixed
	}
	return slices.DeleteFunc(s.alternatives(dst, expected), func(target string) bool { return target == "" })
}

func (s *search) decide(targets []string, found func(target int) bool) sdk.Result {
	for i, target := range targets {
		switch found := found(i); {
		case found && s.mode == "any":
			return sdk.Pass(true)
		case found && s.mode == "none":
			return sdk.Wrong("found " + quote(target))
		case !found && s.mode == "all":
			return sdk.Wrong("did not find " + quote(target))
		}
	}
	return sdk.Pass(s.mode != "any")
}

func newContains(o *sdk.Options) (sdk.Grader, error) {
	s, info, err := newSearch(o, "values")
	return sdk.Grader{Info: info, Grade: func(record sdk.Record) sdk.Result {
		var space [4]string
		targets := s.targets(space[:0], record.Expected)
		if len(targets) == 0 {
			return s.unusable(record.Expected, "text")
		}
		answer, matched := s.answer(record.Output)
		if !matched {
			return unmatched
		}
		answer = s.fold(answer)
		return s.decide(targets, func(i int) bool { return substring.Contains(answer, s.fold(targets[i])) })
	}}, err
}

type regexGrader struct {
	search
	matchers []func(string) bool // of the fixed targets
}

func newRegex(o *sdk.Options) (sdk.Grader, error) {
	s, info, err := newSearch(o, "pattern")
	g := regexGrader{search: s}
	for _, expression := range s.fixed {
		if err == nil {
			var p *pattern.Pattern
			p, err = s.preparePattern("pattern", expression)
			g.matchers = append(g.matchers, p.Match)
		}
	}
	return sdk.Grader{Info: info, Grade: g.grade}, err
}

func (g *regexGrader) grade(record sdk.Record) sdk.Result {
	var space [4]string
	targets := g.targets(space[:0], record.Expected)
	if len(targets) == 0 {
		return g.unusable(record.Expected, "pattern")
	}
	answer, matched := g.answer(record.Output)
	matchers := g.matchers
	for _, expression := range targets[len(matchers):] {
		matcher, err := g.compileForOne(expression, len(answer))
		if err != nil {
			return sdk.Missing("expected is not a pattern: " + err.Error())
		}
		matchers = append(matchers, matcher)
	}
	if !matched {
		return unmatched
	}
	return g.decide(targets, func(i int) bool { return matchers[i](answer) })
}

// compileForOne returns the cheapest way to match an expression against a single
// text of that length. An automaton pays for itself only on a long one.
func (g *regexGrader) compileForOne(expression string, length int) (func(string) bool, error) {
	switch {
	case !strings.ContainsAny(expression, `\.+*?()|[]{}^$`):
		return func(text string) bool { return substring.Contains(g.fold(text), g.fold(expression)) }, nil
	case length > 1024:
		p, err := pattern.Compile(expression, g.ignoreCase)
		return p.Match, err
	case g.ignoreCase:
		expression = "(?i)" + expression
	}
	p, err := regexp.Compile(expression)
	return p.MatchString, err
}
