package jsontree

import (
	"errors"

	"github.com/gradebox/gradebox/graders/sdk"
)

// Read parses a field of a record. Text is read as ParseAnswer reads it, since
// models and CSV files deliver JSON in strings.
func (p *Parser) Read(field sdk.Value) (*Value, error) {
	if field.Kind == sdk.Text {
		return p.ParseAnswer(field.Data)
	}
	v, _, err := parsePrefix[canonical](p, p.pad(field.Data), 0)
	return v, err
}

// NotJSON is the result for an output that Read refuses: a wrong answer.
func NotJSON(err error) sdk.Result {
	return sdk.Result{Note: "the output is not JSON: " + err.Error(), NoMatch: true}
}

// Paths are the paths that an option lists.
type Paths []Path

// IgnoreOption returns the paths of the option "ignore".
func IgnoreOption(options *sdk.Options) (Paths, error) {
	var paths Paths
	for _, text := range options.Strings("ignore") {
		path, err := ParsePath(text)
		if err != nil {
			return nil, errors.New("option ignore: " + err.Error())
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// Ignore applies every path to v.
func (paths Paths) Ignore(v *Value) {
	for _, path := range paths {
		path.Ignore(v)
	}
}
