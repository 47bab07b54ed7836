package logs

import "strings"

var promptfoo = &Format{
	Name:         "promptfoo",
	Records:      []string{"results", "results"},
	Arm:          []string{"provider.id", "provider.label", "promptIdx"},
	Failure:      Field{[]string{"failureReason", "response.error"}, promptfooFailure},
	documentKeys: []string{"evalId", "results"},
	rowKeys:      []string{"promptIdx", "testIdx", "provider"},
	fields:       promptfooField,
}

func promptfooField(path string) Field {
	switch path {
	case "id":
		return At("repeatGroupId", "testIdx") // each repeat has a testIdx of its own
	case "repeat":
		return At("repeatIndex")
	case "input":
		return At("vars.input", "vars") // the prompt differs between arms
	case "expected":
		return Field{[]string{"vars.expected", "testCase.assert"}, promptfooExpected}
	case "output":
		return At("response.output")
	case "score":
		return At("score")
	}
	return Field{}
}

// promptfooFailure does not look at `error`, which a wrong answer sets too.
func promptfooFailure(cells []cell) cell {
	const reasonError = "2"
	reason, responseError := cells[0], cells[1]
	switch {
	case string(reason.Data) == reasonError:
		return reason
	case reason.Empty(): // as in older logs
		return responseError
	}
	return null
}

// promptfooExpected falls back on the value of an `equals` assertion, unless
// that is a template or a reference that only promptfoo can resolve.
func promptfooExpected(cells []cell) cell {
	variable, assertions := cells[0], cells[1]
	if !variable.Empty() {
		return variable
	}
	for _, assertion := range assertions.Members() {
		value := assertion.Member("value")
		if assertion.Member("type").String() == "equals" && !strings.Contains(value.String(), "{{") && !strings.HasPrefix(value.String(), "file://") {
			return value
		}
	}
	return variable
}
