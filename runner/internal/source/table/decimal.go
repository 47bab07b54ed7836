package table

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// A style is a set of ways in which cells write a number.
type style uint8

const (
	decimalComma style = 1 << iota // 0,5
	decimalPoint                   // 0.5
	groupedPoint                   // 1.234,5 or 1.234.567
	groupedComma                   // 1,234.5 or 1,234,567, or a list such as 1,2,3
	unsureComma                    // 1,234
	unsurePoint                    // 1.234
)

// withoutSpaces returns 1234,5 for 1 234,5, and any other text as it is.
func withoutSpaces(text []byte) []byte {
	const spaces, longest = " \u00a0\u202f", 50
	if len(text) > longest || bytes.IndexByte(text, ',') < 0 || !bytes.ContainsAny(text, spaces) || !spacedNumber().Match(text) {
		return text
	}
	return bytes.Join(bytes.Fields(text), nil)
}

var spacedNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?\d{1,3}(\pZ\d{3})+,\d+$`) })

// styleOf returns the style of a cell that is all one number, and else 0.
func styleOf(text []byte) style {
	text = bytes.TrimSuffix(bytes.TrimSpace(text), []byte("%"))
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		text = text[1:]
	}
	var commas, points, last, end int // last is the index of the last comma or point
	for ; end < len(text); end++ {
		c := text[end]
		if c != ',' && c != '.' && (c < '0' || c > '9') {
			break
		}
		switch {
		case c >= '0':
		case end == 0 || last > 0 && end == last+1:
			return 0
		case c == ',':
			commas, last = commas+1, end
		default:
			points, last = points+1, end
		}
	}
	digits, exponent := text[:end], text[end:]
	if last == 0 || last == end-1 || len(exponent) > 0 && !isExponent(exponent) {
		return 0
	}
	thousands := end-last == 4 && last <= 3 && digits[0] != '0' && len(exponent) == 0
	switch {
	case commas == 1 && points == 0 && thousands:
		return unsureComma
	case commas == 0 && points == 1 && thousands:
		return unsurePoint
	case commas == 1 && points == 0:
		return decimalComma
	case commas == 0 && points == 1:
		return decimalPoint
	case commas == 1 && digits[last] == ',' && inThrees(digits[:last]), commas == 0 && inThrees(digits):
		return groupedPoint
	case commas > 0:
		return groupedComma
	}
	return 0 // a date or a version
}

func isExponent(text []byte) bool {
	digits := bytes.TrimLeft(text[1:], "+-")
	return (text[0] == 'e' || text[0] == 'E') && len(digits) > 0 && len(bytes.Trim(digits, "0123456789")) == 0
}

// inThrees reports whether points divide the digits into thousands.
func inThrees(digits []byte) bool {
	for i, c := range digits {
		if (c == '.') != ((len(digits)-i)%4 == 0) {
			return false
		}
	}
	return true
}

// Text appends the text of a row's cell. In a file with semicolons, a cell that
// is all one number with a decimal comma is given a decimal point. The rest of
// the column settles what a comma means; where it does not, that is an error.
func (t *Table) Text(dst []byte, line int, row []Cell, column int) ([]byte, error) {
	cell := row[column]
	if t.separator != ';' {
		return cell.Append(dst), nil
	}
	number := withoutSpaces(cell.raw)
	own := styleOf(number)
	if own&(decimalComma|groupedPoint|unsureComma|unsurePoint) == 0 {
		return cell.Append(dst), nil
	}
	styles, err := t.styles()
	if err != nil {
		return dst, err
	}
	seen := styles[column]
	commas, points, lists := seen&(decimalComma|groupedPoint) != 0, seen&decimalPoint != 0, seen&groupedComma != 0
	switch {
	case lists, !commas && (points || own == unsurePoint):
		return cell.Append(dst), nil
	case !commas || points || own == unsurePoint && seen&groupedPoint == 0:
		return dst, t.file.Errorf(line, "%q in the column %q is ambiguous: in a file with semicolons, a comma or a point may mark decimals or thousands; "+
			"write the column's numbers with a decimal point and no thousands mark, or save the file with commas between cells", cell.raw, t.Columns[column])
	}
	for _, c := range number {
		if c == ',' {
			dst = append(dst, '.')
		} else if c != '.' {
			dst = append(dst, c)
		}
	}
	return dst, nil
}

// survey reads the file once more, for the styles of number in each column.
func (t *Table) survey(separators string, wanted []string) ([]style, error) {
	styles := make([]style, len(t.Columns))
	return styles, t.reread(separators, wanted, func(window *input.Window) error {
		return t.Blocks(window, func(line int, block []byte) error {
			return t.Rows(line, block, func(_ int, row []Cell) error {
				for column, cell := range row {
					styles[column] |= styleOf(withoutSpaces(cell.raw))
				}
				return nil
			})
		})
	})
}
