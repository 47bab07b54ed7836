package source

import (
	"bytes"
	"strings"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/table"
)

// A binding ties one of a plan's paths to a column of CSV or Parquet.
type binding struct {
	path   int
	column int
	inner  *fieldpath.Set // the rest of the path, if it leads into JSON in the column
}

// wholeRow is the column of the path ".".
const wholeRow = -1

func bind(path, column int, rest []string) binding {
	b := binding{path: path, column: column}
	if len(rest) > 0 {
		b.inner = new(fieldpath.Set)
		b.inner.Add(rest, path)
	}
	return b
}

// fill sets a binding's cell, given the value in its column.
func (w *worker) fill(p *plan, b binding, value fieldpath.Cell, line int) error {
	if b.inner == nil {
		w.cells[b.path] = value
		return nil
	}
	if text := bytes.TrimSpace(value.Data); len(text) > 0 && (text[0] == '{' || text[0] == '[') {
		if err := w.pickers[b.path].Pick(b.inner, text, w.cells); err != nil {
			return p.Errorf(line, "in the column that holds %q: %w", fieldpath.Join(p.paths[b.path].Steps...), err)
		}
	}
	return nil
}

// readTable reads CSV or TSV. Every cell is text, an empty one too.
func (s *scan) readTable(q *queue, p *plan) error {
	window, err := p.Text()
	if err != nil {
		return err
	}
	defer window.Close()
	separators, wanted := table.CSV, s.wantedKeys()
	if p.format == formatTSV {
		separators = table.TSV
	}
	for _, path := range p.paths {
		if len(path.Steps) > 1 {
			wanted = append(wanted, strings.Join(path.Steps, "."))
		}
	}
	t, err := table.Open(window, separators, wanted)
	if err != nil {
		return err
	}
	bindings, err := bindColumns(p, t)
	if err != nil {
		return err
	}
	p.decode = func(w *worker, c *chunk) error {
		return t.Rows(c.line, c.text, func(line int, row []table.Cell) (err error) {
			w.scratch = w.scratch[:0]
			for _, b := range bindings {
				start, kind := len(w.scratch), canon.Text
				if b.column == wholeRow {
					w.scratch, kind = appendRow(w.scratch, t.Columns, row), canon.JSON
				} else if w.scratch, err = t.Text(w.scratch, line, row, b.column); err != nil {
					return err
				}
				if err := w.fill(p, b, fieldpath.Cell{Kind: kind, Data: w.scratch[start:]}, line); err != nil {
					return err
				}
			}
			return w.record(c, line)
		})
	}
	return t.Blocks(window, q.sendBlocks(p))
}

// bindColumns finds each path's column. For a.b that is the column "a.b", as
// flattened exports have it, or else JSON in the column "a".
func bindColumns(p *plan, t *table.Table) (bindings []binding, err error) {
	for i, path := range p.paths {
		if path.Root != fieldpath.Record {
			continue
		}
		if len(path.Steps) == 0 {
			bindings = append(bindings, bind(i, wholeRow, nil))
		}
		for n := len(path.Steps); n > 0; n-- {
			column, err := t.Column(strings.Join(path.Steps[:n], "."))
			if err != nil {
				return nil, err
			}
			if column >= 0 {
				bindings = append(bindings, bind(i, column, path.Steps[n:]))
				break
			}
		}
	}
	return bindings, nil
}

// appendRow appends a row as an object of its named columns.
func appendRow(dst []byte, columns []string, row []table.Cell) []byte {
	dst = append(dst, '{')
	empty := len(dst)
	for i, name := range columns {
		if name == "" {
			continue
		}
		if len(dst) > empty {
			dst = append(dst, ',')
		}
		dst = append(canon.String(name).AppendJSON(dst), ':')
		dst = canon.Value{Kind: canon.Text, Data: row[i].Append(nil)}.AppendJSON(dst)
	}
	return append(dst, '}')
}
