package graders_test

import (
	"testing"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
)

// parse returns the value of some JSON, which is absent for "".
func parse(t testing.TB, text string) canon.Value {
	t.Helper()
	if text == "" {
		return canon.Value{}
	}
	value, err := canon.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

// start loads a grader and makes a worker, both of which last as long as the test.
func start(t testing.TB, spec graders.Spec) (*graders.Grader, *graders.Worker) {
	t.Helper()
	grader, err := graders.Load(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { grader.Close() })
	worker, err := grader.NewWorker(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { worker.Close() })
	return grader, worker
}

func gradeInput(t testing.TB, worker *graders.Worker, in graders.Input) *graders.Result {
	t.Helper()
	result, err := worker.Grade(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func gradeTexts(t testing.TB, worker *graders.Worker, output, expected string) *graders.Result {
	t.Helper()
	return gradeInput(t, worker, graders.Input{Output: canon.String(output), Expected: canon.String(expected)})
}
