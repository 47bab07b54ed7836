package text

import (
	"errors"

	"github.com/gradebox/gradebox/graders/builtin/internal/number"
	"github.com/gradebox/gradebox/graders/builtin/internal/wrapped"
	"github.com/gradebox/gradebox/graders/sdk"
)

type numberGrader struct {
	*reader
	tolerance number.Tolerance
}

func newNumber(o *sdk.Options) (sdk.Grader, error) {
	g := numberGrader{tolerance: number.Tolerance{Absolute: o.Float("tolerance", 0), Relative: o.Float("relative_tolerance", 0)}}
	var err error
	if g.reader, err = newReader(o); g.tolerance.Absolute < 0 || g.tolerance.Relative < 0 {
		err = errors.New("a tolerance cannot be negative")
	}
	return sdk.Grader{Info: comparesExpected, Grade: g.grade}, err
}

func (g *numberGrader) grade(record sdk.Record) sdk.Result {
	text, matched := g.answer(uncoloured(record.Output))
	answer, found := number.Final(text)
	structured := g.isStructured(record.Output)
	var space [1]string
	var wanted string
	for _, alternative := range g.alternatives(space[:0], record.Expected) {
		expected, ok := number.Expected(alternative)
		if !ok {
			continue
		}
		if wanted == "" {
			wanted = expected.Text
		}
		if matched && found && !structured && g.tolerance.Allows(&answer, &expected) {
			return sdk.Pass(true)
		}
	}
	switch {
	case wanted == "":
		return g.unusable(record.Expected, "plain number")
	case structured:
		return wrapped.Structured
	case !matched:
		return unmatched
	case !found:
		return sdk.Result{NoMatch: true, Note: "found no number"}
	}
	return g.misread(answer.Text, wanted)
}
