package reports

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// maxLine is the longest line that a RowReader accepts.
const maxLine = 128 << 20

// A RowReader reads back what WriteRows wrote. It accepts that layout only,
// with its order of keys and no spaces, which makes it several times as fast
// as a general JSON decoder.
type RowReader struct {
	lines  *bufio.Scanner
	number int
	line   Line
	names  map[string]string // arms, graders and parts, so that a line allocates nothing

	rest    []byte // of the line being parsed
	bad     bool
	scratch []byte
}

// NewRowReader returns a reader of results.jsonl.
func NewRowReader(r io.Reader) *RowReader {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), maxLine)
	return &RowReader{lines: lines, names: map[string]string{}}
}

// LineNumber returns the number, from 1, of the line that Next last read.
func (r *RowReader) LineNumber() int { return r.number }

// Next returns the next line, which is valid until the next call, or io.EOF.
// Other errors start with the line's number.
func (r *RowReader) Next() (*Line, error) {
	if !r.lines.Scan() {
		if err := r.lines.Err(); err != nil {
			return nil, fmt.Errorf("line %d: %w", r.number+1, err)
		}
		return nil, io.EOF
	}
	r.number++
	if !r.parse(r.lines.Bytes()) {
		return nil, fmt.Errorf("line %d: %w", r.number, errBadRow)
	}
	return &r.line, nil
}

var errBadRow = errors.New("not a result row as gradebox writes them; the file was cut short or edited")

func (r *RowReader) parse(text []byte) bool {
	r.rest, r.bad = text, false
	l := &r.line
	l.Row = Row{Note: l.Note[:0], Parts: l.Parts[:0], Counts: l.Counts[:0]}

	l.ID = append(l.ID[:0], r.after(`{"id":`).text()...)
	l.Arm = r.after(`,"arm":`).name()
	l.Repeat = int(r.after(`,"repeat":`).integer())
	l.Grader = r.after(`,"grader":`).name()
	status, known := parseStatus(string(r.after(`,"status":`).text()))
	l.Status = status
	if r.after(`,"score":`).skip("null") {
		r.require(status != OK)
	} else {
		l.Score, l.Worst = r.score(), status != OK
	}
	l.NoMatch = r.skip(`,"no_match":true`)
	if r.skip(`,"note":`) {
		l.Note = append(l.Note, r.text()...)
	}
	if r.skip(`,"parts":{`) {
		for more := true; more; more = !r.bad && r.skip(",") {
			l.Parts = append(l.Parts, Part{r.name(), r.after(":").score()})
		}
		r.after("}")
	}
	if r.skip(`,"counts":[`) {
		for more := true; more; more = !r.bad && r.skip(",") {
			l.Counts = append(l.Counts, r.integer())
		}
		r.after("]")
	}
	return known && l.Repeat >= 0 && !r.bad && string(r.rest) == "}"
}

// skip passes over literal if it comes next.
func (r *RowReader) skip(literal string) bool {
	found := len(r.rest) >= len(literal) && string(r.rest[:len(literal)]) == literal
	if found {
		r.rest = r.rest[len(literal):]
	}
	return found
}

// after passes over a literal that must come next.
func (r *RowReader) after(literal string) *RowReader {
	r.require(r.skip(literal))
	return r
}

func (r *RowReader) require(ok bool) { r.bad = r.bad || !ok }

func (r *RowReader) take(n int) (token []byte) {
	n = min(n, len(r.rest))
	token, r.rest = r.rest[:n], r.rest[n:]
	return token
}

// text reads a string, which is valid until the next is read.
func (r *RowReader) text() []byte {
	end := 1
	for ; end < len(r.rest) && r.rest[end] != '"'; end++ {
		if r.rest[end] == '\\' {
			end++
		}
	}
	var err error
	r.scratch, err = jsontext.AppendUnquote(r.scratch[:0], r.take(end+1))
	r.require(err == nil)
	return r.scratch
}

func (r *RowReader) name() string {
	text := r.text()
	name, ok := r.names[string(text)]
	if !ok {
		if name = string(text); len(r.names) < 1<<12 {
			r.names[name] = name
		}
	}
	return name
}

func (r *RowReader) numeral() []byte {
	end := 0
	for end < len(r.rest) && bytes.IndexByte([]byte("0123456789.-+e"), r.rest[end]) >= 0 {
		end++
	}
	return r.take(end)
}

func (r *RowReader) integer() int64 {
	n, err := strconv.ParseInt(string(r.numeral()), 10, 64)
	r.require(err == nil)
	return n
}

func (r *RowReader) score() float64 {
	x, err := strconv.ParseFloat(string(r.numeral()), 64)
	r.require(err == nil)
	return x
}
