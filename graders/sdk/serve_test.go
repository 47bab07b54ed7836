package sdk

import (
	"strings"
	"testing"
)

func TestServedGradersDescribeThemselves(t *testing.T) {
	ServeSet(Set{"mine": func(*Options) (Grader, error) {
		return Grader{Info: Info{NeedsInput: true, IgnoresExpected: true, Range: &[2]float64{-1, 0.5}, Parts: []string{"a", "b"}}}, nil
	}})
	const want = `{"name":"mine","expected":"unused","input":"required","recorded":false,"replay":false,` +
		`"on_failure_worst":false,"corpus":"","range":[-1,0.5],"parts":["a","b"]}`
	if _, reply := configureServed("mine", Value{}); reply.Status != OK || reply.Note != want {
		t.Errorf("the reply is %+v", reply)
	}
	if _, reply := configureServed("", Value{}); reply.Status != Error || !strings.Contains(reply.Note, "sdk.Serve") {
		t.Errorf("for another name, the reply is %+v", reply)
	}
}
