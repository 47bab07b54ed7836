// Package table reads CSV and TSV as people and spreadsheets save them. Unlike
// encoding/csv it can cut a file into blocks for several cores, allocates
// nothing for a row, and keeps the line ends within a quoted cell as they are.
package table

import (
	"bytes"
	"errors"
)

// A Cell is one cell as it is written, without the quotes around it.
type Cell struct {
	raw    []byte
	quoted bool
}

// Append appends the cell's text.
func (c Cell) Append(dst []byte) []byte {
	rest := c.raw
	for c.quoted {
		i := bytes.IndexByte(rest, '"')
		if i < 0 {
			break
		}
		dst, rest = append(dst, rest[:i+1]...), rest[i+2:]
	}
	return append(dst, rest...)
}

func (c Cell) blank() bool { return len(bytes.TrimSpace(c.raw)) == 0 }

type dialect struct {
	separator byte
	padded    bool // a space follows each separator
}

var (
	errOpenQuote  = errors.New(`a quoted cell is not closed, so the file is cut off or a quote is stray; inside a quoted cell, write a quote as ""`)
	errAfterQuote = errors.New(`text follows a cell's closing quote; put the whole cell in quotes, and write each quote inside it as ""`)
)

// row appends the cells of the row that opens text, and returns its length. The
// row has ended if a line end follows it, and else runs to the end of text.
func (d dialect) row(cells []Cell, text []byte) (_ []Cell, length int, ended bool, err error) {
	lineEnd := -1
	for i := 0; ; i++ {
		if d.padded && i > 0 && i < len(text) && text[i] == ' ' {
			i++
		}
		cell, n, err := d.quotedCell(text[i:])
		if err != nil {
			return cells, 0, false, err
		}
		if !cell.quoted {
			if lineEnd < i {
				lineEnd = i + indexOrEnd(text[i:], '\n')
			}
			n = indexOrEnd(text[i:lineEnd], d.separator)
			if cell.raw = text[i : i+n]; i+n == lineEnd {
				cell.raw = bytes.TrimSuffix(cell.raw, []byte{'\r'})
			}
		}
		cells = append(cells, cell)
		if i += n; i == len(text) {
			return cells, i, false, nil
		}
		if text[i] == '\n' {
			return cells, i + 1, true, nil
		}
	}
}

// quotedCell returns the cell that opens text, if it is a quoted one, and the
// distance to the separator or line end after it.
func (d dialect) quotedCell(text []byte) (_ Cell, length int, err error) {
	if len(text) == 0 || text[0] != '"' {
		return Cell{}, 0, nil
	}
	end := 1
	for ; ; end += 2 {
		if end += indexOrEnd(text[end:], '"'); end == len(text) {
			return Cell{}, 0, errOpenQuote
		}
		if end+1 == len(text) || text[end+1] != '"' {
			break
		}
	}
	length = end + 1
	for length < len(text) && (text[length] == ' ' || text[length] == '\r') {
		length++
	}
	switch {
	case length == len(text) || text[length] == d.separator || text[length] == '\n':
		return Cell{text[1:end], true}, length, nil
	case d.separator == '\t': // many programs write TSV with no quoting at all
		return Cell{}, 0, nil
	}
	return Cell{}, 0, errAfterQuote
}

// whole returns the length of the rows that end within text.
func (d dialect) whole(text []byte) (length int) {
	for cells := make([]Cell, 0, 64); ; {
		row, n, ended, err := d.row(cells[:0], text[length:])
		if errors.Is(err, errAfterQuote) { // whoever reads the block reports it
			return len(text)
		}
		if !ended {
			return length
		}
		cells, length = row, length+n
	}
}

func indexOrEnd(text []byte, c byte) int {
	if i := bytes.IndexByte(text, c); i >= 0 {
		return i
	}
	return len(text)
}
