package table

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// headerRows is how many rows from the top the header may be, empty ones aside.
const headerRows = 30

// A header is a row that may name the columns.
type header struct {
	dialect
	names      []string
	start, end int // in the text
	matches    int // how many wanted columns it has
	filled     int // how many cells are not blank
}

// findHeader tries each separator, and returns the row that names the most
// wanted columns; what is above it is a title or notes. Lest a row of data be
// taken for it, it must be wider than those, or else clearly a row of names.
func findHeader(text []byte, separators string, wanted []string) (best header) {
	for _, separator := range []byte(separators) {
		d, widest := dialect{separator: separator}, 0
		for start, rows := 0, 0; start < len(text) && rows < headerRows; {
			h := d.header(text, start, wanted)
			// Without a match, width decides, but only the first row may choose the separator: prose has commas too.
			wider := h.filled > best.filled && (rows == 0 || best.separator == separator && best.matches == 0)
			if (h.filled > widest || h.matches >= max(1, min(2, h.filled))) && (h.matches > best.matches || h.matches == best.matches && wider) {
				best = h
			}
			if start, widest = h.end, max(widest, h.filled); h.filled > 0 {
				rows++
			}
		}
	}
	return best
}

func (d dialect) header(text []byte, start int, wanted []string) header {
	line := text[start:min(len(text), start+indexOrEnd(text[start:], '\n')+1)]
	d.padded = bytes.Contains(line, []byte{d.separator, ' '}) && d.pads(text[start:])
	cells, n, _, err := d.row(nil, text[start:])
	if err != nil { // perhaps a title with quotes in it
		cells, n = []Cell{{raw: line}}, len(line)
	}
	h := header{dialect: d, start: start, end: start + n}
	for _, cell := range cells {
		name := strings.TrimSpace(string(cell.Append(nil)))
		if h.names = append(h.names, name); name == "" {
			continue
		}
		h.filled++
		if folded := Fold(name); slices.ContainsFunc(wanted, func(w string) bool { return Fold(w) == folded }) {
			h.matches++
		}
	}
	return h
}

// pads reports whether the header that opens text, and the row after it, both
// have a space after every separator.
func (d dialect) pads(text []byte) bool {
	for range 2 {
		text = bytes.TrimLeft(text, "\r\n")
		cells, n, _, err := dialect{d.separator, true}.row(nil, text)
		if err != nil || len(cells) < 2 {
			return false
		}
		padded := bytes.Count(text[:n], []byte{d.separator, ' '})
		for _, cell := range cells {
			padded -= bytes.Count(cell.raw, []byte{d.separator, ' '})
		}
		if padded != len(cells)-1 {
			return false
		}
		text = text[n:]
	}
	return true
}

// Fold returns a column's name without case, spaces, hyphens or underscores.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
