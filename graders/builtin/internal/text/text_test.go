package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/sdk"
	"github.com/gradebox/gradebox/internal/testenv"
)

// parse returns the value of canonical JSON, which is absent for "".
func parse(text string) sdk.Value {
	if text == "" {
		return sdk.Value{}
	}
	return sdk.Parse(text)
}

// An example is an output and an expected value, as JSON, and the start of the outcome.
type example struct{ output, expected, want string }

func check(t *testing.T, name, options string, examples ...example) {
	t.Helper()
	grader, err := Graders[name].Configure(parse(options))
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range examples {
		result := grader.Grade(sdk.Record{Output: parse(e.output), Expected: parse(e.expected)})
		got := fmt.Sprintf("%.4g", result.Score)
		if result.Status != sdk.OK {
			got = [...]string{sdk.Error: "error", sdk.Absent: "missing"}[result.Status]
		} else if result.NoMatch {
			got += " unmatched"
		}
		outcome, note, _ := strings.Cut(e.want, ": ")
		if got != outcome || !strings.Contains(result.Note, note) || result.Status != sdk.OK && result.Note == "" {
			t.Errorf("%s %s on %s against %s:\n got %s: %s\nwant %s", name, options, e.output, e.expected, got, result.Note, e.want)
		}
	}
}

func TestNumber(t *testing.T) {
	check(t, "number", "",
		example{`"is 1,000."`, `1e3`, "1"},
		example{`-2.50`, `"#### -5/2"`, "1"},
		example{`["7"]`, `[null,"none",6,"7"]`, "1"},
		example{`"\u001b[1;32m-42\u001b[0m\u001b[2K"`, `-42`, "1"},
		example{`"\u001b[31mno idea\u001b[0m\u001b["`, `0`, "0 unmatched"},
		example{`"26"`, `"18"`, "0: read 26, expected 18"},
		example{`"2\\sqrt{3}"`, `3`, "0"},
		example{`"none"`, `7`, "0 unmatched: found no number"},
		example{`true`, `1`, "0 unmatched"},
		example{`[1,234]`, `1234`, "error: JSON list or object"},
		example{`{"answer":4,"sure":0.9}`, `4`, "error"},
		example{`"7"`, `"seven"`, `missing: no plain number: "seven"`},
		example{`"none"`, `"#DIV/0!"`, "missing"},
		example{`"2\\sqrt{3}"`, `"5\\sqrt{3}"`, "missing"},
	)
	check(t, "number", `{"tolerance":0.01}`, example{`0.31`, `0.3`, "1"}, example{`0.3101`, `0.3`, "0"})
	check(t, "number", `{"relative_tolerance":0.1}`, example{`-110`, `-100`, "1"}, example{`111`, `100`, "0"})
	check(t, "number", `{"extract":"answer: (.*)","ignore_case":true}`, example{`"ANSWER: 4\nin 2 steps"`, `4`, "1"}, example{`"4"`, `4`, "0 unmatched"})
}

func TestNumberCases(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "cases/numbers.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	grader, _ := Graders["number"].Configure(sdk.Value{})
	for line := range bytes.Lines(data) {
		var c struct {
			Output, Expected, Why string
			Score                 float64
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		if got := grader.Grade(sdk.Record{Output: sdk.String(c.Output), Expected: sdk.String(c.Expected)}); got.Status != sdk.OK || got.Score != c.Score {
			t.Errorf("%s: %+v", c.Why, got)
		}
	}
}

func TestExact(t *testing.T) {
	check(t, "exact", "",
		example{`" Lima\n"`, `"Lima"`, "1"},
		example{`"lima"`, `"Lima"`, "0"},
		example{`"3.14"`, `"314"`, "0"},
		example{`"3.0"`, `3`, "0"},
		example{`3.0`, `[2,3]`, "1"},
		example{`"7"`, `7`, "1"},
		example{`9007199254740993`, `9007199254740992`, "0"},
		example{`"b"`, `["a","b"]`, "1"},
		example{`""`, `""`, "1"},
		example{`["a","b"]`, `["a","b"]`, "1"},
		example{`["b","a"]`, `["a","b"]`, "0"},
		example{`[[1],[2]]`, `[[1],[3]]`, "0"},
		example{`{"a":1}`, `{"a":1}`, "1"},
		example{`{"a":1}`, `{"a":2}`, "0"},
		example{`{"text":"4"}`, `"4"`, "error: give the path"},
	)
	check(t, "exact", `{"normalize":"none"}`, example{`"a "`, `"a"`, "0"})
	check(t, "exact", `{"ignore_case":true}`, example{`"ÉCOLE ΟΔΟΣ"`, `"école οδος"`, "1"})
	check(t, "exact", `{"normalize":"squad"}`, example{`"The  U.S.!"`, `"us"`, "1"})
}

func TestExtract(t *testing.T) {
	check(t, "exact", `{"extract":"is (\\w+)"}`,
		example{`"is a, no, is b"`, `"b"`, "1"},
		example{`"is b, no, is a"`, `"b"`, `0: read "a"`},
		example{`"b"`, `"b"`, "0 unmatched"},
		example{`"b"`, ``, "missing"},
	)
	check(t, "exact", `{"extract":"is (\\w+)","no_match":"whole"}`, example{`"b"`, `"b"`, "1"})
	check(t, "exact", `{"extract":"is (\\w+)","extract_expected":true}`, example{`"it is b"`, `"so is b"`, "1"}, example{`"is b"`, `"b"`, "missing: extract_expected"})
	check(t, "exact", `{"extract_expected":"#### (.*)"}`, example{`"b"`, `["#### a","x\n#### b"]`, "1"})
}

func TestUnusableExpectedIsNeverZero(t *testing.T) {
	for name := range Graders {
		if name == "value" {
			continue
		}
		for _, expected := range []string{``, `null`, `[]`, `[null]`, `{"text":"1 A"}`} {
			check(t, name, "", example{`"1 A"`, expected, "missing"})
			check(t, name, `{"extract":"absent"}`, example{`"1 A"`, expected, "missing"})
		}
	}
}

func TestContainsAndRegex(t *testing.T) {
	check(t, "contains", "", example{`"a cat"`, `["dog","cat"]`, "1"}, example{`"a Cat"`, `"cat"`, "0"}, example{`"a"`, `""`, "missing"})
	check(t, "contains", `{"ignore_case":true,"mode":"all"}`, example{`"É cat"`, `["é","CAT"]`, "1"}, example{`"cat"`, `["cat","dog"]`, `0: did not find "dog"`})
	check(t, "contains", `{"mode":"none","values":["sorry"]}`, example{`"yes"`, ``, "1"}, example{`"sorry"`, ``, `0: found "sorry"`})
	check(t, "regex", "", example{`"is 42"`, `["x","\\d+$"]`, "1"}, example{`"is 42"`, `"^4"`, "0"}, example{`"("`, `"("`, "missing: not a pattern"})
	check(t, "regex", `{"ignore_case":true}`, example{`"A CAT"`, `"cat"`, "1"}, example{`"A CAT"`, `"c.t"`, "1"})
	long := `"` + strings.Repeat("so ", 1000) + `A CAT"`
	check(t, "regex", `{"ignore_case":true}`, example{long, `"c.t$"`, "1"}, example{long, `"^c.t"`, "0"}, example{long, `"("`, "missing: not a pattern"})
	check(t, "regex", `{"mode":"all","pattern":["^a","b$"]}`, example{`"a b"`, ``, "1"}, example{`"a c"`, ``, "0: b$"})
}

func TestChoice(t *testing.T) {
	check(t, "choice", "",
		example{`"The answer is (b)."`, `"(B)"`, "1"},
		example{`"C"`, `["A","C"]`, "1"},
		example{`"Answer: \u001b[1mB\u001b[0m"`, `"B"`, "1"},
		example{`"C"`, `"B"`, "0: read C, expected B"},
		example{`"A or B"`, `"B"`, "0 unmatched"},
		example{`"B"`, `1`, "missing: first_index"},
		example{`"C"`, `"Vitamin C"`, "missing"},
	)
	check(t, "choice", `{"first_index":0}`, example{`"B"`, `1`, "1"})
	check(t, "choice", `{"first_index":1,"letters":"ABCD"}`, example{`"B"`, `"2"`, "1"}, example{`"B"`, `0`, "missing"}, example{`"E"`, `5`, "missing"})
}

func TestSimilarities(t *testing.T) {
	check(t, "f1", "", example{`"x x y"`, `["z","The X, y!"]`, "0.8"}, example{`""`, `"x"`, "0"}, example{`"the"`, `"a"`, "0"}, example{`"x"`, `" "`, "missing"})
	check(t, "levenshtein", "", example{`"kitten"`, `"sitting"`, "0.5714"}, example{`"猫が好き"`, `"犬が好き"`, "0.75"}, example{`""`, `""`, "1"}, example{`""`, `"a"`, "0"})
	check(t, "levenshtein", `{"ignore_case":true}`, example{`"ÉA"`, `["x","éa"]`, "1"})
	const output, expected = `"Police killed the gunman."`, `"the gunman kill police"`
	check(t, "rouge", "", example{output, expected, "0.5"}, example{`"Кошка спит"`, `"кошка ест"`, "0.5"}, example{`"我爱猫。"`, `"我爱狗"`, "0.6667"})
	check(t, "rouge", `{"variant":1}`, example{output, expected, "0.75"})
	check(t, "rouge", `{"variant":"2"}`, example{output, expected, "0.3333"})
	check(t, "rouge", `{"measure":"recall"}`, example{`"a b c d"`, `"a b"`, "1"}, example{`"a b"`, `"a b c d"`, "0.5"})
	check(t, "rouge", `{"measure":"precision"}`, example{`"a b c d"`, `"a b"`, "0.5"})
	check(t, "rouge", `{"tokenize":"ascii"}`, example{`"café"`, `"caf"`, "1"}, example{`"İzmir"`, `"i zmir"`, "1"})
}

func TestNormalizeSQuAD(t *testing.T) {
	for text, want := range map[string]string{
		"The Theatre, an A-list":       "theatre alist",
		"t.h.e a_n":                    "",
		"“the” end–a\u00a0b\x1fc":      "“ ” end– b c",
		"àthe the² İa ΟΔΟΣ ΣΑ ĞΣ.\r\n": "àthe the² i\u0307 οδος σα ğς",
	} {
		if got := normalizeSQuAD(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestValue(t *testing.T) {
	for want, outputs := range map[string][]string{
		"1":         {`true`, `1`, `1.0`, `"TRUE"`, `" True "`, `"+1"`},
		"0":         {`false`, `"False"`, `"0"`},
		"0.001":     {`1e-3`, `"1E-3"`, `".001"`},
		"-1234":     {`"-1,234.0"`},
		"1.235e+06": {`"1,234,567"`},
		"missing":   {`""`, `"NaN"`, `"NA"`, `"N/A"`, `"None"`, `"null"`, `"-inf"`, `"Infinity"`, `"#DIV/0!"`},
		"error":     {`"yes please"`, `"1,234"`, `"1,5"`, `"1.234,5"`, `"0x10"`, `"1_0"`, `"50%"`, `1e999`, `[1,2]`, `{"a":1}`},
	} {
		for _, output := range outputs {
			check(t, "value", "", example{output, "", want})
		}
	}
}

func TestInvalidOptions(t *testing.T) {
	for _, c := range [][3]string{
		{"number", `{"tolerance":-1}`, "negative"},
		{"number", `{"tolerance":"small"}`, "must be a number"},
		{"number", `{"tollerrance":1}`, `did you mean "tolerance"`},
		{"exact", `{"normalize":"nfc"}`, `one of "trim", "none", "squad"`},
		{"exact", `{"extract":"(?<=a)b"}`, "no lookaround"},
		{"exact", `{"extract":""}`, "is empty"},
		{"exact", `{"extract_expected":true}`, "set that too"},
		{"contains", `{"values":[]}`, "is empty"},
		{"contains", `{"extract_expected":"a","values":"a"}`, "remove extract_expected"},
		{"regex", `{"pattern":["a","["]}`, "option pattern: "},
		{"choice", `{"letters":"abcd"}`, "capitals"},
		{"rouge", `{"variant":3}`, "one of"},
		{"value", `{"ignore_case":true}`, "takes none"},
	} {
		if _, err := Graders[c[0]].Configure(parse(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %s: error %v, want %q", c[0], c[1], err, c[2])
		}
	}
}
