package golden

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// An arm holds the outputs to bless, and the replay graders that judge them.
type arm struct {
	name    string
	repeats int
	ids     []string       // by case
	outputs map[string]int // for each case with a record, how many hold an output
	dataset *runner.Dataset
	workers []*graders.Worker
}

func openArm(ctx context.Context, c *campaign.Campaign, options runner.Options) (*arm, error) {
	dataset, err := runner.Open(ctx, c, options)
	if err != nil {
		return nil, err
	}
	results := dataset.Results()
	a := &arm{name: results.Arms[0].Name, repeats: results.Arms[0].Repeats, outputs: map[string]int{}, dataset: dataset}
	for i := range results.Cases.Count {
		a.ids = append(a.ids, string(results.Cases.ID(i)))
	}
	err = dataset.WriteArm(io.Discard, 0, runner.Filter{
		Keep: func(c int) bool { a.outputs[a.ids[c]] += 0; return true },
		Edit: func(c int, _ canon.Value) (canon.Value, error) { a.outputs[a.ids[c]]++; return canon.Value{}, nil },
	})
	for i := 0; i < len(c.Graders) && err == nil; i++ {
		var worker *graders.Worker
		if worker, err = dataset.Grader(i).NewWorker(ctx); err == nil {
			a.workers = append(a.workers, worker)
		}
	}
	if err != nil {
		a.close()
		return nil, err
	}
	return a, nil
}

func (a *arm) close() {
	for _, worker := range a.workers {
		_ = worker.Close()
	}
	_ = a.dataset.Close()
}

// eachCase visits the cases that have an output for every repeat, one at a time.
func (a *arm) eachCase(visit func(id string, outputs []canon.Value) error) error {
	var outputs []canon.Value
	return a.dataset.WriteArm(io.Discard, 0, runner.Filter{
		Keep: func(c int) bool { return a.outputs[a.ids[c]] == a.repeats },
		Edit: func(c int, output canon.Value) (_ canon.Value, err error) {
			if outputs = append(outputs, canon.Value{Kind: output.Kind, Data: bytes.Clone(output.Data)}); len(outputs) == a.repeats {
				err, outputs = visit(a.ids[c], outputs), nil
			}
			return canon.Value{}, err
		},
	})
}

// difference says why an output fails a golden, or is empty if every grader passes it.
func (a *arm) difference(ctx context.Context, output, golden canon.Value) (string, error) {
	for _, worker := range a.workers {
		result, err := worker.Grade(ctx, graders.Input{Output: output, Expected: golden})
		if err != nil {
			return "", err
		}
		if result.Status != graders.OK || result.Score < 1 {
			return cmp.Or(string(result.Note), result.Status.String()), nil
		}
	}
	return "", nil
}
