package table

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// The separators that each format may use, the usual one first.
const (
	CSV = ",;\t|"
	TSV = "\t"
)

// A Table is a file whose header has been read. Its methods, but for Blocks,
// may be called by several goroutines.
type Table struct {
	Columns []string // none if the file is blank

	dialect
	file         *input.File
	line         int                     // of the header
	styles       func() ([]style, error) // of each column's numbers
	showsQuoting func() bool
}

// Open finds the header, helped by the names of the wanted columns, and leaves
// the window on the row after it.
func Open(window *input.Window, separators string, wanted []string) (*Table, error) {
	for len(window.Bytes()) < input.BlockSize && !window.Ended() {
		if err := window.Grow(); err != nil {
			return nil, err
		}
	}
	text := window.Bytes()
	h := findHeader(text, separators, wanted)
	if h.names == nil {
		h.separator = separators[0]
	}
	if err := window.CheckText(1, text[:h.end]); err != nil {
		return nil, err
	}
	line := 1 + input.CountLines(text[:h.start])
	switch {
	case slices.ContainsFunc(h.names, func(name string) bool { return strings.Count(name, "\r") > strings.Count(name, "\n") }):
		return nil, window.BareReturns(line)
	case !window.Ended() && (h.end == len(text) || h.names == nil):
		return nil, window.Errorf(line, "no header ends within the first %d KiB; put the names of the columns on the first line", input.BlockSize>>10)
	}
	for len(h.names) > 0 && h.names[len(h.names)-1] == "" {
		h.names = h.names[:len(h.names)-1]
	}
	window.Skip(h.end)
	t := &Table{Columns: h.names, dialect: h.dialect, file: window.File, line: line}
	t.showsQuoting = sync.OnceValue(func() bool { return t.surveyQuoting(separators, wanted) })
	t.styles = sync.OnceValues(func() ([]style, error) { return t.survey(separators, wanted) })
	return t, nil
}

// Column returns the index of the column with that name or, failing that, with
// one that differs only as Fold allows. It is -1 if there is none.
func (t *Table) Column(name string) (int, error) {
	for _, same := range []func(string) bool{
		func(column string) bool { return column == name },
		func(column string) bool { return column != "" && Fold(column) == Fold(name) },
	} {
		i := slices.IndexFunc(t.Columns, same)
		if i >= 0 && slices.ContainsFunc(t.Columns[i+1:], same) {
			return 0, t.file.Errorf(t.line, "the header has two columns named %q; rename one", name)
		}
		if i >= 0 {
			return i, nil
		}
	}
	return -1, nil
}

// Blocks cuts the rest of the window into blocks for Rows.
func (t *Table) Blocks(window *input.Window, use func(line int, block []byte) error) error {
	return window.Blocks(t.whole, "look for a quote that is not closed", use)
}

// Rows calls visit with each row of a block that starts on the given line. It
// leaves out empty rows and repeats of the header. A row has a cell for each
// column, and is valid during the call.
func (t *Table) Rows(line int, block []byte, visit func(line int, row []Cell) error) error {
	for cells := make([]Cell, 0, len(t.Columns)); len(block) > 0; {
		row, n, _, err := t.row(cells[:0], block)
		if err != nil {
			return t.file.Errorf(line, "%w", err)
		}
		if err := t.file.CheckText(line, block[:n]); err != nil {
			return err
		}
		filled := len(row)
		for filled > 0 && row[filled-1].blank() {
			filled--
		}
		switch {
		case n > input.MaxRecord+len("\r\n"):
			err = t.file.TooLong(line, "shorten it")
		case filled == 0 && (len(t.Columns) != 1 || !row[0].quoted), t.isHeader(row):
		case t.swallowsRows(block[:n]):
			err = t.file.Errorf(line, "a quote that opens a cell here closes on a later line, yet both lines are whole rows, so the file has two readings; save it as CSV or JSON Lines")
		case len(row) < len(t.Columns):
			err = t.file.Errorf(line, "the row ends after cell %d of %d, so it may be cut off; finish or remove it", len(row), len(t.Columns))
		case filled > len(t.Columns):
			err = t.file.Errorf(line, "the row has %d cells but the header has %d; put quotes around a cell that holds %q", filled, len(t.Columns), t.separator)
		case isTotal(row):
			err = t.file.Errorf(line, "this row seems to hold totals, which would be graded as a case; remove it")
		default:
			err = visit(line, row[:len(t.Columns)])
		}
		if err != nil {
			return err
		}
		cells, line, block = row, line+input.CountLines(block[:n]), block[n:]
	}
	return nil
}

// reread calls use with another window on the rows.
func (t *Table) reread(separators string, wanted []string, use func(*input.Window) error) error {
	window, err := t.file.Text()
	if err != nil {
		return err
	}
	defer window.Close()
	if _, err := Open(window, separators, wanted); err != nil {
		return err
	}
	return use(window)
}

// isHeader reports whether a row repeats the header, as in files joined end to end.
func (t *Table) isHeader(row []Cell) bool {
	return len(row) > 1 && slices.EqualFunc(row, t.Columns, func(cell Cell, name string) bool {
		return string(bytes.TrimSpace(bytes.TrimPrefix(cell.raw, []byte("\ufeff")))) == name
	})
}

// isTotal recognises a spreadsheet's row of sums: its caption, then numbers and blanks.
func isTotal(row []Cell) bool {
	switch string(bytes.TrimSpace(row[0].raw)) {
	case "Total", "TOTAL", "Totals", "Grand Total":
		hasWords := func(cell Cell) bool { return bytes.ContainsFunc(cell.raw, unicode.IsLetter) }
		return slices.ContainsFunc(row, Cell.blank) && !slices.ContainsFunc(row[1:], hasWords)
	}
	return false
}
