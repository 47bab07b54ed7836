package text

import (
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/internal/number"
	"github.com/gradebox/gradebox/graders/builtin/internal/wrapped"
	"github.com/gradebox/gradebox/graders/sdk"
)

type exactGrader struct {
	*reader
	normalize func(string) string
}

func newExact(o *sdk.Options) (sdk.Grader, error) {
	g := exactGrader{normalize: normalizeOption(o)}
	var err error
	g.reader, err = newReader(o)
	return sdk.Grader{Info: comparesExpected, Grade: g.grade}, err
}

func normalizeOption(o *sdk.Options) func(string) string {
	switch o.OneOf("normalize", "trim", "none", "squad") {
	case "none":
		return func(text string) string { return text }
	case "squad":
		return normalizeSQuAD
	}
	return strings.TrimSpace
}

func (g *exactGrader) grade(record sdk.Record) sdk.Result {
	if g.extract == nil && g.extractExpected == nil && record.Output.Kind == sdk.JSON && !record.Expected.Empty() {
		if sameJSON(record.Output, record.Expected) {
			return sdk.Pass(true)
		}
		if record.Expected.IsObject() || g.isStructured(record.Output) && record.Expected.IsList() {
			return sdk.Pass(false)
		}
	}
	var space [4]string
	alternatives := g.alternatives(space[:0], record.Expected)
	if len(alternatives) == 0 {
		return g.unusable(record.Expected, "text")
	}
	answer, matched := g.answer(record.Output)
	if !matched {
		return unmatched
	}
	normal := g.normalize(answer)
	for _, alternative := range alternatives {
		if wanted := g.normalize(alternative); normal == wanted || g.ignoreCase && strings.EqualFold(normal, wanted) {
			return sdk.Pass(true)
		}
	}
	if g.isStructured(record.Output) && !strings.HasPrefix(alternatives[0], record.Output.Data[:1]) {
		return wrapped.Structured
	}
	if g.extract != nil {
		return sdk.Wrong("read " + quote(answer))
	}
	return sdk.Pass(false)
}

// sameJSON reports whether an output that is not text equals expected or one of
// its items. Numbers count by value, since 3 and 3.0 depend on who wrote the file.
func sameJSON(output, expected sdk.Value) bool {
	if output == expected {
		return true
	}
	if output.IsNumber() && expected.IsNumber() {
		a, _ := number.Final(output.Data)
		b, _ := number.Final(expected.Data)
		return number.Tolerance{}.Allows(&a, &b)
	}
	for item := range expected.Items() {
		if item == output || !item.IsList() && !item.Empty() && sameJSON(output, item) {
			return true
		}
	}
	return false
}
