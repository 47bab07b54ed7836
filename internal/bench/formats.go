package main

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
)

// The workload in each format that gradebox reads, against JSON Lines.
func init() {
	sections["formats"] = func(b *bench) {
		cases := b.scaled(500_000)
		workload := b.workload(cases)
		lines := b.ours("JSON Lines", 2*cases, "run", workload)
		for _, format := range fileFormats {
			campaign := format.settings + "\n[[grader]]\nuse = 'number'\n"
			for _, arm := range []string{"a", "b"} {
				campaign += fmt.Sprintf("[[arm]]\nname = %q\npath = '%[1]s%s'\n%s\n", arm, format.extension, format.armSettings)
				convert(filepath.Join(workload, arm+".jsonl"), b.write(filepath.Join("formats", arm+format.extension), ""), format.open)
			}
			if strings.Contains(format.settings, "expected.txt") {
				// Aligned text cannot be shuffled, so the arms differ in score from the other formats'.
				convert(filepath.Join(workload, "a.jsonl"), b.path("formats", "expected.txt"), textOf(func(r *workloadRecord) string { return r.Expected }))
			}
			b.compare(lines, b.ours(format.label, 2*cases, "run", b.write(filepath.Join("formats", "campaign.toml"), campaign)))
			check(os.RemoveAll(b.path("formats")))
		}
	}
}

type workloadRecord struct {
	ID       string `json:"id" parquet:"id"`
	Question string `json:"question" parquet:"question"`
	Output   string `json:"output" parquet:"output"`
	Expected string `json:"expected" parquet:"expected"`
}

// An encoder starts a file, and returns how to add a record and how to end the file.
type encoder func(w io.Writer) (add func(*workloadRecord), end func() error)

var fileFormats = []struct {
	label, extension, settings, armSettings string
	open                                    encoder
}{
	{label: "JSON array", extension: ".json", open: joined("[", ",\n", "]", asJSON)},
	{label: "JSON keyed by id", extension: ".json", armSettings: "records = 'runs'", open: joined(`{"runs":{`, ",", "}}", func(r *workloadRecord) string {
		return quoteJSON(r.ID) + ":" + asJSON(r)
	})},
	{label: "CSV", extension: ".csv", open: separatedBy(',')},
	{label: "TSV", extension: ".tsv", open: separatedBy('\t')},
	{label: "Parquet", extension: ".parquet", open: func(w io.Writer) (func(*workloadRecord), func() error) {
		rows := parquet.NewWriter(w, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(20_000))
		return func(r *workloadRecord) { check(rows.Write(r)) }, rows.Close
	}},
	{label: "aligned text", extension: ".txt", settings: "[[cases]]\npath = 'expected.txt'", open: textOf(func(r *workloadRecord) string { return r.Output })},
	{label: "JSON Lines, zstd", extension: ".jsonl.zst", open: compressedBy(func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) })},
	{label: "JSON Lines, gzip", extension: ".jsonl.gz", open: compressedBy(func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })},
}

func convert(from, to string, open encoder) {
	in, out := must(os.Open(from)), must(os.Create(to))
	defer in.Close()
	buffered := bufio.NewWriter(out)
	add, end := open(buffered)
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		var record workloadRecord
		check(json.Unmarshal(lines.Bytes(), &record))
		add(&record)
	}
	check(lines.Err())
	check(end())
	check(buffered.Flush())
	check(out.Close())
}

func asJSON(r *workloadRecord) string { return string(must(json.Marshal(r))) }
func quoteJSON(text string) string    { return string(must(json.Marshal(text))) }

func joined(opening, separator, closing string, encode func(*workloadRecord) string) encoder {
	return func(w io.Writer) (func(*workloadRecord), func() error) {
		before := opening
		add := func(r *workloadRecord) {
			must(io.WriteString(w, before+encode(r)))
			before = separator
		}
		return add, func() error { _, err := io.WriteString(w, closing); return err }
	}
}

func textOf(field func(*workloadRecord) string) encoder {
	return joined("", "\n", "\n", func(r *workloadRecord) string { return strings.ReplaceAll(field(r), "\n", " ") })
}

func separatedBy(separator rune) encoder {
	return func(w io.Writer) (func(*workloadRecord), func() error) {
		rows := csv.NewWriter(w)
		rows.Comma = separator
		add := func(r *workloadRecord) { check(rows.Write([]string{r.ID, r.Question, r.Output, r.Expected})) }
		add(&workloadRecord{"id", "question", "output", "expected"})
		return add, func() error { rows.Flush(); return rows.Error() }
	}
}

func compressedBy(compress func(io.Writer) io.WriteCloser) encoder {
	return func(w io.Writer) (func(*workloadRecord), func() error) {
		compressor := compress(w)
		add, _ := joined("", "\n", "", asJSON)(compressor)
		return add, compressor.Close
	}
}
