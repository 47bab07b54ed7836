package source

import (
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
	"github.com/gradebox/gradebox/runner/internal/source/logs"
)

// A plan says how the records of one file give the fields. The file's format
// finds the value at each of paths, and everything else works on those cells.
type plan struct {
	*input.File
	format string
	log    *logs.Format // nil for plain data
	keyed  bool         // the records are the members of an object

	paths     []fieldpath.Path
	constants []fieldpath.Cell // for each path, its value if that is the same for every record

	fields      []fieldPlan
	where       []recipe // one for each condition
	arm         []recipe // one for each of log.Arm
	failure     recipe
	attachments recipe

	decode func(*worker, *chunk) error // calls worker.record for each record of a chunk
}

// A recipe works out a value from a stretch of the plan's paths.
type recipe struct {
	logs.Field
	start int
}

func (r *recipe) cells(all []fieldpath.Cell) []fieldpath.Cell {
	return all[r.start : r.start+len(r.Paths)]
}

func (r *recipe) value(all []fieldpath.Cell) fieldpath.Cell { return r.Value(r.cells(all)) }

type fieldPlan struct {
	recipe
	name     string
	label    bool
	position bool // its path is #
	unnamed  bool // it is only looked for
	ofCase   bool // it stands even when the tool failed to get an answer
}

func (s *scan) newPlan(file *input.File, format string, log *logs.Format) *plan {
	p := &plan{File: file, format: format, log: log}
	for _, field := range s.spec.Fields {
		from, supplied := log.Field(field.path())
		switch {
		case supplied:
		case field.Name == "id" && field.Path == "":
			from = logs.At("id", "@key")
		default:
			from = logs.At(field.path())
		}
		p.fields = append(p.fields, fieldPlan{
			recipe:   p.add(from),
			name:     field.Name,
			label:    field.Label,
			position: field.Path == "#",
			unnamed:  field.IfNamed && field.Path == "" && !supplied,
			ofCase:   field.Label || field.Name == "input" || field.Name == "expected",
		})
	}
	for _, condition := range s.where {
		p.where = append(p.where, p.add(logs.At(condition.path)))
	}
	if log != nil {
		p.failure = p.add(log.Failure)
		for _, path := range log.Arm {
			p.arm = append(p.arm, p.add(logs.At(path)))
		}
		if log.Attachments != "" {
			p.attachments = p.add(logs.At(log.Attachments))
		}
	}
	return p
}

func (p *plan) add(field logs.Field) recipe {
	r := recipe{field, len(p.paths)}
	for _, text := range field.Paths {
		path, _ := fieldpath.Parse(text) // Validate has passed
		var constant fieldpath.Cell
		if path.Root == fieldpath.File {
			stem, _ := p.Stem()
			constant = fieldpath.Cell(canon.String(strings.ToValidUTF8(stem, "\ufffd")))
		}
		p.paths, p.constants = append(p.paths, path), append(p.constants, constant)
	}
	return r
}

// numbersValues reports whether a field other than a label is a position, which no worker can know.
func (p *plan) numbersValues() bool {
	return slices.ContainsFunc(p.fields, func(f fieldPlan) bool { return f.position && !f.label })
}

// constantBytes returns how much each record grows by the values that all share.
func (p *plan) constantBytes() (n int) {
	for _, constant := range p.constants {
		n += len(constant.Data)
	}
	return n
}

// set returns the paths that start at one of roots, each bound to its cell.
func (p *plan) set(roots ...fieldpath.Root) *fieldpath.Set {
	set := new(fieldpath.Set)
	for i, path := range p.paths {
		if slices.Contains(roots, path.Root) {
			set.Add(path.Steps, i)
		}
	}
	return set
}

// wantedKeys returns the first step of each field that is to be read, which
// helps to tell a header from a title and a record from a document.
func (s *scan) wantedKeys() (keys []string) {
	for _, field := range s.spec.Fields {
		path, _ := fieldpath.Parse(field.path())
		if path.Root == fieldpath.Record && len(path.Steps) > 0 && (!field.IfNamed || field.Path != "") {
			keys = append(keys, path.Steps[0])
		}
	}
	return keys
}
