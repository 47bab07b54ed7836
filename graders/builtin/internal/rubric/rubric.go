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
		r.opensOutput = r.opensOutput || c.output != nil
		r.opensExpected = r.opensExpected || c.expected != nil || c.when != nil
		g.Recorded = g.Recorded || c.Recorded
		g.IgnoresExpected = g.IgnoresExpected && !c.readsExpected() && c.when == nil
		g.NeedsExpected = g.NeedsExpected || c.readsExpected() || c.when != nil
		for _, record := range c.WarmUp {
			c.Grade(record)
		}
	}
	if weight == 0 {
		return g, errors.New(`option checks must list a check with some weight, such as [{name = "answer", use = "number"}]`)
	}
	return g, nil
}

func (r *rubric) grade(record sdk.Record) sdk.Result {
	r.parser.Reset()
	var opened sdk.Record
	if r.opensOutput {
		opened.Output = r.open(record.Output)
	}
	if r.opensExpected && !isBlank(record.Expected) {
		if opened.Expected = r.open(record.Expected); opened.Expected.Kind == sdk.None {
			return sdk.Missing("a check has a path into expected, which is not a JSON object or list")
		}
	}
	total := sdk.Result{Parts: make([]sdk.Part, 0, len(r.checks))}
	var weight float64
	var vetoed bool
	var notes []string
	for i := range r.checks {
		c := &r.checks[i]
		result, applies := c.run(record, opened)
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

// open returns the list or object that a field is or, as text, holds. It is
// absent if there is none.
func (r *rubric) open(field sdk.Value) sdk.Value {
	if field.Kind == sdk.Text {
		if tree, err := r.parser.Read(field); err == nil {
			field = sdk.Parse(string(appendJSON(make([]byte, 0, len(field.Data)), tree)))
		}
	}
	if field.IsObject() || field.IsList() {
		return field
	}
	return sdk.Value{}
}

func appendJSON(dst []byte, v *jsontree.Value) []byte {
	brackets := "[]"
	switch v.Kind {
	case jsontree.String:
		return append(dst, sdk.Quote(v.Text())...)
	case jsontree.Object:
		brackets = "{}"
	case jsontree.Array:
	default:
		return append(dst, v.Text()...)
	}
	dst = append(dst, brackets[0])
	for child := v.First; child != nil; child = child.Next {
		if v.Kind == jsontree.Object {
			dst = append(append(dst, sdk.Quote(child.Key)...), ':')
		}
		if dst = appendJSON(dst, child); child.Next != nil {
			dst = append(dst, ',')
		}
	}
	return append(dst, brackets[1])
}
