// Package gradertest runs tables of records through a built-in grader, natively.
package gradertest

import (
	"strconv"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/graders/sdk"
)

// A Row holds options, an output and an expected value, each as JSON or "" for
// none, and what should come of them: "SCORE", "SCORE: NOTE", "missing: NOTE" or
// "refused: MESSAGE"; if it ends in "...", the rest may be anything.
type Row [4]string

// Run checks every row.
func Run(t *testing.T, factory sdk.Factory, rows []Row) {
	t.Helper()
	for _, row := range rows {
		got, want := Grade(t, factory, row[0], row[1], row[2]), row[3]
		if start, open := strings.CutSuffix(want, "..."); got != want && (!open || !strings.HasPrefix(got, start)) {
			t.Errorf("options %s\noutput %s\nexpected %s\n got %s\nwant %s", row[0], row[1], row[2], got, want)
		}
	}
}

// Grade returns what comes of a record, written as in a Row.
func Grade(t *testing.T, factory sdk.Factory, options, output, expected string) string {
	t.Helper()
	grader, err := factory.Configure(Value(t, options))
	if err != nil {
		return "refused: " + err.Error()
	}
	for _, record := range grader.WarmUp {
		grader.Grade(record)
	}
	result := grader.Grade(sdk.Record{Output: Value(t, output), Expected: Value(t, expected)})
	outcome := map[sdk.Status]string{sdk.OK: strconv.FormatFloat(result.Score, 'g', 4, 64), sdk.Absent: "missing", sdk.Error: "error"}[result.Status]
	if result.Note == "" {
		return outcome
	}
	return outcome + ": " + result.Note
}

// Value returns JSON as the host would deliver it.
func Value(t *testing.T, json string) sdk.Value {
	t.Helper()
	if json == "" {
		return sdk.Value{}
	}
	v, err := canon.Parse([]byte(json))
	if err != nil {
		t.Fatalf("%s: %v", json, err)
	}
	return sdk.Value{Kind: sdk.Kind(v.Kind), Data: string(v.Data)}
}
