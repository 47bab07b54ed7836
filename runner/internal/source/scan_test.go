package source

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/canon"
)

func TestWhere(t *testing.T) {
	const records = `{"n": 7, "ok": true, "m": {"k": "a"}, "t": 0.50}` + "\n" + `{"n": "007", "ok": "FALSE", "m": {"k": "b"}}` + "\n" + `{"n": "7.0", "ok": "True"}`
	where := func(key string, value any) Spec { return Spec{Where: map[string]any{key: value}} }
	samples := map[string]sample{
		"number":       {spec: where("n", 7), want: "\"1\" 7\n\"2\" \"7.0\""},
		"flag":         {spec: where("ok", "true"), want: "\"1\" 7\n\"2\" \"7.0\""},
		"boolean":      {spec: where("ok", false), want: `"1" "007"`},
		"fraction":     {spec: where("t", 0.5), want: `"1" 7`},
		"path":         {spec: where("m.k", "b"), want: `"1" "007"`},
		"dotted key":   {spec: where("m", map[string]any{"k": "b"}), want: `"1" "007"`},
		"all must":     {spec: Spec{Where: map[string]any{"@file": "a", "n": 7, "m.k": "a"}}, want: `"1" 7`},
		"none":         {spec: where("m.k", "A"), fails: says(`a.jsonl: none of the 3 records matches where = { "m.k" = "A" }`, `are "a", "b"`)},
		"no such path": {spec: where("okay", true), fails: says(`no record has "okay"; the keys are n, ok, m, t`)},
	}
	for name, s := range samples {
		s.file, s.content, s.fields = "a.jsonl", records, "id=# n"
		t.Run(name, s.check)
	}
}

func TestNotFound(t *testing.T) {
	const record = `{"task_id": 1, "reply": {"choices": [{"content": "a"}]}, "Target": 2, "\u001b[2J": 0}`
	const wrapped = `{"name": "x", "all": {"items": [` + one + `]}}`
	checkAll(t, map[string]sample{
		"default": {file: "a.jsonl", content: "\n" + record, fields: "output",
			fails: says(`a.jsonl:2: no record has the field "output"; the keys are task_id, reply, Target, "\u001B[2J"`, `fields = { output = "reply.choices.0.content" }`)},
		"id":         {file: "a.jsonl", content: record, fields: "id", fails: says(`fields = { id = "task_id" }`)},
		"expected":   {file: "a.jsonl", content: record, fields: "expected", fails: says(`fields = { expected = "Target" }`)},
		"slip":       {file: "a.jsonl", content: record, fields: "x=reply.choice.0.content", fails: says(`and at "reply" choices`, `{ x = "reply.choices.0.content" }`)},
		"column":     {file: "a.csv", content: "Run 1\nid,prediction\n1,a\n", fails: says("a.csv:3: ", `the keys are id, prediction`, `{ output = "prediction" }`)},
		"transcript": {file: "a.jsonl", content: `{"chat": [{"role": "user", "content": "q"}]}`, fields: "output", fails: says(`{ output = "chat.-1.content" }`)},
		"texts":      {file: "a.json", content: `{"q1": "a", "q2": "b"}`, fails: says(`{ output = "." }`)},
		"wrapped":    {file: "a.json", content: wrapped, fails: says("the document's keys are name, all", `records = "all.items"`)},
		"beside":     {file: "a.json", content: `{"config": {"output": "x"}, "items": [` + one + `]}`, fails: says(`records = "items"`)},
		"records":    {file: "a.json", content: wrapped, spec: Spec{Records: "all.item"}, fails: says(`a.json:1: `, `the keys at "all" are items`, `records = "all.items"`)},
		"$":          {file: "a.json", content: wrapped, spec: Spec{Records: "all.items"}, fields: "m=$.model", fails: says("the document's keys are name, all")},
		"empty":      {file: "a.json", fails: says("a.json: there are no records")},
	})
}

func TestValidate(t *testing.T) {
	for want, spec := range map[string]Spec{
		`format: unknown format "jsonlines"`:   {Format: "jsonlines"},
		"records: only a JSON document":        {Format: "csv", Records: "a"},
		"records: # is not a place":            {Records: "#"},
		`fields.output: the path "a..b"`:       {Fields: fields("output=a..b")},
		"where.#: positions are counted after": {Where: map[string]any{"#": 1}},
	} {
		if err, ok := errors.AsType[*SpecError](spec.Validate()); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGlobs(t *testing.T) {
	dir := write(t, "run[1]/b.csv", "id,output\n2,é", "run[1]/a.jsonl", one, "run[1]/.a.swp", "x", "deep/er/x.json", lines)
	in := func(path string) Spec { return Spec{Dir: dir, Path: path} }
	checkAll(t, map[string]sample{
		"sorted, mixed": {spec: in("run[1]/*"), want: cleanRows},
		"literal":       {spec: in("run[1]/a.jsonl"), want: `"1" "a"`},
		"any depth":     {spec: in("**/x.json"), want: cleanRows},
		"absolute":      {spec: Spec{Dir: "elsewhere", Path: filepath.Join(dir, "deep", "*", "*.json")}, want: cleanRows},
		"upwards":       {spec: Spec{Dir: filepath.Join(dir, "run[1]"), Path: "../deep/*/x.*"}, want: cleanRows},
		"as written":    {spec: in("./deep/**/*.json"), fields: "y", fails: says("./deep/er/x.json:1: ")},
		"no match":      {spec: in("*.jsonl"), fails: says("*.jsonl: no file matches")},
		"no file":       {spec: in("c.jsonl"), fails: says("c.jsonl: file does not exist")},
		"folder":        {spec: in("deep"), fails: says("deep: this is a folder")},
	})
}

func TestStandardInputIsReadTwice(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	r := &Reader{Stdin: strings.NewReader(gzipped(lines))}
	for range 2 {
		if got, err := rows(t.Context(), r, Spec{Path: "-", Fields: fields("id output")}); got != cleanRows {
			t.Errorf("got %q, %v", got, err)
		}
	}
	err := r.Close()
	if left, _ := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("Close gave %v and left %v", err, left)
	}
}

func TestSummary(t *testing.T) {
	spec := Spec{Dir: write(t, "a.jsonl", `{"output": null, "cluster": 1}`, "b.txt", "x\ny"), Fields: fields("output expected cluster repeat")}
	for path, want := range map[string]Summary{
		"*":     {Files: []string{"a.jsonl", "b.txt"}, Records: 3, Seen: []bool{true, false, false, false}, Unnamed: []string{"cluster"}},
		"b.txt": {Files: []string{"b.txt"}, Records: 2, Text: true, Seen: []bool{true, false, false, false}},
	} {
		spec.Path = path
		got, err := new(Reader).Scan(t.Context(), spec, func(b *Batch) error {
			if b.Values[2].Kind != canon.Absent {
				t.Error("an unnamed cluster was read")
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		if got.reader, got.spec = nil, (Spec{}); !reflect.DeepEqual(*got, want) {
			t.Errorf("%s: got %+v, want %+v", path, *got, want)
		}
	}
}

func TestScanStops(t *testing.T) {
	spec := Spec{Dir: write(t, "a.jsonl", strings.Repeat(lines, 100000)), Path: "a.jsonl", Fields: fields("id")}
	mine := errors.New("mine")
	if _, err := new(Reader).Scan(t.Context(), spec, func(*Batch) error { return mine }); !errors.Is(err, mine) {
		t.Errorf("the caller's error became %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := new(Reader).Scan(ctx, spec, func(*Batch) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	_, err := new(Reader).Scan(t.Context(), spec, func(*Batch) error { return os.Truncate(filepath.Join(spec.Dir, "a.jsonl"), 1000) })
	if err == nil || !strings.Contains(err.Error(), "a.jsonl: the file changed while") {
		t.Errorf("changing the file gave %v", err)
	}
}

// TestFormatsAgree writes awkward texts, enough for many chunks, with the
// standard library, and wants them back from each format with their lines.
func TestFormatsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word ", `"`, `\`, ",", "\t", "\n", "é", "😀", "{", "]", "NaN", " ", strings.Repeat("long", 50)}
	texts := make([]string, 6000)
	files := map[string]*strings.Builder{"a.jsonl": {}, "a.json": {}, "keyed.json": {}, "a.csv": {}, "a.tsv": {}}
	starts := map[string][]int{}
	add := func(name, before, record string) {
		line := 1 + strings.Count(before, "\n")
		if n := len(starts[name]); n > 0 {
			line += starts[name][n-1] - 1
			starts[name] = starts[name][:n-1]
		}
		files[name].WriteString(before + record)
		starts[name] = append(starts[name], line, line+strings.Count(record, "\n")) // the last is where the file ends
	}
	files["a.csv"].WriteString("id,output")
	files["a.tsv"].WriteString("id\toutput")
	for i := range texts {
		for range random.IntN(30) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
		id, record := strconv.Itoa(i), map[string]any{"id": i, "output": texts[i]}
		compact, _ := json.Marshal(record)
		indented, _ := json.MarshalIndent(record, "", " ")
		add("a.jsonl", "\n", string(compact))
		add("a.json", "[,"[min(i, 1):][:1]+"\n", string(indented))
		add("keyed.json", "{,"[min(i, 1):][:1]+fmt.Sprintf("%q:", id), string(compact))
		for name, comma := range map[string]rune{"a.csv": ',', "a.tsv": '\t'} {
			var row strings.Builder
			w := csv.NewWriter(&row)
			w.Comma = comma
			if err := w.WriteAll([][]string{{id, texts[i]}}); err != nil {
				t.Fatal(err)
			}
			add(name, "\n", strings.TrimSuffix(row.String(), "\n"))
		}
	}
	files["a.json"].WriteString("]")
	files["keyed.json"].WriteString("}")

	for name, content := range files {
		n := 0
		spec := Spec{Dir: write(t, name, content.String()), Path: name, Fields: fields("id output")}
		_, err := (&Reader{Jobs: 2}).Scan(t.Context(), spec, func(b *Batch) error {
			for i, line := range b.Lines {
				if id, output := b.Values[2*i].Data, b.Values[2*i+1].Data; string(id) != strconv.Itoa(n) || string(output) != texts[n] || line != starts[name][n] {
					return fmt.Errorf("record %d is %s, %q on line %d; want %q on line %d", n, id, output, line, texts[n], starts[name][n])
				}
				n++
			}
			return nil
		})
		if err != nil || n != len(texts) {
			t.Errorf("%s: %d records, %v", name, n, err)
		}
	}
}

func TestPeek(t *testing.T) {
	dir := write(t, "a.json", `{"name": "x", "items": [{"b": {"c": [1, 2]}, "a.x": "t"}, {"a.x": "u"}]}`)
	got, err := new(Reader).Peek(t.Context(), Spec{Dir: dir, Path: "a.json"})
	if err != nil {
		t.Fatal(err)
	}
	text := got.Format + " " + got.Records
	for _, key := range got.Keys {
		text += " " + key.Path + "="
		for _, value := range key.Values {
			text = string(value.AppendJSON([]byte(text)))
		}
	}
	if want := `json items b={"c":[1,2]} a\.x="t""u" b.c=[1,2] b.c.0=1`; text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestNoAllocationForARecord(t *testing.T) {
	const records = 50000
	const record = `{"id": 7.0, "output": "a\n\u00e9", "n": [{"k": "x"}]}`
	for name, content := range map[string]string{
		"a.jsonl": strings.Repeat(record+"\n", records),
		"a.json":  "[" + strings.Repeat(record+",", records) + "0]",
		"a.csv":   "id;output;n.-1.k\n" + strings.Repeat("7;\"0,5\";x\n", records),
	} {
		spec := Spec{Dir: write(t, name, content), Path: name, Fields: fields("id output p=#"), Where: map[string]any{"n.-1.k": "x"}}
		allocations := testing.AllocsPerRun(1, func() {
			if summary, err := new(Reader).Scan(t.Context(), spec, func(*Batch) error { return nil }); err != nil || summary.Records != records {
				t.Fatal(summary, err)
			}
		})
		if allocations > records/20 {
			t.Errorf("%s: %v allocations for %d records", name, allocations, records)
		}
	}
}
