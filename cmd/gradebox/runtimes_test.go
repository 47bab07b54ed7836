package main

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gradebox/gradebox/graders/runtimes"
)

func init() {
	scriptConditions["runtimes"] = runtimes.Built
	scriptConditions["sympy"] = func() bool {
		_, err := os.Stat("/usr/lib/python3/dist-packages/sympy")
		return err == nil
	}
	scriptCommands["passes-agree"] = passesAgree
	// Scripts have another home folder, so they are told where the runtimes are.
	if _, set := os.LookupEnv("GRADEBOX_RUNTIMES"); !set {
		_ = os.Setenv("GRADEBOX_RUNTIMES", runtimes.Dir()) // the name is valid
	}
}

// passes-agree RESULTS requires each row of the grader `tests` to have the score
// of the row after it, which is its published label.
func passesAgree(ts *testscript.TestScript, _ bool, args []string) {
	var tested float64
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		var row struct {
			Grader, Status string
			Score          float64
		}
		ts.Check(json.Unmarshal([]byte(line), &row))
		if row.Grader == "tests" {
			tested = row.Score
		}
		if row.Status != "ok" || row.Score != tested {
			ts.Fatalf("the tests gave %v, against %s", tested, line)
		}
	}
}
