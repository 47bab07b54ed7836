package runner

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/runner/internal/spool"
)

// A program makes an arm's outputs in the sandbox, from each case's input alone.
type program = grader

func (d *Dataset) loadPrograms(ctx context.Context) (err error) {
	c := d.Campaign
	for i, arm := range c.Arms {
		if arm.Program == "" || d.arms[i].unread {
			continue
		}
		p := &program{at: campaign.Key{"arm", i, "program"}}
		if p.limits, err = d.limits(campaign.Key{"limits"}, campaign.Limits{}); err != nil {
			return err
		}
		spec := graders.Spec{Use: arm.Program, Dir: c.Dir, Include: arm.Include, Limits: p.limits, Confined: c.Packed != nil}
		if filepath.Ext(arm.Program) == ".grader" { // packed by someone, wherever it is now
			spec.Dir, spec.Use = filepath.Split(c.Path(arm.Program))
			spec.Confined = true
		}
		if p.Grader, err = graders.LoadProgram(ctx, spec); err != nil {
			return c.Errorf(p.at, "%w", err)
		}
		d.arms[i].program, d.needsInput = p, true
	}
	return nil
}

// runPrograms gives each program arm a record of every case.
func (d *Dataset) runPrograms(ctx context.Context) error {
	for _, arm := range d.arms {
		if arm.program == nil {
			continue
		}
		if other := slices.IndexFunc(d.armFields, func(name string) bool { return name != "output" }); other >= 0 {
			return d.Campaign.Errorf(arm.program.at, "a program gives only an output, and a grader reads the field %q; remove that grader, or record this arm", d.armFields[other])
		}
		if err := d.runProgram(ctx, arm); err != nil {
			return err
		}
	}
	return nil
}

func (d *Dataset) runProgram(ctx context.Context, arm *armTable) error {
	pool, inputs := d.newPool(arm.program), d.cases.find("input")
	defer pool.close()
	places := make([]int, len(d.armFields)) // of the output, or of nothing
	var mutex sync.Mutex                    // guards the arm and the spool
	return pool.inBatches(ctx, d.cases.Count, func(ctx context.Context, w *worker, first, end int) error {
		for c := first; c < end; c++ {
			input, err := inputs.value(w.fetcher.cases[0], c)
			if err != nil {
				return err
			}
			values, err := produce(ctx, w.sandbox, input)
			if err != nil {
				return err
			}
			sum := d.sumRecords(nil, values, len(values), places)
			mutex.Lock()
			err = arm.add(d.records, c, spool.Record{Values: values[1-len(d.armFields):]}, sum)
			arm.recordOf[c] = int32(len(arm.refs))
			d.options.Progress(len(arm.refs), d.cases.Count)
			mutex.Unlock()
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// produce returns a program's output or, after an absent one, the status and note
// of the rows that would have graded it.
func produce(ctx context.Context, sandbox *graders.Worker, input canon.Value) ([]canon.Value, error) {
	failure := func(status reports.Status, note string) []canon.Value {
		return []canon.Value{{}, {Data: []byte{byte(status)}}, canon.String(note)}
	}
	if input.Empty() {
		return failure(reports.Absent, "the case has no input for the program"), nil
	}
	output, result, err := sandbox.Produce(ctx, input)
	switch {
	case err != nil:
		return nil, err
	case result.Status == graders.Timeout:
		return failure(reports.Timeout, "the program ran out of time"), nil
	case result.Status != graders.OK:
		return failure(reports.Absent, fmt.Sprintf("the program failed (%v): %s", result.Status, result.Note)), nil
	}
	return []canon.Value{output}, nil
}

var noOutputNote = []byte("the output is null or absent")

// noOutput returns the row of a record that has nothing to grade, given what it holds after its fields.
func noOutput(failure []canon.Value) reports.Row {
	if len(failure) == 0 {
		return reports.Row{Status: reports.Absent, Note: noOutputNote}
	}
	return reports.Row{Status: reports.Status(failure[0].Data[0]), Note: failure[1].Data}
}

// Program returns an arm's program, loaded, or nil if its outputs were recorded.
func (d *Dataset) Program(arm int) *graders.Grader {
	if p := d.arms[arm].program; p != nil {
		return p.Grader
	}
	return nil
}
