package source

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/runner/internal/source/input"
)

const (
	one, two  = `{"id": 1, "output": "a"}`, `{"id": 2, "output": "é"}`
	lines     = one + "\n" + two + "\n"
	cleanRows = "\"1\" \"a\"\n\"2\" \"é\""
)

func TestJSONAsUsersSaveIt(t *testing.T) {
	pretty := strings.NewReplacer("{", "{\n  ", ", ", ",\n  ", "}", "\n}").Replace
	bzipped, _ := base64.StdEncoding.DecodeString("QlpoOTFBWSZTWUXyiIQAABbZlAAQUAQwECQgxgoAIAgAIAAxTTIxMTEEqaADQ9R0tQaGzJXownjp4jwNjBgQIQih5vi7kinChIIvlEQg") // Go cannot write bzip2
	for name, file := range map[string][2]string{
		"bzip2":                {"a.jsonl.bz2", string(bzipped)},
		"clean":                {"a.jsonl", lines},
		"byte-order mark":      {"a.jsonl", "\ufeff" + lines},
		"joined with marks":    {"a.jsonl", "\ufeff" + one + "\n\ufeff" + two},
		"UTF-16":               {"a.jsonl", utf16LE("\ufeff" + lines)},
		"CRLF and blanks":      {"a.jsonl", "\r\n" + one + "\r\n \t\r\n" + two + "\r\n\r\n"},
		"gzip":                 {"a.jsonl.gz", gzipped(lines)},
		"gzip members":         {"a.JSONL.GZ", gzipped(one+"\n") + gzipped(two)},
		"zstd of UTF-16":       {"a.json.zst", zstandard(utf16LE("\ufeff[" + one + "," + two + "]"))},
		"compressed, unmarked": {"a.jsonl", gzipped(lines)},
		"lines as .json":       {"a.json", lines},
		"array":                {"a.json", "[" + one + ",\n" + two + "]"},
		"array as .jsonl":      {"a.jsonl", "[" + one + "," + two + "]\n"},
		"indented values":      {"a.jsonl", pretty(lines)},
		"keyed":                {"a.json", `{"1": {"output": "a"}, "\u0032": {"output": "é"}}`},
		"keys like a log's":    {"a.jsonl", `{"version": 1, "status": 1, "eval": 1, "plan": 1, ` + lines[1:]},
		"no extension":         {"outputs", lines},
		"other duplicate key":  {"a.jsonl", `{"x": 1, "x": 2, "id": 1, "\u006futput": "a"}` + "\n" + two},
	} {
		t.Run(name, sample{file: file[0], content: file[1], want: cleanRows}.check)
	}
}

func TestJSONValues(t *testing.T) {
	const nested = `{"a": {"b": [{"c": 1}, {"c": [2, 3]}], "0": "key"}, "d.e": {"z": 1, "y": 2.50}, "#": "hash"}`
	checkAll(t, map[string]sample{
		"paths": {file: "run.1.jsonl.gz", content: gzipped(nested), fields: `p=a.b.0.c q=a.b.-1.c.-2 r=a.b.1 s=a.0 t=d\.e u=@file id=# v=\# w=$.a.0`,
			want: `1 2 {"c":[2,3]} "key" {"y":2.50,"z":1} "run.1" "1" "hash" "key"`},
		"whole record":    {file: "a.jsonl", content: "{\"b\": 1, \"a\": 2}\n\"text\"\n[1]", fields: "output=.", want: "{\"a\":2,\"b\":1}\n\"text\"\n[1]"},
		"absent and null": {file: "a.jsonl", content: `{"id": null, "output": null}` + "\n" + `{"id": 2}`, want: "- null\n\"2\" -"},
		"untouched": {file: "a.jsonl", content: "{\"output\": \"{{ 7*7 }} file://x \u2028 NaN\", \"s\": NaN, \"t\": -Infinity}", fields: "output s t",
			want: "\"{{ 7*7 }} file://x \u2028 NaN\" null null"},
		"lone surrogate": {file: "a.json", content: `[{"output": "cut \ud83d"}]`, fields: "output", want: "\"cut \ufffd\""},
		"ids": {file: "a.json", content: `[7, 7.0, "7", "7.00", 7e0, "007", "007.0", "1.10", 1.1, 9007199254740993, 9007199254740993.0, 100, "1e3", true, 1e999999999]`, fields: "id=.",
			want: `"` + strings.ReplaceAll("7 7 7 7 7 007 007.0 1.10 1.1 9007199254740993 9007199254740993 100 1e3 true 1e999999999", " ", "\"\n\"") + `"`},
	})
}

func TestDocuments(t *testing.T) {
	const records = `"runs": [{"x": []}, {"x": [` + one + `, ` + two + `]}]`
	long := `"notes": [` + strings.Repeat(`{"n": NaN, "s": "]"},`, input.BlockSize/10) + `0]`
	withModel := "\"1\" \"m\"\n\"2\" \"m\""
	checkAll(t, map[string]sample{
		"records":          {file: "a.json", content: `{` + records + `}`, spec: Spec{Records: "runs.1.x"}, want: cleanRows},
		"records from end": {file: "a.json", content: `{` + records + `}`, spec: Spec{Records: "runs.-1.x"}, want: cleanRows},
		"$ before":         {file: "a.json", content: `{"meta": {"model": "m"}, ` + long + `, ` + records + `}`, spec: Spec{Records: "runs.1.x"}, fields: "id m=$.meta.model", want: withModel},
		"$ after":          {file: "a.json", content: `{` + records + `, ` + long + `, "meta": ["k", "m"]}`, spec: Spec{Records: "runs.1.x"}, fields: "id m=$.meta.-1", want: withModel},
		"keyed texts":      {file: "a.json", content: `{"1": "a", "2": "é"}`, fields: "id output=.", want: cleanRows},
		"keyed by a word":  {file: "a.json", content: `{"output": {"output": "a"}}`, want: `"output" "a"`},
		"keyed, own id":    {file: "a.json", content: `{"k": {"n": 1, "output": "a"}}`, fields: "id=n output", want: `"1" "a"`},
		"keyed by index":   {file: "a.json", content: `{"0": {"id": "q", "output": "a"}}`, fields: "id k=@key", want: `"q" "0"`},
		"columns":          {file: "a.json", content: `{"id": {"0": 1}, "output": {"0": "a"}}`, fails: says("columns, not records")},
		"lists":            {file: "a.json", content: `{"output": ["a"], "expected": ["a"]}`, fields: "output expected", fails: says("columns, not records")},
		"one record":       {file: "a.json", content: "{\n\"id\": 1, \"output\": \"a\"}", want: `"1" "a"`},
		"a file a case":    {file: "q1.json", content: `[{"role": "user"}, 2]`, fields: "id=@file output=.", want: `"q1" [{"role":"user"},2]`},
		"a file of tries":  {file: "q1.json", content: `["a", "b"]`, fields: "id=@file repeat=# output=.", want: "\"q1\" \"1\" \"a\"\n\"q1\" \"2\" \"b\""},
	})
}

func TestBrokenJSON(t *testing.T) {
	many := strings.Repeat(one+"\n", 3*input.BlockSize/len(one))
	at := Spec{Records: "r"}
	checkAll(t, map[string]sample{
		"cut off":            {file: "a.jsonl", content: lines + `{"id": 3, "output": "a`, fails: says("a.jsonl:3: ", "cut off")},
		"cut in a character": {file: "a.jsonl", content: lines + "{\"output\": \"\xc3", fails: says("a.jsonl:3: ", "cut off")},
		"cut first line":     {file: "a.jsonl", content: `{"id": 3,` + "\n" + lines, fails: says("a.jsonl:1: ", "cut off")},
		"far down":           {file: "a.jsonl", content: many + "{]\n" + many + "x", fails: says("a.jsonl:32769: invalid JSON")},
		"in an unread field": {file: "a.jsonl", content: lines + `{"id": 3, "x": [tru]}`, fails: says("a.jsonl:3: invalid JSON")},
		"two on a line":      {file: "a.jsonl", content: lines + one + one, fails: says("a.jsonl:3: more text")},
		"duplicate key":      {file: "a.jsonl", content: lines + `{"output": 1, "output": 2}`, fails: says(`a.jsonl:3: the key "output" appears twice`)},
		"duplicate within":   {file: "a.jsonl", content: `{"output": {"a": 1, "a": 2}}`, fails: says(`a.jsonl:1: in the field "output", the key "a" appears twice`)},
		"Latin-1":            {file: "a.jsonl", content: lines + "{\"x\": \"caf\xe9 noir\"}", fails: says("a.jsonl:3: the text is not UTF-8")},
		"Latin-1 after mark": {file: "a.jsonl", content: "\ufeff{\"x\": \"caf\xe9 noir\"}", fails: says("a.jsonl:1: the text is not UTF-8")},
		"UTF-16, no mark":    {file: "a.jsonl", content: utf16LE(lines), fails: says("a.jsonl:1: ", "UTF-16")},
		"cut gzip":           {file: "a.jsonl.gz", content: gzipped(many)[:500], fails: says("a.jsonl.gz:", "compressed data is cut off")},
		"cut zstd":           {file: "a.jsonl.zst", content: zstandard(lines)[:30], fails: says("a.jsonl.zst:", "compressed data is cut off")},
		"array cut off":      {file: "a.json", content: "[\n" + one + ",\n" + two, fails: says("a.json:3: ", "cut off")},
		"item cut off":       {file: "a.json", content: "[\n" + one + ",\n{\"id\":\n 2", fails: says("a.json:4: ", "cut off")},
		"missing comma":      {file: "a.json", content: "[\n" + one + "\n" + two + "]", fails: says("a.json:3: ", "a comma or ]")},
		"last comma":         {file: "a.json", content: "[\n" + one + ",\n]", fails: says("a.json:3: invalid JSON")},
		"missing quote":      {file: "a.json", content: "[\n{\"id: 1},\n" + two + "]", fails: says("a.json:2: invalid JSON")},
		"beside the records": {file: "a.json", content: `{"r": [` + one + "],\n\"x\": [1,,]}", spec: at, fails: says("a.json:2: invalid JSON")},
		"records twice":      {file: "a.json", content: `{"r": [` + one + "],\n\"r\": []}", spec: at, fails: says(`a.json:2: the key "r" appears twice`)},
		"second document":    {file: "a.json", content: `{"r": [` + one + "]}\n{}", spec: at, fails: says("a.json:2: more text follows")},
		"too deep":           {file: "a.jsonl", content: `{"x": ` + strings.Repeat("[", 20000), fails: says("a.jsonl:1: ", "limit of 10000 levels")},
		"C1 control":         {file: "a.jsonl", content: "\u009b2J", fails: says("near `\\u009b2J`")},
		"terminal escape":    {file: "a.jsonl", content: "{\"a\": \"\x1b[2J\"}", fails: says(`\x1b[2J`)},
	})
}

func TestRecordLimit(t *testing.T) {
	fill := strings.Repeat("x", input.MaxRecord-len(`{"id":1,"x":""}`))
	atLimit, over := `{"id":1,"x":"`+fill+`"}`, `{"id":1,"x":"x`+fill+`"}`
	checkAll(t, map[string]sample{
		"line at":   {file: "a.jsonl", content: one + "\n" + atLimit + "\r\n", fields: "id", want: "\"1\"\n\"1\""},
		"line over": {file: "a.jsonl", content: one + "\n" + over, fails: says("a.jsonl:2: ", "limit of 64 MiB")},
		"item at":   {file: "a.json", content: "[" + atLimit + "]", fields: "id", want: `"1"`},
		"item over": {file: "a.json", content: "[\n" + over + "]", fails: says("a.json:2: ", "limit of 64 MiB")},
		"runs on":   {file: "a.json", content: "[\n{\"id\": [1,\n}{" + fill + fill[:100], fails: says("a.json:3: invalid JSON")},
		"row over":  {file: "a.csv", content: "id,output\n1,\"" + fill + fill[:1<<20], fails: says("a.csv:2: ", "limit of 64 MiB")},
	})
}

func TestSharedValuesDoNotSwellABatch(t *testing.T) {
	document := `{"prompt": "` + strings.Repeat("x", input.BlockSize/4) + `", "r": [` + strings.Repeat("1,", 100) + `1]}`
	spec := Spec{Dir: write(t, "a.json", document), Path: "a.json", Records: "r", Fields: fields("input=$.prompt")}
	_, err := new(Reader).Scan(t.Context(), spec, func(b *Batch) error {
		if len(b.Lines) > 4 {
			t.Errorf("a batch holds %d copies of the prompt", len(b.Lines))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
