package runner

import (
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/reports"
)

var noOutputNote = []byte("the output is null or absent")

// noOutput returns the row of a record that has nothing to grade.
func noOutput([]canon.Value) reports.Row {
	return reports.Row{Status: reports.Absent, Note: noOutputNote}
}
