package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/gradebox/gradebox/reports"
)

// A place is where a row belongs.
type place struct{ c, arm, repeat, grader int }

// places yields those of one case, in the order of results.jsonl.
func places(r *reports.Results, c int) iter.Seq[place] {
	return func(yield func(place) bool) {
		for arm := range r.Arms {
			for repeat := range r.Arms[arm].Repeats {
				for grader := range r.Graders {
					if !yield(place{c, arm, repeat, grader}) {
						return
					}
				}
			}
		}
	}
}

// allPlaces yields those of every case.
func allPlaces(r *reports.Results) iter.Seq[place] {
	return func(yield func(place) bool) {
		for c := range r.Cases.Count {
			for p := range places(r, c) {
				if !yield(p) {
					return
				}
			}
		}
	}
}

func (p place) in(r *reports.Results) (column *reports.Column, slot int) {
	arm := &r.Arms[p.arm]
	return arm.Columns[p.grader], p.c*arm.Repeats + p.repeat
}

func (p place) get(r *reports.Results, row *reports.Row) {
	column, slot := p.in(r)
	column.Get(slot, row)
}

func (p place) set(r *reports.Results, row *reports.Row) {
	column, slot := p.in(r)
	column.Set(slot, row)
}

// describe names a row, but not a val case: messages end up in CI logs.
func (p place) describe(r *reports.Results, hideVal bool) string {
	name := fmt.Sprintf("case %q", clip(string(r.Cases.ID(p.c))))
	if hideVal && r.Cases.IsVal(p.c) {
		name = "a val case"
	}
	if r.Arms[p.arm].Repeats > 1 {
		name += fmt.Sprint(", repeat ", p.repeat)
	}
	return fmt.Sprintf("%s, arm %q, grader %q", name, r.Arms[p.arm].Name, r.Graders[p.grader].Name)
}

// withCases returns results like r for other cases, with every row pending.
func withCases(r *reports.Results, cases reports.Cases) *reports.Results {
	blank := *r
	blank.Cases, blank.Arms = cases, slices.Clone(r.Arms)
	for i := range blank.Arms {
		arm := &blank.Arms[i]
		arm.Columns = make([]*reports.Column, len(r.Graders))
		for g := range arm.Columns {
			arm.Columns[g] = reports.NewColumn(cases.Count * arm.Repeats)
		}
	}
	return &blank
}

// copyCase copies the rows of a case, using row as scratch space.
func copyCase(to *reports.Results, c int, from *reports.Results, source int, row *reports.Row) {
	for p := range places(from, source) {
		p.get(from, row)
		p.c = c
		p.set(to, row)
	}
}

// firstTimeout finds a row that ran out of wall-clock time.
func firstTimeout(r *reports.Results) (place, bool) {
	for p := range allPlaces(r) {
		if column, slot := p.in(r); column.Status(slot) == reports.Timeout {
			return p, true
		}
	}
	return place{}, false
}

// sameResult compares all of two rows that a report depends on, which is all but the note.
func sameResult(a, b *reports.Row) bool {
	return a.Status == b.Status && a.Score == b.Score && a.Worst == b.Worst && a.NoMatch == b.NoMatch &&
		slices.Equal(a.Parts, b.Parts) && slices.Equal(a.Counts, b.Counts)
}

// contrast words two rows that are not the same result.
func contrast(a, b *reports.Row) (string, string) {
	word := func(row *reports.Row) string {
		switch {
		case !row.Scored():
			return fmt.Sprint("status ", row.Status)
		case row.Status != reports.OK:
			return fmt.Sprintf("status %v with score %v", row.Status, row.Score)
		}
		return fmt.Sprint("score ", row.Score)
	}
	if word(a) == word(b) {
		return word(a), "other parts, counts or no_match"
	}
	return word(a), word(b)
}

// readRows hands each row of a member to take, and refuses the member unless it
// has exactly the rows of r, in their order. Line numbers start after skipped.
func readRows(member string, from io.Reader, skipped int, r *reports.Results, take func(place, *reports.Row) error) error {
	lines := reports.NewRowReader(from)
	for p := range allPlaces(r) {
		line, err := lines.Next()
		switch {
		case errors.Is(err, io.EOF):
			return refuse("%s ends without the row of %s", member, p.describe(r, false))
		case err != nil:
			return blame(fmt.Errorf("%s: where the row of %s belongs: %w", member, p.describe(r, false), err))
		case !bytes.Equal(line.ID, r.Cases.ID(p.c)) || line.Arm != r.Arms[p.arm].Name || line.Repeat != p.repeat || line.Grader != r.Graders[p.grader].Name:
			err = fmt.Errorf("the row of %s is missing, or out of place", p.describe(r, false))
		default:
			err = take(p, &line.Row)
		}
		if err != nil {
			return refuse("%s:%d: %w", member, skipped+lines.LineNumber(), err)
		}
	}
	if _, err := lines.Next(); !errors.Is(err, io.EOF) {
		return refuse("%s:%d: a row follows the last case", member, skipped+lines.LineNumber())
	}
	return nil
}
