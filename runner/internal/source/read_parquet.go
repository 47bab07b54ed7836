package source

import (
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/columnar"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// readParquet reads only the columns that the paths lead into. A chunk has a
// span for each row, followed by one for each of its cells.
func (s *scan) readParquet(q *queue, p *plan) error {
	file, size, err := s.reader.store.Seekable(p.File)
	if err != nil {
		return err
	}
	defer file.Close()
	f := filler{queue: q, plan: p}
	row := 0
	err = columnar.Read(file, size, func(parquet *columnar.File) error {
		var columns []*columnar.Column
		var bindings []binding
		for i, path := range p.paths {
			if path.Root != fieldpath.Record {
				continue
			}
			if column, rest := parquet.Column(path.Steps); column != nil {
				bindings, columns = append(bindings, bind(i, len(columns), rest)), append(columns, column)
			}
		}
		p.decode = decodeCells(bindings)
		rows := parquet.Rows()
		for row = 1; row <= rows; row++ {
			if err := f.addRow(row, columns); err != nil {
				return err
			}
		}
		return nil
	})
	if columnar.IsDamage(err) {
		err = p.Errorf(row, "%w", err)
	}
	return f.flush(err)
}

func (f *filler) addRow(row int, columns []*columnar.Column) error {
	c, err := f.next(row)
	if err != nil {
		return err
	}
	text, spans := c.text, append(c.spans, span{line: row})
	for _, column := range columns {
		var kind canon.Kind
		if text, kind = column.Append(text); len(text)-len(c.text) > input.MaxRecord {
			return f.plan.TooLong(row, "shorten it")
		}
		spans = append(spans, span{end: len(text), valueKind: kind})
	}
	c.text, c.spans = text, spans // only a whole row joins the chunk
	return nil
}

func decodeCells(bindings []binding) func(*worker, *chunk) error {
	return func(w *worker, c *chunk) error {
		start := 0
		for spans := c.spans; len(spans) > 0; spans = spans[1+len(bindings):] {
			row := spans[0].line
			for _, b := range bindings {
				cell := spans[1+b.column]
				value := fieldpath.Cell{Kind: cell.valueKind, Data: c.text[start:cell.end]}
				start = cell.end
				if !utf8.Valid(value.Data) && !w.peeking {
					return c.plan.Errorf(row, "the column that holds %q is not UTF-8 text; name another, or store it as text", fieldpath.Join(c.plan.paths[b.path].Steps...))
				}
				if err := w.fill(c.plan, b, value, row); err != nil {
					return err
				}
			}
			if err := w.record(c, row); err != nil {
				return err
			}
		}
		return nil
	}
}
