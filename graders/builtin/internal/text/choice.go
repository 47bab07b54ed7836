package text

import (
	"errors"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/internal/choice"
	"github.com/gradebox/gradebox/graders/sdk"
)

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

type choiceGrader struct {
	*reader
	letters    string
	firstIndex int // the number that stands for the first letter; -1 if none does
}

func newChoice(o *sdk.Options) (sdk.Grader, error) {
	g := choiceGrader{letters: o.String("letters", alphabet), firstIndex: o.Int("first_index", -1, 0, 1)}
	var err error
	if g.reader, err = newReader(o); g.letters == "" || strings.Trim(g.letters, alphabet) != "" {
		err = errors.New(`option letters must be capitals, such as "ABCD"`)
	}
	return sdk.Grader{Info: comparesExpected, Grade: g.grade}, err
}

func (g *choiceGrader) grade(record sdk.Record) sdk.Result {
	var space [4]string
	var wanted string
	for _, alternative := range g.alternatives(space[:0], record.Expected) {
		wanted += g.expectedLetter(alternative)
	}
	if wanted == "" {
		result := g.unusable(record.Expected, "choice")
		if _, err := strconv.Atoi(record.Expected.Data); err == nil && g.firstIndex < 0 {
			result.Note += "; set the option first_index to the number that stands for " + g.letters[:1]
		}
		return result
	}
	text, matched := g.answer(uncoloured(record.Output))
	if !matched {
		return unmatched
	}
	letter := choice.Find(text, g.letters)
	switch {
	case letter == "":
		return sdk.Result{NoMatch: true, Note: "found no single choice"}
	case strings.Contains(wanted, letter):
		return sdk.Pass(true)
	}
	return g.misread(letter, wanted[:1])
}

func (g *choiceGrader) expectedLetter(text string) string {
	if g.firstIndex >= 0 {
		if i, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(text), ".0")); err == nil && uint(i-g.firstIndex) < uint(len(g.letters)) {
			return g.letters[i-g.firstIndex:][:1]
		}
	}
	return choice.Label(text, g.letters)
}
