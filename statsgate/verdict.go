package statsgate

import "slices"

// A Verdict is a gate's answer. The zero value means that no gate was asked.
type Verdict string

// The four verdicts.
const (
	Nominated     Verdict = "nominated"     // the evidence meets the gate
	Culled        Verdict = "culled"        // the evidence rules it out
	Indeterminate Verdict = "indeterminate" // more cases are needed
	Inconclusive  Verdict = "inconclusive"  // missing results leave it open
)

// MarshalJSON writes the zero Verdict as null.
func (v Verdict) MarshalJSON() ([]byte, error) {
	if v == "" {
		return []byte("null"), nil
	}
	return []byte(`"` + v + `"`), nil
}

// ExitCode is 0 for yes, 1 for no or not shown, and 2 for cannot answer.
func (v Verdict) ExitCode() int {
	switch v {
	case Nominated:
		return 0
	case Culled, Indeterminate:
		return 1
	}
	return 2
}

// Worst combines verdicts that must all hold, such as one candidate's gates.
func Worst(verdicts ...Verdict) Verdict {
	return firstOf(verdicts, Culled, Inconclusive, Indeterminate, Nominated)
}

// Best combines verdicts of which one nomination is enough, such as those of
// candidates that compete to beat a baseline.
func Best(verdicts ...Verdict) Verdict {
	return firstOf(verdicts, Nominated, Inconclusive, Indeterminate, Culled)
}

func firstOf(verdicts []Verdict, order ...Verdict) Verdict {
	for _, v := range order {
		if slices.Contains(verdicts, v) {
			return v
		}
	}
	return Inconclusive
}
