package reports

import (
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// flushAt is about how much WriteRows writes at a time.
const flushAt = 512 << 10

// WriteRows writes results.jsonl: a line for each case, arm, repeat and grader, in that order.
func (r *Results) WriteRows(w io.Writer) error {
	arms, graders := make([][]byte, len(r.Arms)), make([][]byte, len(r.Graders))
	for i, arm := range r.Arms {
		arms[i] = appendString(nil, arm.Name)
	}
	for i, g := range r.Graders {
		graders[i] = appendString(nil, g.Name)
	}
	var id []byte
	buf := make([]byte, 0, min(flushAt+flushAt/8, 256*r.Cases.Count))
	var row Row
	for index := range r.Cases.Count {
		id = appendString(id[:0], r.Cases.ID(index))
		for a := range r.Arms {
			arm := &r.Arms[a]
			for repeat := range arm.Repeats {
				for g, column := range arm.Columns {
					column.Get(index*arm.Repeats+repeat, &row)
					if buf = appendLine(buf, id, arms[a], repeat, graders[g], &row); len(buf) < flushAt {
						continue
					}
					if _, err := w.Write(buf); err != nil {
						return err
					}
					buf = buf[:0]
				}
			}
		}
	}
	_, err := w.Write(buf)
	return err
}

// A Line is one line of results.jsonl.
type Line struct {
	ID     []byte
	Arm    string
	Repeat int
	Grader string
	Row
}

// Append appends the line as WriteRows would write it, with its newline.
func (l *Line) Append(dst []byte) []byte {
	var id, arm, grader [64]byte
	return appendLine(dst, appendString(id[:0], l.ID), appendString(arm[:0], l.Arm), l.Repeat, appendString(grader[:0], l.Grader), &l.Row)
}

// appendLine takes id, arm and grader already quoted.
func appendLine(dst, id, arm []byte, repeat int, grader []byte, row *Row) []byte {
	dst = append(append(dst, `{"id":`...), id...)
	dst = append(append(dst, `,"arm":`...), arm...)
	dst = strconv.AppendInt(append(dst, `,"repeat":`...), int64(repeat), 10)
	dst = append(append(dst, `,"grader":`...), grader...)
	dst = append(append(dst, `,"status":"`...), row.Status.String()...)
	dst = append(dst, `","score":`...)
	if row.Scored() {
		dst = appendScore(dst, row.Score)
	} else {
		dst = append(dst, "null"...)
	}
	if row.NoMatch {
		dst = append(dst, `,"no_match":true`...)
	}
	if len(row.Note) > 0 {
		dst = appendString(append(dst, `,"note":`...), row.Note)
	}
	if len(row.Parts) > 0 {
		dst = append(dst, `,"parts":{`...)
		for _, part := range row.Parts {
			dst = append(appendString(dst, part.Name), ':')
			dst = append(appendScore(dst, part.Score), ',')
		}
		dst[len(dst)-1] = '}'
	}
	if len(row.Counts) > 0 {
		dst = append(dst, `,"counts":[`...)
		for _, n := range row.Counts {
			dst = append(strconv.AppendInt(dst, n, 10), ',')
		}
		dst[len(dst)-1] = ']'
	}
	return append(dst, "}\n"...)
}

// appendScore keeps every digit, so that rows read back give the same report.
func appendScore(dst []byte, score float64) []byte {
	switch score {
	case 0:
		return append(dst, '0')
	case 1:
		return append(dst, '1')
	}
	return jsontext.AppendFloat(dst, score, 64)
}

func appendString[Text string | []byte](dst []byte, text Text) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // bytes that are not UTF-8 become U+FFFD
	return dst
}
