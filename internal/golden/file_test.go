package golden

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func loaded(t *testing.T, text string, byPosition bool) (*file, error) {
	t.Helper()
	f := &file{path: filepath.Join(t.TempDir(), "golden.jsonl"), lines: true, byPosition: byPosition, idKeys: []string{"id"}, goldenKeys: []string{"expected"}}
	if err := os.WriteFile(f.path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return f, f.load()
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const want = `{"id":2,"expected":["new"],"by":"é"}` + "\n" + `{"id":"b","expected":[]}` + "\n"
	for _, text := range []string{
		"\ufeff" + `{"id": "b", "expected": []}` + "\r\n\r\n" + `{"id": 2, "expected": null, "by": "é"}`,
		"[\r\n\t" + `{"id": 2, "expected": ["old"], "by": "é"},` + "\r\n\t" + `{"id": "b", "expected": []}` + "\r\n]\r\n",
	} {
		f, err := loaded(t, text, false)
		if err == nil {
			f.setGolden("2", []byte(`["new"]`))
			err = f.save()
		}
		if got, _ := os.ReadFile(f.path); err != nil || string(got) != want {
			t.Errorf("%q becomes %q, %v", text, got, err)
		}
	}
}

// Saving one of these would drop what could not be read.
func TestDamagedFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"[\n" + `{"id":1},` + "\n" + `{"id":2}`: "golden.jsonl:3: unexpected EOF",
		`{"id":1}` + "\n" + `{"id":"1"}`:        `golden.jsonl:2: duplicate id "1"`,
		`{"a":{"expected":[]}}`:                 `golden.jsonl:1: this is not a record with the key "id"`,
		`[["a"]]`:                               `golden.jsonl:1: this is not a record`,
	} {
		if _, err := loaded(t, text, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestPositionalGoldensCannotHaveGaps(t *testing.T) {
	f, err := loaded(t, `{"expected":[]}`, true)
	if err != nil {
		t.Fatal(err)
	}
	f.setGolden("3", []byte(`[]`))
	if err := f.save(); err == nil || !strings.Contains(err.Error(), "case 2 would have no golden") {
		t.Errorf("got %v", err)
	}
}
