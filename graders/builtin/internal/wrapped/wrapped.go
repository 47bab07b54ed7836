// Package wrapped says how graders of text treat an answer that is wrapped in JSON.
package wrapped

import "github.com/gradebox/gradebox/graders/sdk"

// Structured is the result for an output that IsStructured.
var Structured = sdk.Result{Status: sdk.Error, Note: "the output is a JSON list or object: give the path of the field in it that holds the answer"}

// Unwrap returns the item of a list of one, as some tools record an output, and
// any other output as it is.
func Unwrap(output sdk.Value) sdk.Value {
	if !output.IsList() {
		return output
	}
	only := output
	for item := range output.Items() {
		if only != output {
			return output
		}
		only = item
	}
	return only
}

// IsStructured reports whether an output is JSON in which nothing says where the
// answer is.
func IsStructured(output sdk.Value) bool {
	output = Unwrap(output)
	return output.IsList() || output.IsObject()
}
