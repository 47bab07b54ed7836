package view

import (
	"slices"

	"github.com/gradebox/gradebox/reports/prose"
)

// A Table is a grid of text. A column that is empty in every row is not drawn.
type Table struct {
	Columns []Column
	Rows    [][]Cell
	More    int // rows left out
	Note    string
}

// A Column heads one cell of each row.
type Column struct {
	Name     string
	Numeric  bool // aligned right
	Optional bool // dropped in a narrow terminal
	Prose    bool // may wrap on a page, and be clipped in a narrow terminal
}

// A Cell holds text or a verdict.
type Cell struct {
	Text    string
	Verdict Verdict
}

// VerdictCell shows a verdict, if there is one.
func VerdictCell(v Verdict) Cell {
	if v == "" {
		return Cell{}
	}
	return Cell{v.Label(), v}
}

// Unassessed reports whether the cell stands for a number that was not measured.
func (c Cell) Unassessed() bool { return c.Text == NotAssessed || c.Text == NoInterval }

// Add appends a row of plain cells, followed by any others.
func (t *Table) Add(texts []string, others ...Cell) {
	row := make([]Cell, len(texts), len(t.Columns))
	for i, text := range texts {
		row[i].Text = text
	}
	t.Rows = append(t.Rows, append(row, others...))
}

// Notes are the lines under the table.
func (t Table) Notes() []string {
	var notes []string
	if t.More > 0 {
		notes = append(notes, prose.CountOf(t.More, "more row")+" in report.json.")
	}
	if t.Note != "" {
		notes = append(notes, t.Note)
	}
	return notes
}

// Filled returns the table without its empty columns.
func (t Table) Filled() Table {
	for i := len(t.Columns) - 1; i >= 0; i-- {
		if !slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[i].Text != "" }) {
			t = t.without(i)
		}
	}
	return t
}

func (t Table) without(column int) Table {
	t.Columns = slices.Concat(t.Columns[:column], t.Columns[column+1:])
	t.Rows = slices.Clone(t.Rows)
	for i, row := range t.Rows {
		t.Rows[i] = slices.Concat(row[:column], row[column+1:])
	}
	return t
}

func (t Table) head(n int) Table {
	if len(t.Rows) > n {
		t.Rows, t.More = t.Rows[:n], t.More+len(t.Rows)-n
	}
	return t
}
