package reports

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func drawRow(t *rapid.T) Row {
	score := rapid.OneOf(rapid.Just(0.0), rapid.Just(1.0), rapid.Float64Range(1e-300, 1e300), rapid.Float64Range(-2, -1e-9))
	row := Row{
		Status:  Status(rapid.IntRange(int(OK), int(Absent)).Draw(t, "status")),
		NoMatch: rapid.Bool().Draw(t, "no match"),
		Note:    []byte(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "same", `"\`})).Draw(t, "note")),
		Counts:  rapid.SliceOfN(rapid.Int64(), 0, 3).Draw(t, "counts"),
	}
	if row.Worst = row.Status != OK && rapid.Bool().Draw(t, "worst"); row.Scored() {
		row.Score = score.Draw(t, "score")
	}
	for _, name := range []string{`"a"`, "b"} {
		if rapid.Bool().Draw(t, "has part") {
			row.Parts = append(row.Parts, Part{name, score.Draw(t, "part")})
		}
	}
	return row
}

// Rows set in any order, some twice, come back from the column and from results.jsonl.
func TestRowsRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const slots = 6
		r, want := scored(slots/2, runs(slots, gap)), map[int]Row{}
		r.Arms[0].Name = rapid.String().Draw(t, "arm")
		for _, slot := range rapid.SliceOfN(rapid.IntRange(0, slots-1), 1, 12).Draw(t, "slots") {
			row := drawRow(t)
			r.Arms[0].Columns[0].Set(slot, &row)
			want[slot] = row
		}
		var file bytes.Buffer
		if err := r.WriteRows(&file); err != nil {
			t.Fatal(err)
		}
		reader, slot := NewRowReader(bytes.NewReader(file.Bytes())), 0
		for text := range bytes.Lines(file.Bytes()) {
			line, err := reader.Next()
			if err != nil || !json.Valid(text) || !bytes.Equal(line.Append(nil), text) {
				t.Fatalf("%s: %v", text, err)
			}
			if row, set := want[slot]; set && fmt.Sprint(line.Row) != fmt.Sprint(row) {
				t.Fatalf("got %v, want %v", line.Row, row)
			}
			if !bytes.Equal(line.ID, r.Cases.ID(slot/2)) || line.Repeat != slot%2 || line.Arm != r.Arms[0].Name {
				t.Fatalf("slot %d holds %s", slot, text)
			}
			slot++
		}
		if _, err := reader.Next(); !errors.Is(err, io.EOF) || slot != slots {
			t.Fatalf("%v after %d lines", err, slot)
		}
	})
}

const sampleRow = `{"id":"17","arm":"next","repeat":0,"grader":"g","status":"ok","score":0.5,"note":"a\"b","parts":{"p":1},"counts":[1,2]}`

func TestDamagedRowsAreRefused(t *testing.T) {
	damaged := []string{sampleRow + "}"}
	for _, change := range [][2]string{{"0.5", "null"}, {"0.5", "1e999"}, {`"ok"`, `"pending"`}, {":0,", ":-1,"}, {"1,2", "1,"}} {
		damaged = append(damaged, strings.Replace(sampleRow, change[0], change[1], 1))
	}
	for end := range len(sampleRow) {
		damaged = append(damaged, sampleRow[:end])
	}
	for _, text := range damaged {
		reader := NewRowReader(strings.NewReader(sampleRow + "\r\n" + text + "\n"))
		_, first := reader.Next()
		if _, err := reader.Next(); first != nil || err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%s: %v, then %v", text, first, err)
		}
	}
}

func FuzzRowReader(f *testing.F) {
	f.Add(sampleRow)
	f.Fuzz(func(t *testing.T, text string) {
		line, err := NewRowReader(strings.NewReader(text)).Next()
		if err != nil {
			return
		}
		written := line.Append(nil)
		again, err := NewRowReader(bytes.NewReader(written)).Next()
		if err != nil || !json.Valid(written) || !bytes.Equal(again.Append(nil), written) {
			t.Fatalf("%s: %v", written, err)
		}
	})
}

func TestTheReportHoldsTheHashOfItsRows(t *testing.T) {
	r := scored(5000, runs(5000, 1))
	var rows bytes.Buffer
	report, err := SummarizeTo(r, &rows)
	if want := fmt.Sprintf("%x", sha256.Sum256(rows.Bytes())); err != nil || report.ResultsSHA256 != want || bytes.Count(rows.Bytes(), []byte("\n")) != 5000 {
		t.Errorf("%v, error %v", report, err)
	}
	reader, broken := io.Pipe()
	reader.Close()
	if _, err := SummarizeTo(r, broken); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed write gave %v", err)
	}
}
