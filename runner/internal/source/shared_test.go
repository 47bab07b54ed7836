package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/internal/testenv"
)

// TestCSVSpectrum wants, of each file in that public suite, the JSON beside it.
func TestCSVSpectrum(t *testing.T) {
	dir := testenv.Shared(t, "data/csv-spectrum")
	paths, _ := filepath.Glob(filepath.Join(dir, "csvs", "*.csv"))
	if len(paths) == 0 {
		t.Fatal("the suite is empty")
	}
	for _, path := range paths {
		text, err := os.ReadFile(filepath.Join(dir, "json", strings.TrimSuffix(filepath.Base(path), "csv")+"json"))
		if err != nil {
			t.Fatal(err)
		}
		want, _ := canon.Parse(text)
		got, err := rows(t.Context(), new(Reader), Spec{Path: path, Fields: fields("output=.")})
		if got = "[" + strings.ReplaceAll(got, "\n", ",") + "]"; got != string(want.Data) {
			t.Errorf("%s: got %s, %v; want %s", filepath.Base(path), got, err, want.Data)
		}
	}
}
