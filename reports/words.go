package reports

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/statsgate"
)

// few is how many names a reason lists.
const few = 5

// firstFew lists the first of total names, and counts the rest.
func firstFew(names []string, total int) string {
	list := strings.Join(names[:min(len(names), few)], ", ")
	if total > few {
		return fmt.Sprintf("%s and %s more", list, prose.Count(total-few))
	}
	return list
}

func missingResults(n int) string {
	if n == 1 {
		return "1 result is missing"
	}
	return prose.Count(n) + " results are missing"
}

// roundUp keeps two significant digits of a count that is only an estimate.
func roundUp(n int) int {
	step := 1
	for n/step >= 100 {
		step *= 10
	}
	return (n + step - 1) / step * step
}

// plain writes x to nine decimals at most, with no exponent.
func plain(x float64) string { return strconv.FormatFloat(statsgate.Round(x), 'f', -1, 64) }

// figure writes x briefly, but on its true side of a threshold.
func figure(x, threshold float64) string { return plain(shorten(x, threshold)) }

// shorten keeps four significant digits of x, or as many more as tell it from threshold.
func shorten(x, threshold float64) float64 {
	x, threshold = statsgate.Round(x), statsgate.Round(threshold)
	for digits := 4; ; digits++ {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
		if cmp.Compare(short, threshold) == cmp.Compare(x, threshold) {
			return short
		}
	}
}

// excerpt returns the start of a user's text on one line, without control characters.
func excerpt(text []byte, limit int) string {
	var line []rune
	for len(text) > 0 && len(line) < limit {
		r, size := utf8.DecodeRune(text)
		if unicode.IsControl(r) {
			r = ' '
		}
		line, text = append(line, r), text[size:]
	}
	if len(text) > 0 {
		line = append(line, '…')
	}
	return string(line)
}
