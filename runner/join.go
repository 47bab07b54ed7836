package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/runner/internal/ids"
	"github.com/gradebox/gradebox/runner/internal/large"
	"github.com/gradebox/gradebox/runner/internal/source"
	"github.com/gradebox/gradebox/runner/internal/spool"
)

// A join holds what is needed only while the records are read.
type join struct {
	*Dataset
	reader     source.Reader
	inputs     *inputs
	ids        ids.Table
	origins    []origin  // by case: its last record in [[cases]], or else its first in an arm
	excluded   ids.Table // the ids in [[cases]] sources that have a where
	files      []string  // what origins refer to
	scans      []*scan
	caseReader *spool.Reader
	scratch    []canon.Value
	hashes     []uint32
	guesses    []int32
}

// An origin is the place that a record was read from.
type origin struct{ file, line int32 }

func originOf(record *spool.Record) origin { return origin{int32(record.File), int32(record.Line)} }

func (j *join) place(at origin) string {
	if at.line == 0 {
		return j.files[at.file]
	}
	return fmt.Sprintf("%s:%d", j.files[at.file], at.line)
}

func (j *join) errorAt(at origin, format string, args ...any) error {
	return fmt.Errorf("%s: %s", j.place(at), fmt.Sprintf(format, args...))
}

// join reads the cases, then each arm, and matches their records by id.
func (d *Dataset) join(ctx context.Context) (err error) {
	c := d.Campaign
	j := &join{Dataset: d, caseReader: d.cases.values.Reader(), scratch: make([]canon.Value, 0, 8)}
	j.reader.Jobs, j.reader.Stdin = d.options.Jobs, d.options.Stdin
	defer j.reader.Close()
	if j.inputs, err = d.findInputs(); err != nil {
		return err
	}
	j.alignTexts()
	j.planColumns()
	for i := range c.Cases {
		if err := j.readCases(ctx, j.casesRequest(i)); err != nil {
			return err
		}
	}
	j.placeFields()
	if err := j.checkArmsDiffer(); err != nil {
		return err
	}
	for i, arm := range c.Arms {
		if arm.Path == "" || d.arms[i].unread {
			continue
		}
		if err := j.readArm(ctx, j.armRequest(i), d.arms[i]); err != nil {
			return err
		}
	}
	if err := cmp.Or(j.reader.Unchanged(), j.checkFieldsFound(), j.checkArmsMeet(), j.checkCaseCount()); err != nil {
		return err
	}
	renumbered := j.sortCases()
	large.Reclaim(len(renumbered))
	faults := make([]error, len(d.arms))
	var placing errgroup.Group
	placing.SetLimit(min(d.options.Jobs, 2)) // each needs several lists of its own
	for i, arm := range d.arms {
		if !arm.unread {
			placing.Go(func() error { faults[i] = j.placeRecords(i, arm, renumbered); return nil })
		}
	}
	if _ = placing.Wait(); cmp.Or(faults...) != nil {
		return cmp.Or(faults...)
	}
	return j.labelCases()
}

// alignTexts shows the reader every source, as only the other files can tell
// whether a blank line at the end of plain text is an output.
func (j *join) alignTexts() {
	var specs []source.Spec
	for _, cases := range j.Campaign.Cases {
		specs = append(specs, j.newRequest(campaign.Key{"cases"}, cases).spec)
	}
	for i, arm := range j.Campaign.Arms {
		if len(j.inputs.arms[i]) > 0 {
			specs = append(specs, j.newRequest(campaign.Key{"arm"}, arm.Source).spec)
		}
	}
	j.reader.Align(specs)
}

func (j *join) checkCaseCount() error {
	c, count := j.Campaign, j.ids.Len()
	if c.Packed != nil {
		count += c.Packed.Withheld
	}
	if c.CaseCount != 0 && c.CaseCount != count {
		return c.Errorf(campaign.Key{"case_count"}, "case_count is %d, but there are %d cases; restore the lost records, or correct the count", c.CaseCount, count)
	}
	if count == 0 {
		return c.Errorf(nil, "there are no cases; add [[cases]] with their path")
	}
	return nil
}

func (j *join) readCases(ctx context.Context, r *request) error {
	firstFile := int32(len(j.files))
	err := j.scan(ctx, r, nil, func(id []byte, at origin, values []canon.Value, _ []byte) error {
		number, added := j.addCase(id, at)
		if before := j.origins[number]; !added && before.file >= firstFile {
			return j.errorAt(at, "duplicate id %s, first at %s; give each case its own id, or keep one record of each with `where`", quote(id), j.place(before))
		}
		j.origins[number] = at
		return j.setFields(r, number, at, values)
	})
	if err != nil || len(r.spec.Where) == 0 || j.scans[len(j.scans)-1].positional() {
		return err
	}
	// The arms may hold records of the cases that `where` left out, and those are no fault.
	all := r.spec
	all.Where, all.Fields = nil, all.Fields[:1]
	_, err = j.reader.Scan(ctx, all, func(batch *source.Batch) error {
		for _, id := range batch.Values {
			j.excluded.Add(id.Data)
		}
		return nil
	})
	return err
}

func (j *join) readArm(ctx context.Context, r *request, arm *armTable) error {
	// A replay gate fails an output that has no golden by name, so it counts as a case.
	open := len(j.Campaign.Cases) == 0 || j.replays()
	err := j.scan(ctx, r, arm, func(id []byte, at origin, values []canon.Value, sum []byte) error {
		number, known := j.ids.Find(id)
		if !known {
			if _, excluded := j.excluded.Find(id); excluded {
				return nil
			}
			if !open {
				return j.errorAt(at, "no case has the id %s; add it to [[cases]], leave it out with `where`, or check which field is the id", quote(id))
			}
			number, _ = j.addCase(id, at)
		}
		if r.repeat > 0 {
			arm.addRepeat(values[r.repeat])
		}
		record := spool.Record{File: int(at.file), Line: int(at.line), Values: j.scratch[:0]}
		for _, index := range r.outputs {
			record.Values = append(record.Values, values[index])
		}
		j.scratch = record.Values
		if err := arm.add(j.records, number, record, sum); err != nil {
			return err
		}
		return j.setFields(r, number, at, values)
	})
	arm.byPosition = r.repeat == 0
	return err
}

func (j *join) addCase(id []byte, at origin) (number int, added bool) {
	if number, added = j.ids.Add(id); added {
		j.origins = append(j.origins, at)
	}
	return number, added
}

func (j *join) setFields(r *request, number int, at origin, values []canon.Value) error {
	for i, column := range r.columns {
		if column != nil && !values[i].Empty() {
			if err := j.setField(column, number, values[i], at, r.spec.Cases); err != nil {
				return err
			}
		}
	}
	return nil
}

// maxRecords is how many records one source may hold.
const maxRecords = math.MaxInt32 / 2

// scan hands each record of a source to take, with its id or else its position. For cases, the arm is nil
// and there is no sum.
func (j *join) scan(ctx context.Context, r *request, arm *armTable, take func(id []byte, at origin, values []canon.Value, sum []byte) error) error {
	s, casesBefore := &scan{request: r}, j.ids.Len()
	afterPositional := slices.ContainsFunc(j.scans, (*scan).positional)
	spec, sumSize := r.spec, 0
	if arm != nil {
		spec.Sum = func(batch *source.Batch) {
			batch.Sums = j.sumRecords(batch.Sums, batch.Values, len(r.columns), r.outputs)
		}
		sumSize = sha256.Size
	}
	var position []byte
	var fault error
	summary, err := j.reader.Scan(ctx, spec, func(batch *source.Batch) error {
		if s.records == 0 || j.files[len(j.files)-1] != batch.File {
			j.files = append(j.files, batch.File)
		}
		j.reserve(arm, batch, s.records, casesBefore)
		j.prefetch(batch, len(r.columns))
		for i, line := range batch.Lines {
			at := origin{int32(len(j.files) - 1), int32(line)}
			values := batch.Values[i*len(r.columns):][:len(r.columns)]
			id := values[0].Data
			if s.records++; s.records > maxRecords || j.ids.Len() > maxRecords {
				return j.errorAt(at, "more than %d records; split the campaign", maxRecords)
			}
			if len(id) == 0 {
				if s.withoutID == nil {
					s.withoutID = new(at)
				}
				position = strconv.AppendInt(position[:0], int64(s.records), 10)
				id = position
			} else {
				s.hasIDs = true
			}
			if s.hasIDs && s.withoutID != nil {
				return j.errorAt(*s.withoutID, "this record has no id, though others do; give it one, or remove it")
			}
			if fault == nil {
				fault = take(id, at, values, batch.Sums[i*sumSize:][:sumSize])
			}
			// Records that were matched by position may only disagree because that was wrong, which is said first.
			if fault != nil && !s.positional() && !afterPositional {
				return fault
			}
		}
		return nil
	})
	if err != nil {
		return j.locate(r, err)
	}
	s.Summary = summary
	j.scans = append(j.scans, s)
	return cmp.Or(j.checkScan(s), fault)
}
