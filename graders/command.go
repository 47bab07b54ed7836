package graders

import "context"

// gradeCommand runs a WASI command: the record on stdin, the result on stdout.
func (w *Worker) gradeCommand(ctx context.Context, in *Input) error {
	w.stdin = in.Expected.AppendJSON(append(w.stdin[:0], `{"expected":`...))
	w.stdin = in.Input.AppendJSON(append(w.stdin, `,"input":`...))
	w.stdin = w.grader.options.AppendJSON(append(w.stdin, `,"options":`...))
	w.stdin = in.Output.AppendJSON(append(w.stdin, `,"output":`...))
	w.stdin = append(w.stdin, "}\n"...)

	err := w.track(w.instance.Run(ctx, w.grader.limits.forRecord(in), w.stdin))
	if err == nil {
		if stdout, whole := w.instance.Stdout(); whole {
			err = w.readJSON(stdout)
		} else {
			err = invalid("the grader printed more than %d bytes", len(stdout))
		}
	}
	w.result.Printed = append(w.result.Printed, w.instance.Stderr()...)
	return w.settle(err)
}
