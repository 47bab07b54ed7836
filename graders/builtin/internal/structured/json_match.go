package structured

import (
	"errors"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
	"github.com/gradebox/gradebox/graders/sdk"
)

type jsonMatch struct {
	comparer
	ignore jsontree.Paths
}

func newJSONMatch(options *sdk.Options) (sdk.Grader, error) {
	j := new(jsonMatch)
	j.Rules = jsontree.Rules{
		Subset:    options.Bool("subset", false),
		Tolerance: options.Float("tolerance", 0),
		Unordered: options.Bool("unordered", false),
	}
	var err error
	if j.ignore, err = jsontree.IgnoreOption(options); j.Tolerance < 0 {
		err = errors.New("option tolerance must not be negative")
	}
	return newGrader(j.grade), err
}

func (j *jsonMatch) grade(record sdk.Record) sdk.Result {
	if record.Expected.Kind == sdk.JSON && record.Output.Data == record.Expected.Data && !record.Expected.Empty() {
		return sdk.Pass(true)
	}
	want, result := j.readExpected(record.Expected)
	if want == nil {
		return result
	}
	got, err := j.Read(record.Output)
	if err != nil {
		return jsontree.NotJSON(err)
	}
	j.ignore.Ignore(got)
	j.ignore.Ignore(want)
	if j.Unordered {
		j.SortArrays(got)
		j.SortArrays(want)
	}
	return j.compare(got, want)
}
