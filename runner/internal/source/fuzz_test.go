package source

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/canon"
)

// rewriter returns a function that reads content as the named file.
func rewriter(f *testing.F) func(t *testing.T, name, content string, spec Spec) (string, error) {
	dir := f.TempDir()
	return func(t *testing.T, name, content string, spec Spec) (string, error) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		spec.Dir, spec.Path = dir, name
		r := &Reader{Jobs: 1}
		defer r.Close()
		return rows(t.Context(), r, spec)
	}
}

// FuzzDocument holds the cutting of a document into records to encoding/json.
func FuzzDocument(f *testing.F) {
	f.Add(`{"a": [1, "]\\", {"b": NaN}], "r": [{"x": [1, 2]}, "s\"", -1.5e3, [[]], null], "z": {}}`)
	f.Add(`{"\u0072": [true], "s": "\ud83d"} `)
	read := rewriter(f)
	f.Fuzz(func(t *testing.T, text string) {
		if text = "\n" + text; strings.Count(text, "[")+strings.Count(text, "{") > canon.MaxDepth {
			return
		}
		got, err := read(t, "a.json", text, Spec{Records: "r", Fields: fields("output=.")})
		if mended, changed := canon.NullNonFinite(nil, []byte(text)); changed {
			text = string(mended)
		}
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) {
			if err == nil {
				t.Fatalf("invalid JSON gave %q", got)
			}
			return
		}
		var document map[string]json.RawMessage
		var items []json.RawMessage
		if _, duplicate := canon.Parse([]byte(text)); duplicate != nil ||
			json.Unmarshal([]byte(text), &document) != nil || json.Unmarshal(document["r"], &items) != nil || len(items) == 0 {
			return
		}
		var want []string
		for _, item := range items {
			value, _ := canon.Parse(item)
			want = append(want, string(value.AppendJSON(nil)))
		}
		if got != strings.Join(want, "\n") {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

// FuzzCSV wants the rows that encoding/csv finds, where it finds them sound.
func FuzzCSV(f *testing.F) {
	f.Add("1,\"a\"\"b\nc\"\n\n,x\n\"\",\" \"\n5,é")
	read := rewriter(f)
	f.Fuzz(func(t *testing.T, text string) {
		text = "a,b\n" + text
		got, err := read(t, "a.csv", text, Spec{Fields: fields("a b")})
		records, theirErr := csv.NewReader(strings.NewReader(text)).ReadAll()
		if theirErr != nil || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\ufeff") { // encoding/csv drops a \r
			return
		}
		var want []byte
		for _, r := range records {
			if trimmed := []string{strings.TrimSpace(r[0]), strings.TrimSpace(r[1])}; !slices.Equal(trimmed, records[0]) && trimmed[0]+trimmed[1] != "" {
				want = append(canon.String(r[1]).AppendJSON(append(canon.String(r[0]).AppendJSON(want), ' ')), '\n')
			}
		}
		if got != string(bytes.TrimSuffix(want, []byte("\n"))) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

// FuzzAnyFile wants no panic, only canonical values, and only errors that name
// the file and cannot act on a terminal.
func FuzzAnyFile(f *testing.F) {
	names := []string{"a.jsonl", "a.json", "a.csv", "a.tsv", "a.parquet", "a.eval", "a"}
	for i, content := range []string{
		`{"doc_id": 0, "resps": [], "filtered_resps": ["x"], "filter": "f", "metrics": ["m"], "m": 1, "x": [{"y": 1}]}`,
		`{` + inspectHeader + `, "samples": [` + strings.Join(inspectSamples, ",") + `]}`,
		"Title\nid;output;score;x\n1;\"a\";0,5;[{}]\n",
		"id\toutput\n1\t\"a\" b\n",
		parquetOf(f, []struct {
			ID     int       `parquet:"id"`
			Output []message `parquet:"output,list"`
		}{{1, []message{{"a", []string{"b"}}}}}),
		"PK\x03\x04",
		`{"evalId": 1, "results": {"results": [{"promptIdx": 0, "testIdx": 0}, {"promptIdx": "1"}]}}`,
	} {
		f.Add(uint(i), content)
	}
	read := rewriter(f)
	f.Fuzz(func(t *testing.T, kind uint, content string) {
		name, spec := names[kind%uint(len(names))], Spec{Fields: fields("id output score y=x.-1.y transcript")}
		for i := 2; i < len(spec.Fields); i++ {
			spec.Fields[i].IfNamed = true // so that they need not be there
		}
		got, err := read(t, name, content, spec)
		if !utf8.ValidString(got) {
			t.Fatalf("the rows are not UTF-8: %q", got)
		}
		if err != nil && (!strings.HasPrefix(err.Error(), name+":") || strings.ContainsFunc(err.Error(), func(r rune) bool { return r != '\n' && r != '\t' && !strconv.IsGraphic(r) })) {
			t.Fatalf("the error is %q", err)
		}
	})
}
