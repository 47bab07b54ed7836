package runner

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/internal/work"
)

// Grade grades every record with every grader.
func (d *Dataset) Grade(ctx context.Context) (*reports.Results, error) {
	g := d.newGrading()
	return g.results, g.run(ctx)
}

// A grading fills in the rows that its results still lack.
type grading struct {
	*Dataset
	results *reports.Results
	shard   Shard
	save    func(arm int, frame *work.Frame) error // nil if the work is not kept

	mutex       sync.Mutex // guards the columns, save and done
	done, total int
}

func (d *Dataset) newGrading() *grading {
	results := d.Results()
	for i, arm := range d.arms {
		for range d.graders {
			results.Arms[i].Columns = append(results.Arms[i].Columns, reports.NewColumn(len(arm.recordOf)))
		}
	}
	return &grading{Dataset: d, results: results}
}

// run takes one grader at a time, so that a worker holds one sandbox.
func (g *grading) run(ctx context.Context) error {
	todo := make([][][]int32, len(g.graders))
	for i := range todo {
		todo[i] = g.pending(i)
	}
	for i, records := range todo {
		if err := g.runGrader(ctx, i, records); err != nil {
			return err
		}
	}
	return nil
}

// pending lists, for each arm, the records that a grader has yet to grade in this
// shard. It settles the slots that have no record.
func (g *grading) pending(grader int) (byArm [][]int32) {
	noRecord := reports.Row{Status: reports.Absent, Note: []byte("the arm has no record of this case")}
	for i, arm := range g.arms {
		column := g.results.Arms[i].Columns[grader]
		for slot, record := range arm.recordOf {
			if record == 0 {
				column.Set(slot, &noRecord)
			}
		}
		records := make([]int32, 0, len(arm.refs)/max(g.shard.Count, 1))
		for record, slot := range arm.slotOf {
			// The wall clock is no measure of a record, so a timeout gets another try.
			status := column.Status(int(slot))
			if (status == reports.Pending || status == reports.Timeout) && g.shard.has(int(slot)/arm.repeats) {
				records = append(records, int32(record))
			}
		}
		byArm, g.total = append(byArm, records), g.total+len(records)
	}
	return byArm
}

func (g *grading) runGrader(ctx context.Context, grader int, byArm [][]int32) (err error) {
	if !slices.ContainsFunc(byArm, func(records []int32) bool { return len(records) > 0 }) {
		return nil
	}
	pool := g.newPool(g.graders[grader])
	defer pool.close()
	if err := g.probe(ctx, pool); err != nil {
		return err
	}
	for arm, records := range byArm {
		err := pool.inBatches(ctx, len(records), func(ctx context.Context, w *worker, first, end int) error {
			return g.gradeBatch(ctx, w, grader, arm, records[first:end])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// gradeBatch grades some of an arm's records, and then saves them together.
func (g *grading) gradeBatch(ctx context.Context, w *worker, grader, armIndex int, records []int32) error {
	arm := g.arms[armIndex]
	until := arm.refAt(int(records[len(records)-1]) + 1)
	w.cases = w.cases[:0]
	for _, record := range records {
		w.cases = append(w.cases, arm.slotOf[record]/int32(arm.repeats))
	}
	g.cases.prefetch(w.cases)
	w.frame.Reset(grader)
	for _, record := range records {
		row, err := w.grade(ctx, arm, int(record), until)
		if err != nil {
			return err
		}
		slot := int(arm.slotOf[record])
		if row.Status == reports.OK && !inRange(w.grader.scale.Range, row.Score) {
			return g.outOfRange(w.grader, arm, slot, row.Score)
		}
		w.frame.Add(slot, row)
	}

	g.mutex.Lock()
	defer g.mutex.Unlock()
	column := g.results.Arms[armIndex].Columns[grader]
	for slot, row := range w.frame.Rows() {
		column.Set(slot, row)
	}
	g.done += len(records)
	g.options.Progress(g.done, g.total)
	if g.save == nil {
		return nil
	}
	return g.save(armIndex, &w.frame)
}

func inRange(scale reports.Range, score float64) bool {
	switch scale.Kind {
	case reports.Bounded:
		return scale.Min <= score && score <= scale.Max
	case reports.Undeclared:
		return score == 0 || score == 1
	}
	return true
}

func (d *Dataset) outOfRange(g *grader, arm *armTable, slot int, score float64) error {
	problem := "so it needs a range; add"
	if scale := g.scale.Range; scale.Kind == reports.Bounded {
		problem = fmt.Sprintf("outside its range of %v to %v; fix the grader, or write", scale.Min, scale.Max)
	}
	return d.Campaign.Errorf(append(g.at, "range"), "grader %q scores case %s of arm %q as %v, %s range = [LOWEST, HIGHEST], or range = \"none\" if scores have no bounds (for compare: --range)",
		g.scale.Name, quote(d.cases.ID(slot/arm.repeats)), arm.name, score, problem)
}

var statuses = [...]reports.Status{
	graders.OK: reports.OK, graders.Error: reports.Error, graders.Fuel: reports.Fuel,
	graders.Memory: reports.Memory, graders.Timeout: reports.Timeout, graders.Absent: reports.Absent,
}

// setRow turns a grader's result into a row, which shares its memory.
func (g *grader) setRow(row *reports.Row, result *graders.Result) {
	*row = reports.Row{Status: statuses[result.Status], Note: result.Note, Parts: row.Parts[:0]}
	switch row.Status {
	case reports.OK:
		row.Score, row.NoMatch, row.Counts = result.Score, result.NoMatch, result.Counts
		for _, part := range result.Parts {
			row.Parts = append(row.Parts, reports.Part(part))
		}
	case reports.Error, reports.Fuel, reports.Memory:
		if scale := g.scale; scale.WorstOnFailure {
			lowest, highest := scale.Range.Min, scale.Range.Max
			if scale.Range.Kind == reports.Undeclared {
				lowest, highest = 0, 1
			}
			if row.Worst, row.Score = true, lowest; scale.Lower {
				row.Score = highest
			}
		}
	}
}
