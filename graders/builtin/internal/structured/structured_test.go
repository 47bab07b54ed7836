package structured

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/builtin/internal/gradertest"
	"github.com/gradebox/gradebox/graders/sdk"
)

func TestJSONMatch(t *testing.T) {
	long := strings.Repeat("é", 100)
	gradertest.Run(t, Graders, "json_match", []gradertest.Row{
		{"", `{"a":1,"b":[true,null]}`, `{"b":[true,null],"a":1.0}`, "1"},
		{"", sdk.Quote("```jsonc\n[1]\n```"), `[1]`, "1"},
		{"", sdk.Quote("Sure:\n```json\n{\"b\": \"\\u00e9\", \"a\": 1e2}\n```"), `{"a":100,"b":"é"}`, "1"},
		{"", `[1]`, `" [1] "`, "1"},
		{"", `[9007199254740993]`, `[9007199254740992]`, "0: differs at 0: got 9007199254740993, expected 9007199254740992"},
		{"", `{"a":"1"}`, `{"a":1}`, `0: differs at a: got "1", expected 1`},
		{"", `true`, `1`, "0: differs: got true, expected 1"},
		{"", `{"a.b":{"x":1}}`, `{"a.b":{"x":1,"y":null}}`, `0: differs at a\.b.y: missing null`},
		{"", `{"a":1,"b":2}`, `{"b":2}`, "0: differs at a: unexpected 1"},
		{"", `[1,2]`, `[1]`, "0: differs at 1: unexpected 2"},
		{"", `[2,1]`, `[1,2]`, "0: differs at 0: got 2, expected 1"},
		{"", `["` + long + `a"]`, `["` + long + `b"]`, `0: differs at 0: from byte 181, got "ééééééééééa", expected "ééééééééééb"`},
		{"", `"{'a': 1}"`, `{"a":1}`, "0: the output is not JSON: invalid at byte 2"},
		{"", `""`, `{}`, "0: the output is not JSON: ..."},
		{"", `"oops"`, `"oops"`, "missing: expected is not JSON: ..."},
		{"", `{}`, ``, "missing: the case has no expected value"},

		{`{"ignore":["id","a.*.at"]}`, `{"id":1,"a":[{"at":2,"x":3}]}`, `{"a":[{"at":[],"x":3}]}`, "1"},
		{`{"ignore":"-1"}`, `[1,2,9]`, `[1,2,3,8]`, "0: differs at 2: missing 3"},
		{`{"subset":true}`, `{"a":[{"b":1,"c":2}],"z":3}`, `{"a":[{"b":1}]}`, "1"},
		{`{"subset":true}`, `{"a":{}}`, `{"a":{"b":1}}`, "0: differs at a.b: missing 1"},
		{`{"tolerance":0.1}`, `[1.1,0.9]`, `[1,1]`, "1"},
		{`{"tolerance":0.1}`, `[1.1000001]`, `[1]`, "0: ..."},
		{`{"tolerance":0.1}`, `"[1e999999999999,1e-999999999999]"`, `[1,0.1]`, "0: differs at 0: ..."},
		{`{"tolerance":0.1}`, `"[1e-999999999999]"`, `[0.1]`, "1"},

		{`{"unordered":true}`, `[[3,2.0],{"a":[1,0]}]`, `[{"a":[0,1]},[2,3]]`, "1"},
		{`{"unordered":true}`, `[2,1,2]`, `[2,1,1]`, "0: differs at 2: missing 1"},
		{`{"unordered":true}`, `[2,0,1]`, `[1,2]`, "0: differs at 1: unexpected 0"},
		{`{"unordered":true,"ignore":"*.id"}`, `[{"id":1,"x":2},{"x":1}]`, `[{"id":1,"x":1},{"id":2,"x":2}]`, "1"},
		// In each of these, the first item that fits is the wrong one to take.
		{`{"unordered":true,"subset":true}`, `[{"a":1,"b":2},{"a":1,"c":3}]`, `[{"a":1},{"a":1,"b":2}]`, "1"},
		{`{"unordered":true,"tolerance":1}`, `[{"a":1,"b":1},{"a":2,"b":0}]`, `[{"a":1,"b":1},{"a":2,"b":2}]`, "1"},
		{`{"unordered":true,"subset":true}`, `[{"a":1},{"a":2}]`, `[{"a":1},{"a":1}]`, `0: differs at 1: missing {"a":1}`},
		{`{"unordered":true,"subset":true}`, `[{"a":[2,1]},3]`, `[{"a":[1,2]}]`, `0: differs at 1: unexpected 3`},

		{`{"tolerance":-1}`, "", "", "refused: option tolerance must not be negative"},
		{`{"ignore":["a[0]"]}`, "", "", `refused: option ignore: path "a[0]" has a bracket...`},
	})
}

func TestSetMatch(t *testing.T) {
	gradertest.Run(t, Graders, "set_match", []gradertest.Row{
		{"", `["b",1.0,"a","b",{"x":[1]}]`, `[{"x":[1]},1,"a","b"]`, "1"},
		{"", `"[]"`, `[]`, "1"},
		{"", `[[1,2]]`, `[[2,1]]`, "0: differs at 0: missing [2,1]"},
		{"", `{"x":["a"],"y":["c","b"]}`, `{"x":["a"],"y":["b"]}`, `0: differs at y.0: unexpected "c"`},
		{"", `{"x":["a"]}`, `{"x":["a"],"y":[]}`, `0: differs at y: missing []`},
		{"", `{"x":"a"}`, `{"x":["a"]}`, `0: differs at x: got "a", expected ["a"]`},
		{"", `["a"]`, `{"x":["a"]}`, `0: differs: ...`},
		{"", `"a, b"`, `["a","b"]`, "0: the output is not JSON: ..."},
		{"", `["É"]`, `["é"]`, `0: differs at 0: missing "é"`},
		{`{"ignore_case":true}`, `["É","é"]`, `["é"]`, "1"},
		{`{"score":"f1"}`, `["a","b","b","c"]`, `["a","d"]`, `0.4: differs at 1: missing "d"`},
		{`{"score":"f1"}`, `{"w":1,"x":["a"],"y":["b"]}`, `{"x":["a","b"]}`, `0.4: ...`},
		{"", `[]`, `{"x":1}`, "missing: expected must be a list, or an object of lists"},
		{"", `3`, `3`, "missing: expected must be a list, or an object of lists"},
	})
}

// TestTextsEndAndDifferAtAnyByte covers what the sandbox reads a word at a time.
func TestTextsEndAndDifferAtAnyByte(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{`"`, `"`, `\`, "a", "abcde", "#", "]", "\n", "é"}
	var rows []gradertest.Row
	for range 3000 {
		var parts []string
		for range 1 + random.IntN(30) {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		text := sdk.Quote(strings.Join(parts, ""))
		parts[random.IntN(len(parts))] = "b"
		want := "[" + text + ",{" + text + ":1}]"
		rows = append(rows, gradertest.Row{"", sdk.Quote(want), want, "1"},
			gradertest.Row{"", "[" + sdk.Quote(strings.Join(parts, "")) + ",{}]", want, "0: differs at 0: ..."})
	}
	gradertest.Run(t, Graders, "json_match", rows)
}

// TestTreesSurviveTheCollector has the sandbox collect several times in the middle of a parse.
func TestTreesSurviveTheCollector(t *testing.T) {
	var items strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&items, `{"z":[%d],"k\n%[1]d":"text %[1]d"},`, i)
	}
	list := func(last string) string { return "[" + items.String() + last + "]" }
	gradertest.Run(t, Graders, "json_match", []gradertest.Row{
		{"", sdk.Quote(list("1")), list("1"), "1"},
		{"", sdk.Quote(list("1")), list("2"), "0: differs at 100000: got 1, expected 2"},
	})
}
