package rubric

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/sdk"
)

func configure(checks string) (sdk.Grader, error) {
	return Graders["rubric"].Configure(sdk.Parse(`{"checks":[` + checks + `]}`))
}

func TestScores(t *testing.T) {
	const (
		total    = `{"name":"total","use":"number","expected":"n","weight":3}`
		required = `{"name":"total","use":"number","expected":"n","required":true}`
		cites    = `{"name":"cites","use":"contains","expected":"refs"}`
	)
	for _, c := range []struct{ checks, output, expected, want string }{
		{total + "," + cites, `"doc says 4"`, `{"n":4,"refs":["doc"]}`, "1 [{total 1} {cites 1}] "},
		{total + "," + cites, `"4"`, `{"n":4,"refs":["doc"]}`, "0.75 [{total 1} {cites 0}] cites: 0"},
		{total + "," + cites, `"doc says 5"`, `{"n":4,"refs":["doc"]}`, "0.25 [{total 0} {cites 1}] total: read 5, expected 4"},
		{required + "," + cites, `"doc says 5"`, `{"n":4,"refs":["doc"]}`, "0 [{total 0} {cites 1}] total (required): read 5, expected 4"},
		{required + "," + cites, `"doc"`, `{"refs":["doc"]}`, "1 [{cites 1}] "},
		{total + "," + cites, `"4"`, `{"n":4,"refs":[]}`, "1 [{total 1}] "},
		{total + "," + cites, `"4"`, `"{\"n\": 4}"`, "1 [{total 1}] "},
		{total + "," + cites, `"4"`, `{"n":null}`, "missing: no check with a weight applies to this case"},
		{total + "," + cites, `"doc"`, `{"n":"four","refs":"doc"}`, `missing: total: expected holds no plain number: "four"`},
		{total, `"4"`, `"4"`, "missing: a check has a path into expected, which is not a JSON object or list"},
		{`{"use":"f1","required":true,"pass_at":0.5}`, `"x y"`, `"x z"`, "0.5 [{f1 0.5}] "},
		{`{"use":"chrf"}`, `"ab"`, `"ac"`, "0.25 [{chrf 0.25}] chrf: 0.25"},
		{`{"use":"exact","value":"ok"},{"use":"regex","options":{"pattern":"x"},"when":"strict"}`, `"ok"`, `{"strict":false}`, "1 [{exact 1}] "},
		{`{"use":"exact","value":"ok"},{"use":"regex","options":{"pattern":"x"},"when":"strict"}`, `"ok"`, `{"strict":true}`, "0.5 [{exact 1} {regex 0}] regex: 0"},
		{`{"use":"exact","output":"a\\.b.-1"}`, `"` + "```json" + `\n{\"a.b\": [\"x\", \"y\\n\"]}\n` + "```" + `"`, `"y"`, "1 [{exact 1}] "},
		{`{"use":"exact","output":"a"}`, `"no JSON"`, `"y"`, "0 [{exact 0}] exact: the output has no a"},
		{`{"use":"value","output":"a"}`, `{"a":2}`, `null`, "missing: value: the score 2 is not from 0 to 1"},
		{`{"use":"replay"}`, `[]`, `null`, "missing: no check with a weight applies to this case"},
	} {
		grader, err := configure(c.checks)
		if err != nil {
			t.Fatal(err)
		}
		result := grader.Grade(sdk.Record{Output: sdk.Parse(c.output), Expected: sdk.Parse(c.expected)})
		got := fmt.Sprint(result.Score, " ", result.Parts, " ", result.Note)
		if result.Status != sdk.OK {
			got = "missing: " + result.Note
		}
		if got != c.want {
			t.Errorf("%s on %s against %s:\n got %s\nwant %s", c.checks, c.output, c.expected, got, c.want)
		}
	}
}

func TestInvalidChecks(t *testing.T) {
	for checks, want := range map[string]string{
		``:                                "must list a check",
		`{"use":"exact","weight":0}`:      "must list a check",
		`{"use":"exact","weight":-1}`:     "check 1: weight",
		`{"use":"exact","wieght":1}`:      `did you mean "weight"`,
		`{"use":"exat"}`:                  `did you mean "exact"`,
		`{"use":"f1"},{"use":"f1"}`:       "check 2: an earlier check has the name",
		`{"use":"f1","options":{"x":1}}`:  `unknown option "x"`,
		`{"use":"value","expected":"a"}`:  "reads no expected value",
		`{"expected":"a[0]","use":"f1"}`:  "expected: path \"a[0]\" has a bracket",
		`{"output":"a.*","use":"f1"}`:     "output must lead to one value",
		`{"use":"exact","pass_at":"all"}`: "pass_at must be a number",
	} {
		if _, err := configure(checks); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", checks, err, want)
		}
	}
}

func TestARecordedCheckMakesTheRubricRecorded(t *testing.T) {
	grader, err := configure(`{"use":"exact"},{"use":"value","output":"judge"}`)
	if err != nil || !grader.Recorded {
		t.Errorf("Recorded is %v, with error %v", grader.Recorded, err)
	}
}
