package graders

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/graders/runtimes"
)

// LoadProgram loads a program, which makes an arm's outputs with [Worker.Produce]:
// a Python file with run(input), a JavaScript file that exports such a function, a
// WASI command, or the [Grader.Export] of one of those.
func LoadProgram(ctx context.Context, spec Spec) (*Grader, error) {
	g, err := loadProgram(ctx, spec)
	if err != nil {
		return nil, fmt.Errorf("program %s: %w", spec.Use, err)
	}
	return g, nil
}

func loadProgram(ctx context.Context, spec Spec) (*Grader, error) {
	var p *program
	var err error
	switch extension := strings.ToLower(filepath.Ext(spec.Use)); {
	case spec.Confined || extension == ".wasm" || extension == exportExtension:
		p, err = readProgram(spec)
	case extension != "" && runtimes.Handles(spec.Use):
		p, err = readScript(spec, true)
	default:
		err = errors.New("a program is a .wasm, .py, .js or .ts file")
	}
	if err != nil {
		return nil, err
	}
	g, err := load(ctx, p, spec)
	if err == nil && g.reactor != nil && len(p.files) == 0 {
		return nil, errors.Join(errors.New("the module is a grader: a program is a WASI command that prints its output"), g.Close())
	}
	return g, err
}

// Produce runs a program on one input, in a pristine instance. The output is absent
// unless the Result's status is OK, and both are valid until the next call.
//
// A script returns any JSON value. A WASI command reads the input on stdin, a text
// as it is and anything else as JSON, and prints a text, which loses one final newline.
func (w *Worker) Produce(ctx context.Context, input canon.Value) (canon.Value, *Result, error) {
	r := &w.result
	*r = Result{Note: r.Note[:0], Printed: r.Printed[:0]}
	produce := w.produceCommand
	if w.grader.reactor != nil {
		produce = w.produceScript
	}
	output, err := produce(ctx, input)
	r.Printed = append(r.Printed, w.instance.Stderr()...)
	if err = errors.Join(w.settle(err), w.instance.Reset(ctx)); err != nil {
		return canon.Value{}, nil, err
	}
	return output, r, nil
}

func (w *Worker) produceCommand(ctx context.Context, input canon.Value) (canon.Value, error) {
	if err := w.track(w.instance.Run(ctx, w.grader.limits.forRecord(&Input{Input: input}), input.Data)); err != nil {
		return canon.Value{}, err
	}
	stdout, whole := w.instance.Stdout()
	if !whole {
		return canon.Value{}, invalid("the program printed more than %d bytes", len(stdout))
	}
	return canon.Value{Kind: canon.Text, Data: bytes.ToValidUTF8(bytes.TrimSuffix(stdout, []byte("\n")), []byte("\uFFFD"))}, nil
}

// maxOutput bounds the JSON of a script's output.
const maxOutput = 16 << 20

func (w *Worker) produceScript(ctx context.Context, input canon.Value) (canon.Value, error) {
	g, none := w.grader, canon.Value{}
	budget := g.limits.forRecord(&Input{Input: input})
	if !g.info.TakesInput {
		input = none
	}
	reply, err := w.call(ctx, g.reactor.grade, budget, none, none, input)
	stdout, _ := w.instance.Stdout()
	w.result.Printed = append(w.result.Printed, stdout...)
	switch {
	case err != nil:
		return none, err
	case reply.status == replyOK:
		return none, invalid("a score is not an output")
	case reply.status != replyJSON:
		return none, w.readReply(&reply)
	case len(reply.note) > maxOutput:
		return none, invalid("the output is longer than %d bytes", maxOutput)
	}
	output, err := canon.Parse(bytes.Clone(reply.note))
	if err != nil {
		return none, invalid("the output is not JSON that gradebox can keep: a key may be repeated, or it is nested too deeply")
	}
	return output, nil
}
