package source

import (
	"slices"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
	"github.com/gradebox/gradebox/runner/internal/source/logs"
)

// A worker turns chunks into batches, on one goroutine.
type worker struct {
	*scan
	cells    []fieldpath.Cell // of the record in hand, one for each of the plan's paths
	picker   fieldpath.Picker
	pickers  []fieldpath.Picker // one for each path, for JSON within a column
	rewriter canon.Rewriter
	scratch  []byte
}

func (w *worker) decode(c *chunk) {
	w.cells = append(w.cells[:0], c.plan.constants...)
	if missing := len(w.cells) - len(w.pickers); missing > 0 {
		w.pickers = append(w.pickers, make([]fieldpath.Picker, missing)...)
	}
	c.arena = slices.Grow(c.arena, min(len(c.text), input.BlockSize))
	// A log's fields are worked out from cells as they are written, and `where` drops records.
	if w.picker.Arena = nil; c.plan.log == nil && !w.peeking && len(w.where) == 0 {
		w.picker.Arena = &c.arena
	}
	c.err = c.plan.decode(w, c)
}

// record adds the record whose cells are filled in to the chunk's batch, if
// `where` keeps it, and clears the cells for the next.
func (w *worker) record(c *chunk, line int) error {
	defer copy(w.cells, c.plan.constants)
	c.read++
	if w.sample > 0 && len(c.Lines) == w.sample {
		return nil
	}
	if kept, err := w.keeps(c, line); !kept {
		return err
	}
	p := c.plan
	if len(c.Values)+len(p.fields) > cap(c.Values) { // doubling, which append soon stops
		c.Values = slices.Grow(c.Values, len(c.Values)+len(p.fields))
	}
	failed := false
	if p.log != nil {
		failed = !p.failure.value(w.cells).Empty()
		w.noteArm(c)
	}
	for i := range p.fields {
		field := &p.fields[i]
		if field.unnamed {
			c.seen[i] = c.seen[i] || w.cells[field.start].Kind != canon.Absent
			c.Values = append(c.Values, canon.Value{})
			continue
		}
		cell, err := w.cell(p, field, failed)
		c.seen[i] = c.seen[i] || cell.Kind != canon.Absent
		var value canon.Value
		if err == nil {
			value, err = w.canonical(c, cell)
		}
		if err != nil {
			return p.Errorf(line, "in the field %q, %w", field.name, err)
		}
		if field.label {
			if value = asLabel(value); len(value.Data) == 0 && (p.format == formatCSV || p.format == formatTSV) {
				value = canon.Value{}
			}
		}
		c.Values = append(c.Values, value)
	}
	c.Lines = append(c.Lines, line)
	return nil
}

func (w *worker) keeps(c *chunk, line int) (bool, error) {
	for i := range w.where {
		used := len(c.arena)
		value, err := w.canonical(c, c.plan.where[i].value(w.cells))
		if err != nil {
			return false, c.plan.Errorf(line, "at %q, %w", w.where[i].path, err)
		}
		if c.arena = c.arena[:used]; !w.where[i].holds(value) {
			return false, nil
		}
	}
	return true, nil
}

func (w *worker) cell(p *plan, field *fieldPlan, failed bool) (_ fieldpath.Cell, err error) {
	if failed && !field.ofCase && !w.peeking {
		return fieldpath.Cell(canon.Null()), nil
	}
	cells := field.cells(w.cells)
	if p.attachments.Paths != nil {
		for i := range cells {
			if cells[i], err = logs.ResolveAttachments(cells[i], p.attachments.value(w.cells)); err != nil {
				return fieldpath.Cell{}, err
			}
		}
	}
	return field.Value(cells), nil
}

// canonical copies a cell into the chunk's arena, in canonical form.
func (w *worker) canonical(c *chunk, cell fieldpath.Cell) (value canon.Value, err error) {
	start := len(c.arena)
	switch {
	case cell.Kind == canon.Absent, cell.Kind&fieldpath.Rewritten != 0:
		return canon.Value{Kind: cell.Kind &^ fieldpath.Rewritten, Data: cell.Data}, nil
	case cell.Kind == canon.Text, w.peeking && (cell.Opens('{') || cell.Opens('[')):
		c.arena, value.Kind = append(c.arena, cell.Data...), cell.Kind
	default:
		c.arena, value.Kind, _, err = w.rewriter.Append(c.arena, cell.Data, 0)
	}
	value.Data = slices.Clip(c.arena[start:])
	return value, err
}

// An arm is the values at a log's Arm paths, as they are written.
type arm []string

// maxArms bounds how many arms of one log are told apart for a message.
const maxArms = 50

func (w *worker) noteArm(c *chunk) {
	recipes := c.plan.arm
	known := slices.ContainsFunc(c.arms, func(a arm) bool {
		return slices.EqualFunc(a, recipes, func(value string, r recipe) bool { return value == string(w.cells[r.start].Data) })
	})
	if known || len(recipes) == 0 || len(c.arms) == maxArms {
		return
	}
	var found arm
	for _, r := range recipes {
		found = append(found, string(w.cells[r.start].Data))
	}
	c.arms = append(c.arms, found)
}
