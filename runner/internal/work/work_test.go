package work

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gradebox/gradebox/reports"
)

var samples = []reports.Row{
	{Status: reports.OK},
	{Status: reports.OK, Score: 1, NoMatch: true},
	{Status: reports.Fuel, Score: -2.5, Worst: true, Note: []byte("out of fuel")},
	{Status: reports.OK, Score: 0.25, Parts: []reports.Part{{Name: "a", Score: 1}, {Name: "b", Score: 0.5}}, Counts: []int64{0, 1 << 40}},
	{Status: reports.OK, Parts: []reports.Part{{Name: "b"}}},
}

func describe(grader, slot int, row *reports.Row) string { return fmt.Sprint(grader, slot, *row) }

// However a file is cut or damaged, what is read is a start of what was written.
func TestDamageOnlyShortensAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows")
	if err := Write(path, Header{Arm: "a"}, nil); err != nil {
		t.Fatal(err)
	}
	var want []string
	var frame Frame
	for i := range samples {
		frame.Reset(i)
		for slot := range samples[:i+1] {
			frame.Add(1000*slot, &samples[slot])
			want = append(want, describe(i, 1000*slot, &samples[slot]))
		}
		if err := Append(path, &frame); err != nil {
			t.Fatal(err)
		}
	}
	read := func(content []byte) (got []string) {
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		if r, err := Open(path); err == nil {
			defer r.Close()
			for frame := range r.Frames() {
				for slot, row := range frame.Rows() {
					got = append(got, describe(frame.Grader(), slot, row))
				}
			}
		}
		return got
	}
	whole, _ := os.ReadFile(path)
	if got := read(whole); !slices.Equal(got, want) {
		t.Fatalf("got %q\nwant %q", got, want)
	}
	for at := range whole {
		flipped := slices.Clone(whole)
		flipped[at] ^= 1 << (at % 8)
		for _, content := range [][]byte{whole[:at], flipped} {
			if got := read(content); !slices.Equal(got, want[:len(got)]) {
				t.Fatalf("damage at %d gives %q", at, got)
			}
		}
	}
}

func FuzzRows(f *testing.F) {
	var frame Frame
	frame.Reset(1)
	for slot := range samples {
		frame.Add(slot, &samples[slot])
	}
	f.Add(frame.bytes[headerSize:])
	f.Fuzz(func(t *testing.T, content []byte) {
		var again Frame
		for slot, row := range (&Frame{bytes: append(make([]byte, headerSize), content...)}).Rows() {
			again.Reset(0)
			again.Add(slot, row)
			for slotAgain, rowAgain := range again.Rows() {
				if rowAgain.Score == row.Score {
					rowAgain.Score = row.Score // -0 comes back as 0
				}
				if describe(0, slotAgain, rowAgain) != describe(0, slot, row) {
					t.Errorf("%v came back as %v", row, rowAgain)
				}
			}
		}
	})
}
