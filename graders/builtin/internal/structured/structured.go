// Package structured holds the built-in graders that compare JSON values.
package structured

import (
	"unsafe"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
	"github.com/gradebox/gradebox/graders/sdk"
)

// Graders holds the package's graders by name.
var Graders = sdk.Set{"json_match": newJSONMatch, "set_match": newSetMatch}

// A comparer is the working memory of a grader.
type comparer struct {
	jsontree.Parser
	jsontree.Matcher
	note []byte
}

// readExpected starts on a record. It returns nil and the record's result if
// there is nothing to compare with.
func (c *comparer) readExpected(expected sdk.Value) (*jsontree.Value, sdk.Result) {
	c.Reset()
	if expected.Empty() {
		return nil, sdk.Missing("the case has no expected value")
	}
	want, err := c.Read(expected)
	if err != nil {
		return nil, sdk.Missing("expected is not JSON: " + err.Error())
	}
	return want, sdk.Result{}
}

// compare gives 1, or 0 and the first difference, in a note that lasts until the next call.
func (c *comparer) compare(got, want *jsontree.Value) sdk.Result {
	if c.Match(got, want) {
		return sdk.Pass(true)
	}
	c.note = c.AppendReason(c.AppendPlace(append(c.note[:0], "differs"...)))
	return sdk.Wrong(unsafe.String(unsafe.SliceData(c.note), len(c.note)))
}

func newGrader(grade func(sdk.Record) sdk.Result) sdk.Grader {
	// A deep difference with a long note, so that the scratch memory is in the snapshot.
	const deep = `[[[[[[[[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33]]]]]]]]`
	return sdk.Grader{
		Info:  sdk.Info{NeedsExpected: true},
		Grade: grade,
		WarmUp: []sdk.Record{
			{Output: sdk.String(`{"a":[[[[[[[[{"b":` + deep + `}]]]]]]]]}`), Expected: sdk.Parse(`{"a":[` + deep + `]}`)},
			{Output: sdk.String(deep[7 : len(deep)-7]), Expected: sdk.Parse(deep[6 : len(deep)-6])},
			{}, // leaves the parser clear
		},
	}
}
