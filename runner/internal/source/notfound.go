package source

import (
	"context"
	"strings"

	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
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
	usual, supplied := scan.first.log.Field(f.path())
	var advice string
	switch steps := scan.deeperRecords(preview); {
	case preview.Format == formatText:
		advice = "each line of plain text gives only " + quote(s.spec.lineField()) + "\n  take the field from another source or, if this file is not plain text, set `format`"
	case supplied:
		advice = preview.keysNear("") + "\n  a log of " + preview.Format + " has it at " + showKey(usual.Paths[0]) +
			"; name another path in `fields` or, if this is not a log of " + preview.Format + " with its samples, change `format`"
	case steps != nil:
		advice = locate(scan.first.File, nil).String() + "\n" + recordsAdvice(steps)
	case strings.HasPrefix(f.Path, "$."):
		path, _ := fieldpath.Parse(f.Path)
		advice = locate(scan.first.File, path.Steps).String()
	default:
		for _, name := range logFields {
			if _, ok := scan.first.log.Field(name); ok {
				preview.Supplied = append(preview.Supplied, name)
			}
		}
		advice = preview.keysNear(f.path()) + "\n" + s.spec.fieldAdvice(f, preview.suggest(f))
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

func (s Spec) fieldAdvice(f Field, guess string) string {
	intro := "  if it is "
	if guess == "" {
		intro, guess = "  with the right key in place of ", "KEY"
	}
	pair := input.Printable(f.Name + "=" + guess)
	flag := "--field " + pair + " or, for this arm alone, --field ARM:" + pair
	if s.Cases {
		flag = "--field cases:" + pair
	}
	return intro + showKey(guess) + ", add this line: fields = { " + tomlKey(f.Name) + " = " + quote(guess) + " }\n  with compare, use " + flag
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
