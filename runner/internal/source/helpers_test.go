package source

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/gradebox/gradebox/graders/canon"
)

// write puts files, given as names and contents in turn, in a new folder.
func write(t testing.TB, files ...string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// fields reads "id output=a.b" as the runner would set them up.
func fields(text string) (all []Field) {
	for _, word := range strings.Fields(text) {
		name, path, _ := strings.Cut(word, "=")
		optional := name == "repeat" || name == "cluster"
		all = append(all, Field{Name: name, Path: path, Label: name == "id" || optional, IfNamed: optional})
	}
	return all
}

// rows returns a line for each record, with its fields as JSON and - for absent.
// Like the runner, it asks why a field that it needs was never seen.
func rows(ctx context.Context, r *Reader, spec Spec) (string, error) {
	var out []byte
	summary, err := r.Scan(ctx, spec, func(b *Batch) error {
		for i, value := range b.Values {
			if value.Kind == canon.Absent {
				out = append(out, '-')
			} else {
				out = value.AppendJSON(out)
			}
			if out = append(out, ' '); (i+1)%len(spec.Fields) == 0 {
				out[len(out)-1] = '\n'
			}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	for i, seen := range summary.Seen {
		if !seen && !spec.Fields[i].IfNamed {
			return "", summary.NotFound(i)
		}
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// A sample is one file, how to read it, and either its rows or parts of its error.
type sample struct {
	file, content string
	spec          Spec
	fields        string // by default "id output"
	want          string
	fails         []string
}

func (s sample) check(t *testing.T) {
	t.Helper()
	if s.fields == "" {
		s.fields = "id output"
	}
	s.spec.Fields = fields(s.fields)
	if s.file != "" {
		s.spec.Dir, s.spec.Path = write(t, s.file, s.content), s.file
	}
	r := &Reader{Stdin: strings.NewReader(s.content)}
	defer r.Close()
	got, err := rows(t.Context(), r, s.spec)
	if s.fails == nil && (err != nil || got != s.want) {
		t.Errorf("got error %v and rows\n%.2000s\nwant\n%.2000s", err, got, s.want)
	}
	for _, part := range s.fails {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got rows %.200q and error\n%v\nwant it to say %q", got, err, part)
		}
	}
}

func checkAll(t *testing.T, samples map[string]sample) {
	for name, s := range samples {
		t.Run(name, s.check)
	}
}

func says(parts ...string) []string { return parts }

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text)) // a bytes.Buffer cannot fail
	w.Close()
	return b.String()
}

func zstandard(text string) string {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	return string(w.EncodeAll([]byte(text), nil))
}

func utf16LE(text string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}
