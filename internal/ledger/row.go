package ledger

import "time"

// A Kind says what a row records.
type Kind string

// The kinds of row.
const (
	Sealed   Kind = "seal"
	Ran      Kind = "run"
	Grafted  Kind = "graft"
	Promoted Kind = "promote"
)

// A Row is one line of the ledger. None holds a case's content, or its id.
type Row struct {
	Number   int       `json:"n"`
	Previous string    `json:"prev"` // the hash of the line before; empty in the first
	Time     time.Time `json:"time"`
	Kind     Kind      `json:"kind"`
	Reason   string    `json:"reason,omitempty"` // a person's, for a seal or a promotion

	Seal      *Seal      `json:"seal,omitempty"`
	Incumbent *Incumbent `json:"incumbent,omitempty"` // where the row installs one
	Trial     *Trial     `json:"trial,omitempty"`
	Graft     *Graft     `json:"graft,omitempty"`
}

// A Seal fixes what is measured.
type Seal struct {
	Campaign    string            `json:"campaign"` // its file's name
	Fingerprint string            `json:"fingerprint"`
	Measured    map[string]string `json:"measured"` // the fingerprint's parts
	Globs       []string          `json:"globs,omitempty"`
	Files       map[string]string `json:"files,omitempty"` // the hash of each file that they match
	Looks       int               `json:"looks"`
}

// An Incumbent is the arm to beat.
type Incumbent struct {
	Arm
	Table Table `json:"table"`
}

// An Arm names one system's outputs.
type Arm struct {
	Name    string `json:"name"`
	Digest  string `json:"digest"`
	Outputs string `json:"outputs"` // identifies the deciding cases' ids, and its outputs on them
}

// A Table is an arm's records, kept beside the ledger.
type Table struct {
	SHA256  string            `json:"sha256"`
	Fields  map[string]string `json:"fields"`
	Repeats int               `json:"repeats"`
}

// A Trial is some candidates judged against a baseline.
type Trial struct {
	Fingerprint string      `json:"fingerprint"`
	Baseline    Arm         `json:"baseline"`
	Candidates  []Candidate `json:"candidates"`
	// Look is which of the looks at this baseline on these cases it spent, or 0 for none.
	Look      int  `json:"look,omitzero"`
	Overdrawn bool `json:"overdrawn,omitzero"`
}

// A Candidate is an arm with its verdicts.
type Candidate struct {
	Arm
	Verdict string `json:"verdict"`
	Gates   []Gate `json:"gates,omitempty"`
}

// A Gate is one metric's verdict, and the interval behind it.
type Gate struct {
	Metric   string   `json:"metric"`
	Verdict  string   `json:"verdict"`
	Estimate *float64 `json:"estimate"`
	Lower    *float64 `json:"lower"`
	Upper    *float64 `json:"upper"`
	Missing  int      `json:"missing,omitzero"`
}

// A Graft is what came of a peer's bundle.
type Graft struct {
	Bundle  string `json:"bundle"`  // its id
	File    string `json:"file"`    // the hash of the file that held it
	Against string `json:"against"` // the seal's fingerprint
	Arm     string `json:"arm,omitempty"`
	Outcome string `json:"outcome"`         // a verdict, "quarantined" or "pending"
	Check   string `json:"check,omitempty"` // what failed or was lacking
	// Claim is what the peer reported. Nothing is computed from it.
	Claim *Candidate `json:"claim,omitempty"`
	Table *Table     `json:"table,omitempty"` // the outputs that were graded here
}
