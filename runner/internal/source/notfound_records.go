package source

import (
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/spell"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
	"github.com/gradebox/gradebox/runner/internal/source/jsondoc"
)

// recordsNotFound explains why a document has no array or object at steps.
func recordsNotFound(p *plan, steps []string) error {
	at, path := locate(p.File, steps), quote(fieldpath.Join(steps...))
	if at.line == 0 { // the file is blank
		return nil
	}
	if p.log != nil && slices.Equal(steps, p.log.Records) {
		return p.Errorf(at.line, "there are no records at %s, where a log of %s keeps them; %s\n  name a log that was written with its samples, or change `format`", path, p.log.Name, at)
	}
	advice := ""
	if likely := at.mend(steps); likely != nil {
		advice = "\n" + recordsAdvice(likely)
	} else if likely := jsondoc.LikelyRecords(p.File); likely != nil {
		advice = "\n" + recordsAdvice(likely)
	}
	return p.Errorf(at.line, "the document has no array or object of records at %s; %s%s", path, at, advice)
}

func recordsAdvice(steps []string) string {
	path := fieldpath.Join(steps...)
	return "  if the records are at " + showKey(path) + ", add this line: records = " + quote(path) + " (or --records " + input.Printable(path) + ")"
}

// A place is the last point along a path that a document has.
type place struct {
	steps []string
	line  int
	keys  []string
}

func locate(file *input.File, steps []string) (p place) {
	p.steps, p.line, p.keys = jsondoc.Nearest(file, steps)
	return p
}

func (p place) String() string {
	switch {
	case len(p.keys) == 0:
		return "check the path"
	case len(p.steps) == 0:
		return "the document's keys are " + listKeys(p.keys)
	}
	return "the keys at " + quote(fieldpath.Join(p.steps...)) + " are " + listKeys(p.keys)
}

// mend returns steps with the one that went astray here corrected, or nil.
func (p place) mend(steps []string) []string {
	if len(p.steps) == len(steps) {
		return nil
	}
	astray := steps[len(p.steps)]
	key := spell.Closest(astray, p.keys)
	if i := slices.IndexFunc(p.keys, func(key string) bool { return strings.HasPrefix(key, astray) }); i >= 0 && key == "" {
		key = p.keys[i]
	}
	if key == "" {
		return nil
	}
	return slices.Concat(p.steps, []string{key}, steps[len(p.steps)+1:])
}
