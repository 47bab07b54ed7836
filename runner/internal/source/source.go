// Package source reads the records of a campaign's cases and arms from the
// files that users have, and delivers their fields as canonical values.
//
// Workers take turns to cut the files into chunks of whole records (read*.go), pick
// the wanted values out of them side by side (worker.go), and hand the caller the
// results in file order (queue.go).
package source

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/graders/spell"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
	"github.com/gradebox/gradebox/runner/internal/source/logs"
)

// A Field is one value to read from each record.
type Field struct {
	Name string
	// Path is where the value sits. The default is what a tool's log supplies
	// under Name, or else Name read as a path.
	Path string
	// Label marks an id or the like. It is delivered as Text, the same for 7,
	// 7.0 and "7", and as Absent for null or an empty cell.
	Label bool
	// IfNamed marks a field that, with no Path, is read only where a log
	// supplies it. Elsewhere it is just noted in Summary.Unnamed.
	IfNamed bool
}

func (f Field) path() string {
	if f.Path != "" {
		return f.Path
	}
	return f.Name
}

// A Spec says which records to read, and which of their fields.
type Spec struct {
	Dir     string         // what Path is relative to
	Path    string         // a file, a pattern, or "-" for standard input
	Format  string         // one of Formats; by default each file's own
	Records string         // the path of the records within a JSON document
	Where   map[string]any // keeps the records that have these values at these paths
	Fields  []Field
	// Sum, unless nil, may append to a Batch's Sums before it is delivered. It is
	// called on several cores, while the values are still in their caches.
	Sum   func(*Batch)
	Cases bool // a line of plain text is `expected`, not `output`
}

// A Batch is a run of records from one file.
type Batch struct {
	File   string        // as the user wrote it
	Lines  []int         // where each record starts; its number, in Parquet and .eval
	Values []canon.Value // one for each field, record after record
	Sums   []byte        // see Spec.Sum
	// Share is about how much of the source has been read, from 0 to 1. It is too great where the text is compressed.
	Share float64
}

// A Summary is what a Scan found.
type Summary struct {
	Files   []string // as the user wrote them
	Records int      // that `where` kept
	Text    bool     // every file is aligned plain text
	Seen    []bool   // for each field, whether any record has it, if only as null
	Unnamed []string // the IfNamed fields that records hold, but that were not read

	reader *Reader
	spec   Spec
}

// A Reader reads sources, several at once if need be. The zero Reader is ready to use.
type Reader struct {
	Jobs  int       // how many cores parse; by default all
	Stdin io.Reader // what "-" reads, any number of times; by default os.Stdin

	store   input.Store
	aligned map[string]int // by Spec.Path, how many lines of plain text to read
}

// Scan calls deliver with every record of a source, in order, one call at a
// time. A Batch is valid only during the call. A source without records
// is no error, unless `where` left none.
func (r *Reader) Scan(ctx context.Context, spec Spec, deliver func(*Batch) error) (*Summary, error) {
	s, err := r.newScan(spec)
	if err != nil {
		return nil, err
	}
	if err := s.run(ctx, deliver); err != nil {
		return nil, err
	}
	if err := s.checkSelection(ctx); err != nil {
		return nil, err
	}
	return &s.summary, nil
}

// Unchanged returns an error if any file is not as it was when Align or Scan first saw
// it. That keeps two arms from seeing two versions of their files.
func (r *Reader) Unchanged() error { return r.store.Unchanged() }

// Close removes the Reader's temporary files.
func (r *Reader) Close() error { return r.store.Close() }

// Files returns the operating system's paths of a source's files, in the order
// in which they are read. Standard input is "-".
func Files(spec Spec) ([]string, error) {
	names, err := input.Glob(spec.Dir, spec.Path)
	for i, name := range names {
		names[i] = input.Locate(spec.Dir, name)
	}
	return names, err
}

// The formats that are not a tool's log.
const (
	formatJSONL   = "jsonl"
	formatJSON    = "json"
	formatCSV     = "csv"
	formatTSV     = "tsv"
	formatParquet = "parquet"
	formatText    = "text"
)

// Formats lists the values of Spec.Format.
func Formats() []string {
	names := []string{formatJSONL, formatJSON, formatCSV, formatTSV, formatParquet, formatText}
	for _, log := range logs.Formats {
		names = append(names, log.Name)
	}
	return names
}

// A SpecError is a fault in a Spec itself.
type SpecError struct {
	Key []string // the setting at fault, such as [format] or [fields output]
	Err error
}

func (e *SpecError) Error() string {
	return input.Printable(strings.Join(e.Key, ".")) + ": " + e.Err.Error()
}

func (e *SpecError) Unwrap() error { return e.Err }

// Validate checks all that needs no file. Any error is a *SpecError.
func (s Spec) Validate() error {
	if s.Format != "" && !slices.Contains(Formats(), s.Format) {
		return &SpecError{[]string{"format"}, fmt.Errorf("unknown format %q; %s", s.Format, spell.Advice(s.Format, Formats()))}
	}
	if s.Records != "" {
		path, err := fieldpath.Parse(s.Records)
		if err == nil && path.Root != fieldpath.Record && path.Root != fieldpath.Document {
			err = fmt.Errorf("%s is not a place in a document; write a path such as results.items", s.Records)
		}
		if err == nil && s.Format != "" && s.Format != formatJSON && logs.Named(s.Format) == nil {
			err = fmt.Errorf("only a JSON document has a path to its records, and the format is %q; remove one or the other", s.Format)
		}
		if err != nil {
			return &SpecError{[]string{"records"}, err}
		}
	}
	for _, field := range s.Fields {
		if _, err := fieldpath.Parse(field.path()); err != nil {
			return &SpecError{[]string{"fields", field.Name}, err}
		}
	}
	_, err := parseWhere(s.Where, "")
	return err
}
