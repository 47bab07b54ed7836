package reports

import "slices"

// A Status says how the grading of one record ended.
type Status uint8

// The statuses. All but OK are missing results, unless the row is scored Worst.
const (
	Pending Status = iota // not graded yet
	OK
	Error   // the grader crashed or gave no finite score
	Fuel    // over the fuel cap
	Memory  // over the memory cap
	Timeout // over the wall-clock cap
	Absent  // there was nothing to grade
)

var statusNames = [...]string{"pending", "ok", "error", "fuel", "memory", "timeout", "absent"}

// String returns the status as results.jsonl spells it.
func (s Status) String() string { return statusNames[s] }

// parseStatus is the inverse of String. It does not accept "pending".
func parseStatus(name string) (Status, bool) {
	i := slices.Index(statusNames[:], name)
	return Status(max(i, 0)), i > 0
}

// A Row is the result of one grader on one record.
type Row struct {
	Status  Status
	Score   float64 // meaningful only if Scored
	Worst   bool    // the grading failed, and Score is the worst of the grader's range
	NoMatch bool    // the grader found no answer in the output
	Note    []byte
	Parts   []Part
	Counts  []int64 // for a corpus metric
}

// Scored reports whether the row has a score. If not, it is a missing result.
func (r *Row) Scored() bool { return r.Status == OK || r.Worst }

// A Part is a named score beside the main one: the metric "grader.part".
type Part struct {
	Name  string
	Score float64
}
