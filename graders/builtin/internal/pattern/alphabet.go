package pattern

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// endOfText is the class of the position after the last character.
const endOfText = 0

// An alphabet sorts characters into classes that a program cannot tell apart.
type alphabet struct {
	ascii   [256]uint8 // the class of each byte below 128
	starts  []rune     // where each run of like characters starts, ascending
	classes []int32    // the class of each run
	members []rune     // one character of each class

	barrier    [256]bool // ASCII that no match can hold
	hasBarrier bool
}

func (a *alphabet) init(program *syntax.Prog) {
	a.starts = []rune{0, '\n', '\n' + 1, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1, utf8.RuneSelf}
	tests := characterTests(program)
	for _, test := range tests {
		if len(test.Rune) > 1 {
			for i, r := range test.Rune {
				a.starts = append(a.starts, r+rune(i%2))
			}
			continue
		}
		for r := test.Rune[0]; ; {
			a.starts = append(a.starts, r, r+1)
			if syntax.Flags(test.Arg)&syntax.FoldCase == 0 {
				break
			}
			if r = unicode.SimpleFold(r); r == test.Rune[0] {
				break
			}
		}
	}
	slices.Sort(a.starts)
	a.starts = slices.Compact(a.starts)

	a.members = []rune{endOfText: -1}
	known := map[string]int32{}
	var answers []byte
	for i, r := range a.starts {
		answers = append(answers[:0], byte(contextOf(r)))
		for _, test := range tests {
			if answers = append(answers, 0); test.MatchRune(r) {
				answers[len(answers)-1] = 1
			}
		}
		class, ok := known[string(answers)]
		if !ok {
			class = int32(len(a.members))
			known[string(answers)], a.members = class, append(a.members, r)
		}
		a.classes = append(a.classes, class)
		unmatched := !slices.Contains(answers[1:], 1)
		for c := r; c < utf8.RuneSelf && c < a.starts[i+1]; c++ {
			a.ascii[c], a.barrier[c], a.hasBarrier = uint8(class), unmatched, a.hasBarrier || unmatched
		}
	}
}

// characterTests returns the distinct instructions that consume a character.
func characterTests(program *syntax.Prog) (tests []*syntax.Inst) {
	for i := range program.Inst {
		inst := &program.Inst[i]
		same := func(test *syntax.Inst) bool { return test.Arg == inst.Arg && slices.Equal(test.Rune, inst.Rune) }
		if len(inst.Rune) > 0 && !slices.ContainsFunc(tests, same) {
			tests = append(tests, inst)
		}
	}
	return tests
}

func (a *alphabet) classAt(text string, at int) (class int32, width int) {
	if at == len(text) {
		return endOfText, 0
	}
	if text[at] < utf8.RuneSelf {
		return int32(a.ascii[text[at]]), 1
	}
	r, width := utf8.DecodeRuneInString(text[at:])
	run, exact := slices.BinarySearch(a.starts, r)
	if !exact {
		run--
	}
	return a.classes[run], width
}

// A context is all that ^, $ and \b ask about the character before a position.
type context uint8

const (
	afterOther context = iota
	afterWord
	afterNewline
	atStart
	contexts = iota
)

var contextExample = [contexts]rune{afterOther: ' ', afterWord: 'a', afterNewline: '\n', atStart: -1}

func contextOf(previous rune) context {
	switch {
	case syntax.IsWordChar(previous):
		return afterWord
	case previous == '\n':
		return afterNewline
	}
	return afterOther
}
