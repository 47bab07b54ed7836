// Package logs says where other evaluation tools keep each field in their logs.
package logs

import (
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
)

type cell = fieldpath.Cell

// A Format is one tool's log.
type Format struct {
	Name    string
	Records []string // the steps to the records, where the log is one document
	Arm     []string // paths that tell a log's arms apart, the most readable first

	// Failure gives a value that is not null if the tool recorded an error in
	// place of an answer.
	Failure Field

	// Attachments is the path of the object that ResolveAttachments takes, if any.
	Attachments string

	documentKeys []string // by which such a document is known
	rowKeys      []string // and a record on a line of its own
	fields       func(path string) Field
}

// A Field is worked out from the values at some paths.
type Field struct {
	Paths  []string
	derive func(cells []cell) cell
}

// At returns the Field that is the first value, not null, at these paths.
func At(paths ...string) Field { return Field{Paths: paths} }

// Value returns the field, given the values at its Paths.
func (f *Field) Value(cells []fieldpath.Cell) fieldpath.Cell {
	if f.derive != nil {
		return f.derive(cells)
	}
	return first(cells)
}

// Formats lists the logs that are understood.
var Formats = []*Format{Inspect, promptfoo, lmEval, openAIBatch}

// Named returns the format with that name, or nil.
func Named(name string) *Format {
	return find(func(f *Format) bool { return f.Name == name })
}

// OfDocument returns the format whose document has these keys, or nil.
func OfDocument(keys []string) *Format {
	return find(func(f *Format) bool { return hasAll(keys, f.documentKeys) })
}

// OfRow returns the format whose records have these keys, or nil. A record that
// someone has given an `output` is no longer the tool's.
func OfRow(keys []string) *Format {
	return find(func(f *Format) bool { return f.IsRow(keys) && !slices.Contains(keys, "output") })
}

func find(matches func(*Format) bool) *Format {
	if i := slices.IndexFunc(Formats, matches); i >= 0 {
		return Formats[i]
	}
	return nil
}

// IsRow reports whether an object with these keys is a record, not a document.
func (f *Format) IsRow(keys []string) bool { return hasAll(keys, f.rowKeys) }

// Field returns what the log supplies for a field's name or path, if anything.
// A nil Format, which is plain data, supplies nothing.
func (f *Format) Field(path string) (_ Field, ok bool) {
	if f == nil {
		return Field{}, false
	}
	field := f.fields(path)
	return field, field.Paths != nil
}

func hasAll(keys, wanted []string) bool {
	return wanted != nil && !slices.ContainsFunc(wanted, func(key string) bool { return !slices.Contains(keys, key) })
}

var null = cell(canon.Null())

func text(s string) cell { return cell(canon.String(s)) }

// first returns the first cell that is not empty, else null if one is, else absent.
func first(cells []cell) (found cell) {
	for _, c := range cells {
		if !c.Empty() {
			return c
		}
		if c.Kind != canon.Absent {
			found = c
		}
	}
	return found
}

// texts returns the text of the parts of a message that have the given type.
func texts(content cell, partType string) (found []string) {
	for _, part := range content.Members() {
		if part.Member("type").String() == partType {
			found = append(found, part.Member("text").String())
		}
	}
	return found
}

// contentText returns a message's content as text, be it a string or a list of parts.
func contentText(content cell) cell {
	if !content.Opens('[') {
		return content
	}
	return text(strings.Join(texts(content, "text"), "\n"))
}
