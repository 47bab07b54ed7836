package graders

import (
	"bytes"
	"context"
	"errors"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/wasm"
)

// A Worker grades records one at a time, each on a pristine instance. It is for
// one goroutine.
type Worker struct {
	grader   *Grader
	instance *wasm.Instance
	result   Result

	stdin     []byte            // a command's request
	partNames map[string]string // spares an allocation for each part of each record
}

// NewWorker starts an instance of the grader.
func (g *Grader) NewWorker(ctx context.Context) (*Worker, error) {
	instance, err := g.origin.Clone(ctx)
	if err != nil {
		return nil, err
	}
	return &Worker{grader: g, instance: instance, partNames: map[string]string{}}, nil
}

// Grade grades one record. The Result is valid until the next call. Whatever the
// grader does is a Status: the error is for cancellation or a fault of the host.
func (w *Worker) Grade(ctx context.Context, in Input) (*Result, error) {
	r := &w.result
	*r = Result{Note: r.Note[:0], Parts: r.Parts[:0], Counts: r.Counts[:0], Printed: r.Printed[:0]}
	// A bundle leaves out what a grader does not take, so the result must not depend on it.
	if !w.grader.info.TakesExpected {
		in.Expected = canon.Value{}
	}
	if !w.grader.info.TakesInput {
		in.Input = canon.Value{}
	}
	var err error
	if w.grader.reactor != nil {
		err = w.gradeReactor(ctx, &in)
	} else {
		err = w.gradeCommand(ctx, &in)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Close releases the worker.
func (w *Worker) Close() error { return w.instance.Close() }

// A failure is a grader's fault, which costs one record and not the run.
type failure struct {
	status  Status
	message string
}

func (f *failure) Error() string { return f.message }

// track notes what a call used, and turns one that did not return into a failure.
func (w *Worker) track(outcome *wasm.Outcome, err error) error {
	if err != nil {
		return err
	}
	w.result.Fuel, w.result.Memory = outcome.Fuel, outcome.Memory
	switch outcome.Status {
	case wasm.OK:
		return nil
	case wasm.OutOfFuel:
		return &failure{Fuel, outcome.Message}
	case wasm.OutOfMemory:
		return &failure{Memory, outcome.Message}
	case wasm.TimedOut:
		return &failure{Timeout, outcome.Message}
	}
	return &failure{Error, outcome.Message}
}

// settle makes a failure the record's result, and returns any other error.
func (w *Worker) settle(err error) error {
	failed, ok := errors.AsType[*failure](err)
	if !ok {
		return err
	}
	r := &w.result
	r.Status, r.Score, r.Parts, r.Counts, r.NoMatch = failed.status, 0, r.Parts[:0], r.Counts[:0], false
	r.Note = appendNote(r.Note[:0], []byte(withStderr(failed.message, w.instance)))
	return nil
}

// withStderr adds the end of what the guest wrote to stderr to a message.
func withStderr(message string, instance *wasm.Instance) string {
	tail := bytes.TrimSpace(instance.Stderr())
	if len(tail) > maxStderr {
		return message + "\n…" + string(tail[len(tail)-maxStderr:])
	}
	if len(tail) > 0 {
		return message + "\n" + string(tail)
	}
	return message
}
