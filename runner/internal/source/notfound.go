package source

import (
	"context"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
	"github.com/gradebox/gradebox/runner/internal/source/jsondoc"
)

// NotFound returns the error for a field that no record has: the file, the line,
// the keys that are there and the line to add. Call it before Reader.Close.
func (s *Summary) NotFound(field int) error {
	if s.Records == 0 {
		return s.noRecords()
	}
	f := s.spec.Fields[field]
	preview, scan, err := s.reader.peek(context.Background(), s.spec)
	if err != nil {
		return err
	}
	problem := "no record has the field " + quote(f.Name)
	if f.path() != f.Name {
		problem += " at " + quote(f.Path)
	}
	var advice string
	switch steps := scan.deeperRecords(preview); {
	case preview.Format == formatText:
		advice = "each line of plain text gives only " + quote(s.spec.lineField()) + "\n  take the field from another source or, if this file is not plain text, set `format`"
	case scan.first.log != nil && f.Name == "id" && f.Path == "":
		advice = preview.keysNear("") + "\n  so this is not a log of " + preview.Format + " with a record for each sample; name one that is, or change `format`"
	case steps != nil:
		advice = listOutline(scan.first.File) + "\n" + recordsAdvice(steps)
	case strings.HasPrefix(f.Path, "$."):
		path, _ := fieldpath.Parse(f.Path)
		_, _, advice = nearest(scan.first.File, path.Steps)
	default:
		advice = preview.keysNear(f.path()) + "\n" + fieldAdvice(f, preview.suggest(f))
	}
	return scan.first.Errorf(preview.Line, "%s; %s", problem, advice)
}

func (s *Summary) noRecords() error {
	name := s.spec.Path
	if len(s.Files) == 1 {
		name = s.Files[0]
	}
	return (&input.File{Name: name}).Errorf(0, "there are no records here; check that whatever wrote it has finished")
}

func fieldAdvice(f Field, guess string) string {
	intro := "  if it is "
	if guess == "" {
		intro, guess = "  with the right key in place of ", "KEY"
	}
	return intro + showKey(guess) + ", add this line: fields = { " + tomlKey(f.Name) + " = " + quote(guess) + " }" +
		" (or --field " + input.Printable(f.Name+"="+guess) + ")"
}

func recordsAdvice(steps []string) string {
	path := fieldpath.Join(steps...)
	return "  if the records are at " + showKey(path) + ", add this line: records = " + quote(path) + " (or --records " + input.Printable(path) + ")"
}

// recordsNotFound explains why a document has no array or object at steps.
func recordsNotFound(p *plan, steps []string) error {
	found, line, there := nearest(p.File, steps)
	if line == 0 { // the file is blank
		return nil
	}
	path := quote(fieldpath.Join(steps...))
	if p.log != nil && slices.Equal(steps, p.log.Records) {
		return p.Errorf(line, "there are no records at %s, where a log of %s keeps them; %s\n  name a log that was written with its samples, or change `format`", path, p.log.Name, there)
	}
	if likely := jsondoc.LikelyRecords(p.File); likely != nil {
		there += "\n" + recordsAdvice(likely)
	}
	if len(found) == len(steps) {
		return p.Errorf(line, "the value at %s is not an array or object of records; %s", path, there)
	}
	return p.Errorf(line, "the document has no records at %s; %s", path, there)
}

// nearest says what a document has where a path into it goes astray.
func nearest(file *input.File, steps []string) (found []string, line int, there string) {
	found, line, keys := jsondoc.Nearest(file, steps)
	switch {
	case len(keys) == 0:
		there = "check the path"
	case len(found) == 0:
		there = "the document's keys are " + listKeys(keys)
	default:
		there = "the keys at " + quote(fieldpath.Join(found...)) + " are " + listKeys(keys)
	}
	return found, line, there
}

func listOutline(file *input.File) string {
	_, _, there := nearest(file, nil)
	return there
}

// keysNear lists the record's keys, and those as far along a path as it exists.
func (p *Preview) keysNear(path string) string {
	var outer, inner []string
	parent := ""
	for _, key := range p.Keys {
		if key.Depth == 1 {
			outer = append(outer, key.Path)
		}
		if strings.HasPrefix(path, key.Path+".") {
			parent = key.Path
		}
	}
	for _, key := range p.Keys {
		if rest, ok := strings.CutPrefix(key.Path, parent+"."); ok && parent != "" && !strings.Contains(rest, ".") {
			inner = append(inner, rest)
		}
	}
	switch {
	case outer == nil:
		return "the records have no keys"
	case inner == nil:
		return "the keys are " + listKeys(outer)
	}
	return "the keys are " + listKeys(outer) + ", and at " + quote(parent) + " " + listKeys(inner)
}
