package reports

// Results holds every row of a graded campaign and the settings that judge
// them. A Report is a function of Results and nothing else.
type Results struct {
	Name        string
	Fingerprint string
	Cases       Cases
	Graders     []Grader
	Arms        []Arm           // the first is the baseline
	Gates       map[string]Gate // by metric; empty for the default gates
	Stats       Stats
	Overdrawn   bool     // more tries were made than Stats.Looks allows, so every gate is inconclusive
	Evidence    Evidence // if nil, no two arms count as identical
}

// Cases describes a campaign's cases, numbered in bytewise order of id.
type Cases struct {
	Count   int
	ID      func(i int) []byte // safe for concurrent use
	Cluster Labels
	Group   Labels
	Val     []bool // which cases are held out; nil without a split
}

// IsVal reports whether case i is held out, so that no rendering may show its content.
func (c *Cases) IsVal(i int) bool { return c.Val != nil && c.Val[i] }

// Labels gives each case one of a set of names.
type Labels struct {
	Names []string // sorted
	Index []int32  // into Names, for each case; nil if the label is not in use
}

// A Grader describes how one grader's scores are to be read.
type Grader struct {
	Name           string
	Use            string // the built-in's name or the file's base name, never a path
	Range          Range
	Lower          bool     // lower scores are better
	Reduce         string   // "", "mean", "pass@K" or "pass^K"
	Recorded       bool     // the scores were read from the records, not recomputed
	Replay         bool     // a golden replay, gated by default
	WorstOnFailure bool     // failed gradings get the worst score
	Corpus         string   // "bleu", "chrf" or "ratio" for a metric computed from counts
	Parts          []string // the parts that the grader declares; it may return others
}

// A Range says which scores a grader can give.
type Range struct {
	Kind     RangeKind
	Min, Max float64 // for Bounded
}

// A RangeKind says how much is known about a grader's scores.
type RangeKind uint8

// The kinds of range.
const (
	Undeclared RangeKind = iota // accepted only if every score is 0 or 1
	Bounded                     // from Min to Max
	Unbounded                   // range = "none"
)

// An Arm holds one system's rows.
type Arm struct {
	Name    string
	Digest  string
	Repeats int       // at least 1
	Columns []*Column // one for each grader; the slot is case*Repeats + repeat
}

// Evidence fetches what was graded, which is too large to keep in Results.
type Evidence interface {
	// Identical reports whether the outputs that the grader saw from the arm
	// equal the baseline's on every deciding case.
	Identical(arm, grader int) (bool, error)
	// Texts returns one record as the grader saw it.
	Texts(caseIndex, arm, repeat, grader int) (Texts, error)
}

// Texts holds a record's fields as strings for display.
type Texts struct {
	Input, Expected, Output string
}
