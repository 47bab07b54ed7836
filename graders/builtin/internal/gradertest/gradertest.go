// Package gradertest runs tables of records through a built-in grader.
package gradertest

import (
	"strconv"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/graders/sdk"
)

// A Row holds options, an output and an expected value, each as JSON or "" for
// none, and what should come of them: "SCORE", "SCORE: NOTE", "missing: NOTE" or
// "refused: MESSAGE"; if it ends in "...", the rest may be anything.
type Row [4]string

// Run checks every row natively, and again with the compiled built-in of that name.
func Run(t *testing.T, set sdk.Set, name string, rows []Row) {
	t.Helper()
	workers := map[string]*graders.Worker{} // by options
	for _, row := range rows {
		options, output, expected := parse(t, row[0]), parse(t, row[1]), parse(t, row[2])
		check := func(where, got string) {
			t.Helper()
			if start, open := strings.CutSuffix(row[3], "..."); got != row[3] && (!open || !strings.HasPrefix(got, start)) {
				t.Errorf("%s, with options %s\noutput %s\nexpected %s\n got %s\nwant %s", where, row[0], row[1], row[2], got, row[3])
			}
		}
		grader, err := set[name].Configure(forGuest(options))
		if err != nil {
			check("natively", "refused: "+err.Error())
			continue
		}
		native := grader.Grade(sdk.Record{Output: forGuest(output), Expected: forGuest(expected)})
		check("natively", outcome([...]string{"ok", "error", "absent"}[native.Status], native.Score, native.Note))

		if workers[row[0]] == nil {
			workers[row[0]] = newWorker(t, graders.Spec{Use: name, Options: options})
		}
		result, err := workers[row[0]].Grade(t.Context(), graders.Input{Output: output, Expected: expected})
		if err != nil {
			t.Fatal(err)
		}
		check("in the sandbox", outcome(result.Status.String(), result.Score, string(result.Note)))
	}
}

func newWorker(t *testing.T, spec graders.Spec) *graders.Worker {
	t.Helper()
	grader, err := graders.Load(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = grader.Close() })
	worker, err := grader.NewWorker(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = worker.Close() })
	return worker
}

func outcome(status string, score float64, note string) string {
	switch status {
	case "ok":
		status = strconv.FormatFloat(score, 'g', 4, 64)
	case "absent":
		status = "missing"
	}
	return strings.TrimSuffix(status+": "+note, ": ")
}

// Value returns JSON as the host would deliver it.
func Value(t *testing.T, json string) sdk.Value {
	t.Helper()
	return forGuest(parse(t, json))
}

func forGuest(v canon.Value) sdk.Value {
	return sdk.Value{Kind: sdk.Kind(v.Kind), Data: string(v.Data)}
}

func parse(t *testing.T, json string) canon.Value {
	t.Helper()
	if json == "" {
		return canon.Value{}
	}
	v, err := canon.Parse([]byte(json))
	if err != nil {
		t.Fatalf("%s: %v", json, err)
	}
	return v
}
