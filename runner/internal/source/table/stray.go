package table

import (
	"bytes"

	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// Many programs write TSV with no quoting. If one text then starts with a quote, and
// a later one ends with one, the rows between them look like one quoted cell.

// swallowsRows reports whether a row may as well be several. With two columns,
// one tab to a line is too little to go by, so the rest of the file has a say.
func (t *Table) swallowsRows(row []byte) bool {
	if t.separator != '\t' || len(t.Columns) < 2 || !spansLines(row) || !t.endsAreRows(row) {
		return false
	}
	onlyIndented, allRows := true, true
	for line := range bytes.Lines(row[indexOrEnd(row, '\n'):]) {
		onlyIndented = onlyIndented && !bytes.ContainsRune(bytes.TrimLeft(line, "\t"), '\t')
		allRows = allRows && (t.isRow(line) || len(bytes.TrimSpace(line)) == 0)
	}
	return !onlyIndented && (allRows && len(t.Columns) > 2 || !t.showsQuoting())
}

func spansLines(row []byte) bool { return indexOrEnd(row, '\n') < len(row)-1 }

func (t *Table) isRow(line []byte) bool { return bytes.Count(line, []byte{'\t'}) == len(t.Columns)-1 }

func (t *Table) endsAreRows(row []byte) bool {
	return t.isRow(row[:indexOrEnd(row, '\n')]) && t.isRow(row[input.WholeLines(row[:len(row)-1]):])
}

// surveyQuoting reads the file once more, for a row of several lines that can only be
// quoted. A fault in the file is left for the first reading to find.
func (t *Table) surveyQuoting(separators string, wanted []string) (found bool) {
	_ = t.reread(separators, wanted, func(window *input.Window) error {
		return t.Blocks(window, func(_ int, block []byte) error {
			for cells := []Cell(nil); len(block) > 0 && !found; {
				row, n, _, err := t.row(cells[:0], block)
				if err != nil {
					return err
				}
				found = spansLines(block[:n]) && !t.endsAreRows(block[:n])
				cells, block = row, block[n:]
			}
			return nil
		})
	})
	return found
}
