// Package graders loads graders and runs them in the sandbox: built-ins, reactor
// modules, WASI commands, and Python and JavaScript files.
//
// [Load] a [Grader] once, then give each goroutine a [Worker].
package graders

import "github.com/gradebox/gradebox/graders/canon"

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

	// Confined allows nothing but the entry of an [Grader.Export] below Dir, as
	// befits a stranger's campaign, and writes nothing to the compilation cache.
	Confined bool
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
	Printed      []byte // what the grader printed besides its result, of bounded length
}

// A Part is a named score within a result.
type Part struct {
	Name  string
	Score float64
}
