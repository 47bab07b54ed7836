package source

import (
	"context"
	"errors"
	"slices"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/jsondoc"
)

// A Preview shows what the first records of a source hold.
type Preview struct {
	File    string // the first that has a record
	Line    int    // of that record
	Format  string // one of Formats
	Records string // what Spec.Records should be, where the Spec lacks it
	Keyed   bool   // the records are keyed by id, so they need no id field
	Keys    []Key  // in the file's order, outer ones first

	// For a tool's log: the usual fields that it supplies, and a `where` for
	// each of its arms if it has several.
	Supplied []string
	Arms     []map[string]any
}

// A Key is a path that the first records have. Arrays are entered at their first item.
type Key struct {
	Path   string
	Depth  int           // 1 for a key of the record itself
	Values []canon.Value // from the first records
}

// Bounds on a Preview.
const (
	peekRecords = 20
	peekDepth   = 6
	peekKeys    = 500
)

// Peek previews a source. It needs no Spec.Fields.
func (r *Reader) Peek(ctx context.Context, spec Spec) (*Preview, error) {
	if spec.Fields == nil {
		spec.Fields = []Field{{Name: "id"}, {Name: "output"}, {Name: "expected"}}
	}
	preview, s, err := r.peek(ctx, spec)
	if err != nil {
		return nil, err
	}
	if p := s.first; p.log != nil {
		preview.Supplied, preview.Arms, err = r.peekLog(ctx, spec, p)
	} else if steps := s.deeperRecords(preview); steps != nil {
		spec.Records = fieldpath.Join(steps...)
		if preview, _, err = r.peek(ctx, spec); err == nil {
			preview.Records = spec.Records
		}
	}
	return preview, err
}

// peek keeps the Spec's fields, since they help to find a header or a record.
func (r *Reader) peek(ctx context.Context, spec Spec) (*Preview, *scan, error) {
	spec.Fields = append(slices.Clip(spec.Fields), Field{Name: "record", Path: "."})
	s, err := r.newScan(spec)
	if err != nil {
		return nil, nil, err
	}
	s.peeking, s.sample = true, peekRecords
	preview, records, errEnough := new(Preview), 0, errors.New("enough")
	err = s.run(ctx, func(b *Batch) error {
		for i, line := range b.Lines {
			if records == 0 {
				preview.File, preview.Line = b.File, line
			}
			preview.add(fieldpath.Cell(b.Values[(i+1)*len(spec.Fields)-1]))
			if records++; records == peekRecords {
				return errEnough
			}
		}
		return nil
	})
	if records == 0 {
		if err == nil {
			err = s.summary.noRecords()
		}
		return nil, nil, err
	}
	preview.Format, preview.Keyed = s.first.format, s.first.keyed
	if s.first.log != nil {
		preview.Format = s.first.log.Name
	}
	slices.SortStableFunc(preview.Keys, func(a, b Key) int { return a.Depth - b.Depth })
	return preview, s, nil
}

// add notes a record's keys, level by level so that a large member cannot crowd out the others.
func (p *Preview) add(record fieldpath.Cell) {
	type member struct {
		steps []string
		value fieldpath.Cell
	}
	if !record.Opens('{') {
		p.note(nil, record)
	}
	for queue := []member{{nil, record}}; len(queue) > 0; queue = queue[1:] {
		outer, members := queue[0], 0
		for key, value := range outer.value.Members() {
			steps := append(slices.Clip(outer.steps), key)
			if key != "" && p.note(steps, value) && len(steps) < peekDepth {
				queue = append(queue, member{steps, value})
			}
			if members++; members == peekKeys || outer.value.Opens('[') {
				break
			}
		}
	}
}

func (p *Preview) note(steps []string, cell fieldpath.Cell) (noted bool) {
	path := fieldpath.Join(steps...)
	i := slices.IndexFunc(p.Keys, func(k Key) bool { return k.Path == path })
	if i < 0 && len(p.Keys) == peekKeys {
		return false
	}
	if i < 0 {
		i, p.Keys = len(p.Keys), append(p.Keys, Key{Path: path, Depth: len(steps)})
	}
	value, err := canon.Value{Kind: canon.Text, Data: slices.Clone(cell.Data)}, error(nil)
	if cell.Kind == canon.JSON {
		value, err = canon.Parse(cell.Data)
	}
	if err == nil {
		p.Keys[i].Values = append(p.Keys[i].Values, value)
	}
	return true
}

// deeperRecords returns the likely path of the records in a document that was
// read without one, if what was read instead does not look like records.
func (s *scan) deeperRecords(preview *Preview) []string {
	p := s.first
	if s.spec.Records != "" || p.log != nil || p.format != formatJSON {
		return nil
	}
	whole := !p.keyed && s.read == 1
	uneven := p.keyed && !slices.ContainsFunc(preview.Keys, func(k Key) bool {
		return k.Depth == 1 && len(k.Values) == min(s.read, peekRecords) && s.read > 1
	})
	if !whole && !uneven {
		return nil
	}
	return jsondoc.LikelyRecords(p.File)
}

// logFields are the fields that a log may supply.
var logFields = []string{"id", "repeat", "input", "expected", "output", "score", "messages"}

// peekLog reads a whole log, since an arm may start anywhere in it.
func (r *Reader) peekLog(ctx context.Context, spec Spec, p *plan) (supplied []string, arms []map[string]any, err error) {
	spec.Fields = nil
	for _, name := range logFields {
		if _, ok := p.log.Field(name); ok {
			spec.Fields = append(spec.Fields, Field{Name: name})
		}
	}
	s, err := r.newScan(spec)
	if err == nil {
		err = s.run(ctx, func(*Batch) error { return nil })
	}
	if err != nil {
		return nil, nil, err
	}
	for i, field := range spec.Fields {
		if s.summary.Seen[i] {
			supplied = append(supplied, field.Name)
		}
	}
	return supplied, s.armSelections(), nil
}
