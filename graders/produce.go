package graders

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gradebox/gradebox/graders/canon"
)

// LoadProgram loads what makes an arm's outputs from the cases' inputs: a WASI
// command, or a script. Its workers [Worker.Produce] rather than grade.
func LoadProgram(ctx context.Context, spec Spec) (*Grader, error) {
	var g *Grader
	p, err := readProgram(spec)
	if filepath.Ext(spec.Use) == "" {
		err = errors.New("a program is a .wasm, .py, .js or .ts file")
	}
	if err == nil {
		g, err = load(ctx, p, spec)
	}
	if err == nil && g.reactor != nil {
		err = errors.Join(errors.New("this module is a grader; a program is a WASI command that reads its input and prints its output"), g.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("program %s: %w", spec.Use, err)
	}
	return g, nil
}

// Produce runs a program on one input. The output, which only a Result of status
// OK has, is valid until the next call.
func (w *Worker) Produce(ctx context.Context, input canon.Value) (canon.Value, *Result, error) {
	w.result = Result{Note: w.result.Note[:0]}
	err := w.track(w.instance.Run(ctx, w.grader.limits.forRecord(&Input{Input: input}), input.Data))
	stdout, whole := w.instance.Stdout()
	if err == nil && !whole {
		err = invalid("the program printed more than %d bytes", len(stdout))
	}
	text := bytes.ToValidUTF8(bytes.TrimSuffix(stdout, []byte("\n")), []byte("\uFFFD"))
	return canon.Value{Kind: canon.Text, Data: text}, &w.result, w.settle(err)
}
