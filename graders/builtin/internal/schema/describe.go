package schema

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
)

var english = message.NewPrinter(language.English)

// describe gives the path and nature of the first violation.
func describe(err error) string {
	violations, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err.Error()
	}
	violation := first(violations)
	if extra, ok := violation.ErrorKind.(*kind.AdditionalProperties); ok {
		slices.Sort(extra.Properties)
	}
	note, separator := []byte("invalid"), " at "
	for _, key := range violation.InstanceLocation {
		note, separator = jsontree.AppendKey(append(note, separator...), key), "."
	}
	return string(note) + ": " + violation.ErrorKind.LocalizedString(english)
}

// first returns the violation with the lowest path, for the library finds them
// in the random order of a map. It does not look into alternatives, none of
// which is the reason by itself.
func first(violation *jsonschema.ValidationError) *jsonschema.ValidationError {
	switch violation.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
	default:
		return violation
	}
	lowest := violation
	for i, cause := range violation.Causes {
		if cause = first(cause); i == 0 || slices.CompareFunc(cause.InstanceLocation, lowest.InstanceLocation, compareSteps) < 0 {
			lowest = cause
		}
	}
	return lowest
}

// compareSteps puts index 9 before index 10.
func compareSteps(a, b string) int {
	i, errA := strconv.Atoi(a)
	j, errB := strconv.Atoi(b)
	if errA == nil && errB == nil {
		return cmp.Compare(i, j)
	}
	return cmp.Compare(a, b)
}
