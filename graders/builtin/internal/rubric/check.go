package rubric

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/gradebox/gradebox/graders/builtin/internal/corpus"
	"github.com/gradebox/gradebox/graders/builtin/internal/schema"
	"github.com/gradebox/gradebox/graders/builtin/internal/structured"
	"github.com/gradebox/gradebox/graders/builtin/internal/text"
	"github.com/gradebox/gradebox/graders/builtin/jsontree"
	"github.com/gradebox/gradebox/graders/builtin/replay"
	"github.com/gradebox/gradebox/graders/sdk"
	"github.com/gradebox/gradebox/graders/spell"
)

// A check is one line of a rubric.
type check struct {
	sdk.Grader
	name                   string
	weight, passAt         float64
	required               bool
	output, expected, when path
	value                  sdk.Value // what every case expects, if set
}

func newCheck(table sdk.Value) (c check, err error) {
	grader, err := sdk.Factory(c.configure).Configure(table)
	c.Grader = grader
	return c, err
}

func (c *check) configure(o *sdk.Options) (sdk.Grader, error) {
	use, options := o.String("use", ""), o.Value("options")
	c.name, c.weight, c.passAt, c.required = o.String("name", use), o.Float("weight", 1), o.Float("pass_at", 1), o.Bool("required", false)
	c.value = o.Value("value")
	var outputErr, expectedErr, whenErr error
	c.output, outputErr = pathOption(o, "output")
	c.expected, expectedErr = pathOption(o, "expected")
	c.when, whenErr = pathOption(o, "when")
	if err := cmp.Or(outputErr, expectedErr, whenErr); err != nil {
		return sdk.Grader{}, err
	}

	usable := sdk.Set{}
	for _, graders := range []sdk.Set{text.Graders, corpus.Graders, structured.Graders, schema.Graders, replay.Graders} {
		maps.Copy(usable, graders)
	}
	var problem string
	switch {
	case usable[use] == nil:
		problem = "use = " + sdk.Quote(use) + " names no built-in that a check can use: " + spell.Advice(use, slices.Sorted(maps.Keys(usable)))
	case c.name == "" || len(c.name) > 128:
		problem = "name must be 1 to 128 bytes long"
	case c.weight < 0 || c.weight > 1e9:
		problem = "weight must be from 0 to 1e9"
	case c.passAt < 0 || c.passAt > 1:
		problem = "pass_at must be from 0 to 1"
	case c.value.Kind != sdk.None && c.expected.isSet():
		problem = "set expected, a path into each case's expected value, or value, the same for every case, but not both"
	default:
		grader, err := usable[use].Configure(options)
		if err == nil && grader.IgnoresExpected && (c.value.Kind != sdk.None || c.expected.isSet()) {
			err = errors.New("as it is set up, " + use + " reads no expected value: remove expected and value, or use when")
		}
		return grader, err
	}
	return sdk.Grader{}, errors.New(problem)
}

func (c *check) readsExpected() bool { return !c.IgnoresExpected && c.value.Kind == sdk.None }

// run scores a record from 0 to 1. Paths lead into the trees of its fields.
func (c *check) run(record sdk.Record, output, expected *jsontree.Value) (result sdk.Result, applies bool) {
	if c.when.isSet() {
		if condition := c.when.in(expected); isBlank(condition) || condition == sdk.Parse("false") {
			return result, false
		}
	}
	if c.value.Kind != sdk.None {
		record.Expected = c.value
	} else if c.expected.isSet() {
		record.Expected = c.expected.in(expected)
	}
	if c.readsExpected() && record.Expected.Empty() {
		return result, false
	}
	if c.output.isSet() {
		if record.Output = c.output.in(output); record.Output.Empty() {
			return sdk.Wrong("the output has no " + c.output.text), true
		}
	}
	result = c.Grade(record)
	if c.Range != nil {
		result.Score = (result.Score - c.Range[0]) / (c.Range[1] - c.Range[0])
	}
	if result.Score < 0 || result.Score > 1 {
		return sdk.Result{Status: sdk.Error, Note: "the score " + formatScore(result.Score) + " is not from 0 to 1"}, true
	}
	// A blank that the grader cannot use asks for nothing. Anything else that it
	// cannot use is a fault in the case, which dropping the check would hide.
	return result, result.Status != sdk.Absent || !c.readsExpected() || !isBlank(record.Expected)
}

func (c *check) complaint(result sdk.Result) string {
	name := c.name
	if c.required {
		name += " (required)"
	}
	return name + ": " + cmp.Or(result.Note, formatScore(result.Score))
}

func formatScore(score float64) string { return strconv.FormatFloat(score, 'g', 3, 64) }

func isBlank(v sdk.Value) bool { return v.Empty() || v == sdk.String("") || v == sdk.Parse("[]") }

// A path leads to a piece of a field. The zero path stands for all of it.
type path struct {
	jsontree.Path
	text string
}

func pathOption(o *sdk.Options, name string) (p path, err error) {
	if p.text = o.String(name, "."); p.text == "." {
		return path{}, nil
	}
	if p.Path, err = jsontree.ParsePath(p.text); err != nil {
		return p, errors.New(name + ": " + err.Error())
	}
	if p.HasWildcard() {
		return p, errors.New(name + " must lead to one value: write a key or an index in place of *")
	}
	return p, nil
}

func (p path) isSet() bool { return p.Path != nil }

// in returns the piece of a tree, which may be nil. It is absent if there is none.
func (p path) in(tree *jsontree.Value) sdk.Value {
	switch piece := p.Find(tree); {
	case piece == nil:
		return sdk.Value{}
	case piece.Kind == jsontree.String:
		return sdk.String(piece.Text())
	default:
		return sdk.Parse(string(piece.AppendJSON(nil)))
	}
}
