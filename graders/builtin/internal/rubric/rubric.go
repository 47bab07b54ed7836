// Package rubric holds the grader that weighs checks made of other built-ins.
package rubric

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
	"github.com/gradebox/gradebox/graders/sdk"
)

// Graders holds the package's one grader.
var Graders = sdk.Set{"rubric": newRubric}

type rubric struct {
	checks []check
	parser jsontree.Parser
	// Whether any check has a path into the field.
	opensOutput, opensExpected bool
}

func newRubric(o *sdk.Options) (sdk.Grader, error) {
	r := &rubric{}
	g := sdk.Grader{Info: sdk.Info{IgnoresExpected: true, Range: &[2]float64{0, 1}}, Grade: r.grade}
	var weight float64
	for table := range o.Value("checks").Items() {
		c, err := newCheck(table)
		if err == nil && slices.Contains(g.Parts, c.name) {
			err = errors.New("an earlier check has the name " + sdk.Quote(c.name) + ": give each its own")
		}
		if err != nil {
			return g, errors.New("check " + strconv.Itoa(len(r.checks)+1) + ": " + err.Error())
		}
		r.checks, g.Parts, weight = append(r.checks, c), append(g.Parts, c.name), weight+c.weight
		r.opensOutput = r.opensOutput || c.output.isSet()
		r.opensExpected = r.opensExpected || c.expected.isSet() || c.when.isSet()
		g.Recorded = g.Recorded || c.Recorded
		g.IgnoresExpected = g.IgnoresExpected && !c.readsExpected() && !c.when.isSet()
		g.NeedsExpected = g.NeedsExpected || c.readsExpected() || c.when.isSet()
		for _, record := range c.WarmUp {
			c.Grade(record)
		}
	}
	if r.opensOutput || r.opensExpected { // so that the parser's memory is in the snapshot
		r.open(sdk.Parse("[]"))
		r.parser.Reset()
	}
	if weight == 0 {
		return g, errors.New(`option checks must list a check with some weight, such as [{name = "answer", use = "number"}]`)
	}
	return g, nil
}

func (r *rubric) grade(record sdk.Record) sdk.Result {
	r.parser.Reset()
	var output, expected *jsontree.Value
	if r.opensOutput {
		output = r.open(record.Output)
	}
	if r.opensExpected && !isBlank(record.Expected) {
		if expected = r.open(record.Expected); expected == nil {
			return sdk.Missing("a check has a path into expected, which is not a JSON object or list")
		}
	}
	total := sdk.Result{Parts: make([]sdk.Part, 0, len(r.checks))}
	var weight float64
	var vetoed bool
	var notes []string
	for i := range r.checks {
		c := &r.checks[i]
		result, applies := c.run(record, output, expected)
		if !applies {
			continue
		}
		if result.Status != sdk.OK {
			return sdk.Result{Status: result.Status, Note: c.name + ": " + result.Note}
		}
		total.Parts = append(total.Parts, sdk.Part{Name: c.name, Score: result.Score})
		total.Score, weight = total.Score+c.weight*result.Score, weight+c.weight
		total.NoMatch = total.NoMatch || result.NoMatch
		if result.Score < c.passAt {
			vetoed, notes = vetoed || c.required, append(notes, c.complaint(result))
		}
	}
	switch total.Note = strings.Join(notes, "; "); {
	case vetoed:
		total.Score = 0
	case weight > 0:
		total.Score /= weight
	default:
		return sdk.Missing("no check with a weight applies to this case")
	}
	return total
}

// open returns the list or object that a field is or, as text, holds, or else nil.
func (r *rubric) open(field sdk.Value) *jsontree.Value {
	if tree, _ := r.parser.Read(field); tree.Is(jsontree.Object) || tree.Is(jsontree.Array) {
		return tree
	}
	return nil
}
