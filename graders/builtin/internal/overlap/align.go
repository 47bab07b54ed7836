package overlap

import (
	"math/bits"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/builtin/internal/vocabulary"
)

// Both measures here fill a table with a row for each symbol of the shorter text
// and a column for each of the longer. One machine word holds 64 rows of a
// column: a strip. The longer text is taken a tile of columns at a time.
const (
	stripHeight = 64
	tileWidth   = 4096
)

// A table is what filling a tile needs. Symbols are small numbers.
type table struct {
	rows    []int32
	matches []uint64 // for each symbol, the rows of the current strip that hold it
	columns []int32
	carries []uint8 // for each column, what the strip above passes down
}

func newTable(rows []int32, symbols, longest int) table {
	width := min(longest, tileWidth)
	return table{rows, make([]uint64, symbols), make([]int32, 0, width), make([]uint8, width)}
}

func (t *table) strips() int { return (len(t.rows) + stripHeight - 1) / stripHeight }

// toggle sets the matches of a strip, or clears them again.
func (t *table) toggle(strip int) {
	rows := t.rows[strip*stripHeight:]
	for i, symbol := range rows[:min(len(rows), stripHeight)] {
		t.matches[symbol] ^= 1 << (i & 63)
	}
}

// ones counts the bits that are set in a column's rows.
func (t *table) ones(column []uint64) (count int) {
	for strip, word := range column {
		count += bits.OnesCount64(word << max(0, (strip+1)*stripHeight-len(t.rows)))
	}
	return count
}

func allOnes(words int) []uint64 {
	column := make([]uint64, words)
	for i := range column {
		column[i] = ^uint64(0)
	}
	return column
}

// Subsequence counts the words of the longest common subsequence, in texts whose
// words are parted by single spaces. The algorithm is Crochemore's and others'.
func Subsequence(output, expected string) (c Count) {
	if len(expected) > len(output) {
		return Subsequence(expected, output).swapped()
	}
	var v vocabulary.Vocabulary
	v.Reset(len(expected) / 4)
	rows := make([]int32, 0, min(len(expected)/4, 1<<10))
	for word, rest := cutGram(expected, 1); word != ""; word, rest = cutGram(rest, 1) {
		rows = append(rows, v.Add(word))
	}
	t := newTable(rows, v.Len()+1, len(output)/2+1)
	level := allOnes(t.strips()) // the rows at which the subsequence does not grow
	for output != "" {
		for t.columns = t.columns[:0]; output != "" && len(t.columns) < cap(t.columns); c.Output++ {
			var word string
			word, output = cutGram(output, 1)
			if id := v.Find(word); id != 0 {
				t.columns = append(t.columns, id)
			}
		}
		clear(t.carries)
		for strip := range level {
			t.toggle(strip)
			level[strip] = t.advanceSubsequence(level[strip])
			t.toggle(strip)
		}
	}
	c.Expected, c.Shared = len(rows), len(rows)-t.ones(level)
	return c
}

func (t *table) advanceSubsequence(level uint64) uint64 {
	matches, carries := t.matches, t.carries[:len(t.columns)]
	for i, symbol := range t.columns {
		matched := level & matches[symbol]
		sum, carry := bits.Add64(level, matched, uint64(carries[i]))
		level, carries[i] = sum|level&^matched, uint8(carry)
	}
	return level
}

// Distance returns the Levenshtein distance in code points, by Myers's algorithm.
func Distance(a, b string) int {
	long, short := trimCommon(a, b)
	if len(long) < len(short) {
		long, short = short, long
	}
	// A character's symbol is its code if it is ASCII, and follows those if not.
	var v vocabulary.Vocabulary
	v.Reset(0)
	rows := make([]int32, 0, len(short))
	for i, r := range short {
		if r >= utf8.RuneSelf {
			r = utf8.RuneSelf + v.Add(short[i:i+utf8.RuneLen(r)])
		}
		rows = append(rows, r)
	}
	t := newTable(rows, utf8.RuneSelf+v.Len()+1, len(long))
	rises, falls := allOnes(t.strips()), make([]uint64, t.strips()) // down the current column
	width := 0
	for ; long != ""; width += len(t.columns) {
		t.columns, long = appendSymbols(t.columns[:0], long, &v)
		for i := range t.carries {
			t.carries[i] = rise
		}
		for strip := range rises {
			t.toggle(strip)
			rises[strip], falls[strip] = t.advanceDistance(rises[strip], falls[strip])
			t.toggle(strip)
		}
	}
	return width + t.ones(rises) - t.ones(falls)
}

// appendSymbols fills dst from the start of text, and returns the rest of that.
func appendSymbols(dst []int32, text string, v *vocabulary.Vocabulary) ([]int32, string) {
	for i, r := range text {
		if len(dst) == cap(dst) {
			return dst, text[i:]
		}
		if r >= utf8.RuneSelf {
			r = utf8.RuneSelf + v.Find(text[i:i+utf8.RuneLen(r)])
		}
		dst = append(dst, r)
	}
	return dst, ""
}

// The bits of a carry: how the distance changes along the row above a strip.
const (
	rise = 1
	fall = 2
)

func (t *table) advanceDistance(rises, falls uint64) (_, _ uint64) {
	matches, carries := t.matches, t.carries[:len(t.columns)]
	for i, symbol := range t.columns {
		carry := uint64(carries[i])
		equal := matches[symbol]
		vertical := equal | falls
		equal |= carry / fall
		horizontal := ((equal&rises + rises) ^ rises) | equal
		risesAcross, fallsAcross := falls|^(horizontal|rises), rises&horizontal
		carries[i] = uint8(risesAcross>>63 | fallsAcross>>63*fall)
		risesAcross, fallsAcross = risesAcross<<1|carry&rise, fallsAcross<<1|carry/fall
		rises, falls = fallsAcross|^(vertical|risesAcross), risesAcross&vertical
	}
	return rises, falls
}

// trimCommon drops the characters that both texts start or end with.
func trimCommon(a, b string) (string, string) {
	shorter, n := min(len(a), len(b)), 0
	for n < shorter && a[n] == b[n] {
		n++
	}
	for n < shorter && !utf8.RuneStart(a[n]) {
		n--
	}
	a, b, shorter, n = a[n:], b[n:], shorter-n, 0
	for n < shorter && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	for n > 0 && !utf8.RuneStart(a[len(a)-n]) {
		n--
	}
	return a[:len(a)-n], b[:len(b)-n]
}
