package replay

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/builtin/internal/gradertest"
	"github.com/gradebox/gradebox/graders/sdk"
)

func record(output, expected string) sdk.Record {
	return sdk.Record{Output: sdk.String(output), Expected: sdk.String(expected)}
}

func ExampleGolden() {
	golden, _ := Golden(sdk.Parse(`[{"id":"call_7","kwargs":{"city":"Ghent"},"name":"weather"}]`))
	fmt.Printf("%s\n", golden)
	// Output: {"golden":1,"calls":[{"name":"weather","arguments":{"city":"Ghent"}}]}
}

const (
	chat = `[{"role":"system","content":"Be brief."},{"role":"user","content":"Rain?"},
		{"role":"assistant","content":null,"refusal":null,"function_call":null,"tool_calls":[{"id":"c1","type":"function","function":{"name":"weather","arguments":"{\"days\": 2, \"city\": \"Ghent\"}"}}]},
		{"role":"tool","tool_call_id":"c1","name":"weather","content":"rain"},{"role":"assistant","content":"Yes.","tool_calls":null}]`
	responses = `[{"role":"user","content":[{"type":"input_text","text":"Rain?"}]},{"type":"reasoning","id":"r1","summary":[]},
		{"type":"function_call","id":"f1","call_id":"c1","name":"weather","arguments":"{\"city\":\"Ghent\",\"days\":2}"},
		{"type":"function_call_output","call_id":"c1","output":"rain"},
		{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Yes.","annotations":[]}]}]`
)

// One made-up conversation, in every layout.
var layouts = map[string]string{
	"Chat":             chat,
	"Chat request":     `{"model":"m","messages":` + chat + `}`,
	"Chat in a string": sdk.Quote(chat),
	"Chat completion":  `{"choices":[{"message":{"role":"assistant","content":"Yes.","function_call":{"name":"weather","arguments":"{\"city\":\"Ghent\",\"days\":2}"}}}]}`,
	"Responses":        responses,
	"Responses object": `{"object":"response","status":"completed","output":` + responses + `}`,
	"Anthropic": `[{"role":"user","content":"Rain?"},{"role":"assistant","content":[{"type":"thinking","thinking":"Hm."},{"type":"text","text":"One moment."},
		{"type":"tool_use","id":"t1","name":"weather","input":{"city":"Ghent","days":2}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":"rain"}]},
		{"role":"assistant","content":[{"type":"text","text":"Ye"},{"type":"text","text":"s."}]}]`,
	"Inspect": `[{"role":"assistant","content":"","tool_calls":[{"id":"c1","function":"weather","arguments":{"city":"Ghent","days":2},"type":"function"}]},
		{"role":"tool","function":"weather","content":"rain"},{"role":"assistant","content":[{"type":"reasoning","reasoning":"Hm."},{"type":"text","text":"Yes."}]}]`,
}

func TestLayoutsGiveOneGolden(t *testing.T) {
	const want = `{"golden":1,"calls":[{"name":"weather","arguments":{"city":"Ghent","days":2}}],"answer":"Yes."}`
	for name, transcript := range layouts {
		if got, err := Golden(gradertest.Value(t, transcript)); string(got) != want {
			t.Errorf("%s gives %s, %v", name, got, err)
		}
	}
}

func TestOddCalls(t *testing.T) {
	for transcript, want := range map[string]string{
		`[{"name":"a","arguments":""},{"name":"b","input":null}]`:              `[{"name":"a","arguments":{}},{"name":"b","arguments":{}}]`,
		`{"name":"a","arguments":"{\"cut\": \"of"}`:                            `[{"name":"a","arguments":"{\"cut\": \"of"}]`,
		`[{"type":"web_search_call","id":"w1","action":{"query":"rain"}}]`:     `[{"name":"web_search_call","arguments":{"query":"rain"}}]`,
		`[{"id":"c1","type":"custom","custom":{"name":"sql","input":"DROP"}}]`: `[{"name":"sql","arguments":"DROP"}]`,
		`{"status":"ok","toolCalls":["a","a"]}`:                                `[{"name":"a"},{"name":"a"}],"status":"ok"`,
	} {
		if got, err := Golden(gradertest.Value(t, transcript)); string(got) != `{"golden":1,"calls":`+want+`}` {
			t.Errorf("%s gives %s, %v", transcript, got, err)
		}
	}
}

// Were one of these read as a transcript without calls, its gate could never fail.
func TestUnknownLayoutsAreRefused(t *testing.T) {
	for _, transcript := range []string{
		`{}`, `{"error":"rate limit"}`, `{"choices":[]}`, `[[]]`, `[1]`, `{"status":"ok"}`,
		`[{"role":"model","parts":[{"functionCall":{"name":"a"}}]}]`,
		`[{"role":"assistant","parts":[{"type":"tool-a"}]}]`,
		`[{"role":"assistant","content":[{"toolUse":{"name":"a"}}]}]`,
		`[{"role":"assistant","calls":[{"name":"a"}]}]`,
		`[{"role":"assistant","content":"","tool_calls":{"name":"a"}}]`,
		`[{"name":"a","payload":{"x":1}}]`, `[{"name":"a","action":"b","target":"c"}]`,
	} {
		if got, err := Golden(gradertest.Value(t, transcript)); err == nil {
			t.Errorf("%s gives %s", transcript, got)
		}
	}
}

// Users have committed goldens like these. Add rows for a new format; never change one.
func TestGoldenFormat1(t *testing.T) {
	const variants = `{"golden":1,"variants":[{"calls":[{"name":"c"}]},{"calls":[{"name":"a"},{"name":"b","arguments":{"x":1}}]}]}`
	gradertest.Run(t, Graders, "replay", []gradertest.Row{
		{`{"final_answer":true}`, chat, `{"golden":1,"calls":[{"name":"weather","arguments":{"city":"Ghent","days":2}}],"answer":"Yes."}`, "1"},
		{"", `{"status":"ok","toolCalls":["a"]}`, `{"golden":1,"calls":[{"name":"a"}],"status":"done"}`, `0: status: got "ok", expected "done"`},
		{"", calls("c"), variants, "1"},
		{"", calls("a b:1"), variants, "1"},
		{"", calls("a b:2"), variants, "0: step 2 (b) at x: got 2, expected 1 (in the closest of the golden's variants)"},
		{"", calls("a"), `{"golden":1,"calls":[{"name":"a","argumnets":{}}]}`, "missing: the golden is unusable: ..."},
		{"", calls(""), `{"golden":1,"cals":[]}`, "missing: the golden is unusable: ..."},
		{"", calls(""), `{"golden":1,"variants":[]}`, "missing: the golden is unusable: ..."},
		{"", calls(""), `{"golden":99,"calls":[]}`, "missing: the golden is unusable: golden format 99 needs a later release of gradebox"},
	})
}

// Whatever can be blessed must then pass, along with the other repeats.
func FuzzBlessedOutputsPass(f *testing.F) {
	for _, transcript := range layouts {
		f.Add(transcript)
	}
	f.Add(calls("a:A b:[A,B] a:A"))
	f.Add(`{"status":null,"toolCalls":["a",{"name":"b","args":"\"2030-06-07T08:09Z\""}]}`)
	var graders []sdk.Grader
	for _, options := range []string{`{"final_answer":true}`, `{"ignore":["**.days"],"order":"any","volatile":["uuid","timestamp","\\d+"]}`} {
		grader, err := Graders["replay"].Configure(sdk.Parse(options))
		if err != nil {
			f.Fatal(err)
		}
		graders = append(graders, grader)
	}
	f.Fuzz(func(t *testing.T, output string) {
		output = strings.ToValidUTF8(output, "?")
		golden, err := Golden(sdk.String(output), sdk.String(chat))
		for i := 0; err == nil && i < len(graders); i++ {
			if result := graders[i].Grade(record(output, string(golden))); result.Score != 1 {
				t.Fatalf("%s against %s: %+v", output, golden, result)
			}
		}
	})
}
