// Package graders loads graders and runs them in the sandbox: built-ins, reactor
// modules, WASI commands, and Python and JavaScript files.
//
// [Load] a [Grader] once, then give each goroutine a [Worker].
package graders

import (
	"time"

	"github.com/gradebox/gradebox/graders/canon"
)

// Engine versions everything besides a grader's own bytes that can decide a
// result: the fuel rule, the ABI, WASI, canonical JSON and the statistics.
const Engine = 1

// A Spec says which grader to load, and how.
type Spec struct {
	Use     string      // a built-in's name, or the path of a file
	Dir     string      // the folder that relative paths start from
	Options canon.Value // a JSON object, or absent
	Include []string    // folders that a script may import from
	Limits  Limits
}

// Limits cap the grading of one record. A zero field means the default.
type Limits struct {
	Memory  uint64 // bytes
	Fuel    uint64 // the default grows with the record's length
	Timeout time.Duration
}

// Info is what a grader declares about itself.
type Info struct {
	Name    string // a built-in's name, or the file's stem
	Builtin bool   // judged by the grader's bytes, whatever it calls itself

	// A field that a grader does not take need not be read. One that it needs
	// must be in the campaign.
	TakesExpected, NeedsExpected bool
	TakesInput, NeedsInput       bool

	Recorded       bool        // the score is copied from the record, not measured
	Replay         bool        // a golden replay
	OnFailureWorst bool        // by default, a crash or a cap is the output's fault
	Range          *[2]float64 // the lowest and highest score, if declared
	Corpus         string      // the formula for summed Counts, if a corpus metric
	Parts          []string    // the parts that it declares; results may hold others
}

// Input is what a grader sees of one output and its case.
type Input struct {
	Output, Expected, Input canon.Value
}

// Status says how the grading of a record ended.
type Status uint8

// Only OK has a score.
const (
	OK      Status = iota
	Error          // the grader trapped, exited, or gave an invalid result
	Fuel           // it ran out of fuel
	Memory         // it ran out of memory
	Timeout        // it ran out of wall-clock time
	Absent         // it found nothing to measure
)

// String returns the status as results.jsonl has it.
func (s Status) String() string {
	return [...]string{"ok", "error", "fuel", "memory", "timeout", "absent"}[s]
}

// A Result is the outcome of grading one record.
type Result struct {
	Status  Status
	Score   float64 // finite
	Note    []byte  // valid UTF-8, of bounded length
	Parts   []Part
	Counts  []int64 // the additive statistics of a corpus metric
	NoMatch bool    // no answer could be found in the output

	Fuel, Memory uint64 // what the record used
	Printed      []byte // the tail of what the grader printed, its result apart
}

// A Part is a named score within a result.
type Part struct {
	Name  string
	Score float64
}
