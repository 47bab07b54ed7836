package source

import (
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
)

// The logs in this file are made up, in the shape of each tool's.

const inspectHeader = `"version": 2, "status": "success", "eval": {"model": "m"}, "plan": {}, "results": {"scores": [{"name": "main", "scorer": "main"}]}`

var inspectSamples = []string{
	`{"id": 1, "epoch": 1, "target": "t", "output": {"choices": [{"message": {"content": "attachment://h"}}]}, "scores": {"other": {"value": "I"}, "main": {"value": "P"}},
	  "messages": [{"content": "attachment://h"}, {"content": "\"attachment://h"}, {"content": "attachment://none"}], "attachments": {"h": "long"}}`,
	`{"id": 1, "epoch": 2, "target": "t", "output": {"choices": [{"message": {"content": [{"type": "reasoning"}, {"type": "text", "text": "a"}, {"type": "text", "text": "b"}]}}]},
	  "scores": {"other": {"value": true}}, "messages": []}`,
	`{"id": "x", "epoch": 1, "target": "u", "output": {"completion": "partial"}, "scores": {"main": {"value": "I"}}, "error": {"message": "boom"}, "messages": []}`,
	`{"id": "x", "epoch": 2, "target": "u", "output": {"completion": "", "choices": []}, "scores": {"main": {"value": NaN}}, "messages": []}`,
}

func archive(t *testing.T, members ...string) string {
	var b strings.Builder
	w := zip.NewWriter(&b)
	w.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
	for i := 0; i < len(members); i += 2 {
		member, err := w.CreateHeader(&zip.FileHeader{Name: members[i], Method: []uint16{zip.Deflate, zstd.ZipMethodWinZip}[i/2%2]})
		if err == nil {
			_, err = member.Write([]byte(members[i+1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestInspect(t *testing.T) {
	const fields = "id repeat expected output score other=scores.other.value transcript m=$.eval.model"
	const want = `"1" "1" "t" "long" 0.5 0 [{"content":"long"},{"content":"\"attachment://h"},{"content":"attachment://none"}] "m"
"1" "2" "t" "a\nb" - 1 [] "m"
"x" "1" "u" null null null null null
"x" "2" "u" null null - [] "m"`
	document := `{` + inspectHeader + `, "samples": [` + strings.Join(inspectSamples, ",") + `]}`
	eval := archive(t, "samples/1_epoch_1.json", `{"id": "rewritten later"}`,
		"samples/1_epoch_1.json", inspectSamples[0], "samples/1_epoch_2.json", inspectSamples[1],
		"samples/x_epoch_1.json", inspectSamples[2], "samples/x_epoch_2.json", inspectSamples[3],
		"summaries.json", "[]", "header.json", "{"+inspectHeader+"}")
	checkAll(t, map[string]sample{
		"json":          {file: "a.json", content: document, spec: Spec{Format: "inspect"}, fields: fields, want: want},
		"recognized":    {file: "a.json", content: document, fields: fields, want: want},
		"eval":          {file: "a.eval", content: eval, fields: fields, want: want},
		"eval on stdin": {content: gzipped(eval), spec: Spec{Path: "-"}, fields: fields, want: want},
		"as plain JSON": {file: "a.json", content: document, spec: Spec{Records: "samples", Where: map[string]any{"id": "x", "epoch": 1}}, want: `"x" {"completion":"partial"}`},
		"cut archive":   {file: "a.eval", content: eval[:len(eval)/2], fails: says("a.eval: this is not a complete Inspect log")},
		"broken member": {file: "a.eval", content: archive(t, "header.json", "{}", "samples/1.json", "{"), fails: says(`a.eval:1: in "samples/1.json"`, "cut off")},
		"header only":   {file: "a.json", content: "{" + inspectHeader + "}", fails: says(`no records at "samples"`)},
	})
}

func TestPromptfoo(t *testing.T) {
	records := []string{
		`{"promptIdx": 0, "testIdx": 0, "repeatGroupId": "g", "repeatIndex": 0, "provider": {"id": "p", "label": "A"}, "vars": {"expected": "e"}, "response": {"output": "wrong"}, "score": 0, "error": "Expected e", "failureReason": 1}`,
		`{"promptIdx": 0, "testIdx": 1, "repeatGroupId": "g", "repeatIndex": 1, "provider": {"id": "p", "label": "A"}, "vars": {"expected": "e"}, "score": 0, "error": "429", "failureReason": 2}`,
		`{"promptIdx": 1, "testIdx": 0, "provider": {"id": "p", "label": "B"}, "testCase": {"assert": [{"type": "equals", "value": "{{x}}"}, {"type": "equals", "value": "f"}]}, "response": {"output": "f"}, "score": 1, "failureReason": 0}`,
	}
	document := `{"evalId": "e", "results": {"results": [` + strings.Join(records, ",") + `]}}`
	const fields = "id repeat expected output score"
	label := func(label string) Spec {
		return Spec{Format: "promptfoo", Where: map[string]any{"provider.label": label}}
	}
	checkAll(t, map[string]sample{
		"repeats": {file: "a.json", content: document, spec: label("A"), fields: fields, want: `"g" "0" "e" "wrong" 0` + "\n" + `"g" "1" "e" null null`},
		"lines":   {file: "a.jsonl", content: strings.Join(records, "\n"), spec: label("B"), fields: fields, want: `"0" - "f" "f" 1`},
		"several": {file: "a.json", content: document, fails: says("holds 2 sets", `where = { "provider.label" = "A" }`, `where = { "provider.label" = "B" }`)},
	})

	preview, err := new(Reader).Peek(t.Context(), Spec{Dir: write(t, "a.json", document), Path: "a.json"})
	if want := []map[string]any{label("A").Where, label("B").Where}; err != nil || preview.Format != "promptfoo" || !reflect.DeepEqual(preview.Arms, want) {
		t.Errorf("got %+v, %v", preview, err)
	}
}

func TestLMEval(t *testing.T) {
	const records = `{"doc_id": 0, "target": "4", "resps": [["is 4"]], "filtered_resps": ["[invalid]"], "filter": "strict", "metrics": ["exact_match"], "exact_match": 0.0}
{"doc_id": 0, "target": "4", "resps": [["is 4"]], "filtered_resps": ["4"], "filter": "loose", "metrics": ["f1", "acc"], "acc": 0.0, "f1": 1.0}
{"doc_id": 1, "target": 1, "resps": [], "filtered_resps": [["-2", "False"], ["-1", "True"]], "filter": "loose", "acc": 1.0}`
	checkAll(t, map[string]sample{
		"one filter": {file: "a.jsonl", content: records, spec: Spec{Where: map[string]any{"filter": "loose"}}, fields: "id expected output score",
			want: `"0" "4" "4" 1.0` + "\n" + `"1" 1 [["-2","False"],["-1","True"]] 1.0`},
		"several":     {file: "a.jsonl", content: records, spec: Spec{Format: "lm-eval"}, fails: says(`where = { filter = "strict" }`, `where = { filter = "loose" }`)},
		"its results": {file: "a.json", content: "{\n\"results\": {}, \"model_name\": \"m\"}", spec: Spec{Format: "lm-eval"}, fails: says("not a log of lm-eval")},
	})
}

func TestOpenAIBatch(t *testing.T) {
	const records = `{"id": "r", "custom_id": "a", "response": {"status_code": 200, "body": {"choices": [{"message": {"content": "yes"}}]}}, "error": null}
{"custom_id": "b", "response": null, "error": {"code": "batch_expired"}}
{"custom_id": "c", "response": {"status_code": 429, "body": {"choices": [{"message": {"content": "no"}}]}}, "error": null}
{"custom_id": "d", "response": {"status_code": 200, "body": {"error": null, "output": [{"type": "reasoning"}, {"type": "message", "content": [{"type": "output_text", "text": "hi"}]}]}}}
{"custom_id": "e", "response": {"status_code": 200, "body": {"choices": [{"message": {"content": null, "tool_calls": [1]}}]}}}
{"custom_id": "f", "response": {"status_code": 200, "body": {"choices": [{"message": {"content": null, "refusal": "I cannot"}}]}}}
{"custom_id": "g", "response": {"status_code": 200, "body": {"choices": [{"text": ""}]}}}`
	sample{file: "a.jsonl", content: records, want: `"a" "yes"
"b" null
"c" null
"d" "hi"
"e" [{"content":null,"tool_calls":[1]}]
"f" "I cannot"
"g" ""`}.check(t)
}
