package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/statsgate"
)

// Expectations are what the inspector knows of a bundle from elsewhere. The zero value expects nothing.
type Expectations struct {
	Verdicts    []ExpectedVerdict
	Fingerprint string
	Baseline    string // the first arm's digest
}

// An ExpectedVerdict is that of one arm or, with no Arm, of the campaign.
type ExpectedVerdict struct {
	Arm     string
	Verdict statsgate.Verdict
}

// ParseExpectedVerdict reads [ARM=]VERDICT.
func ParseExpectedVerdict(text string) (ExpectedVerdict, error) {
	equals := strings.LastIndexByte(text, '=')
	e := ExpectedVerdict{text[:max(equals, 0)], statsgate.Verdict(text[equals+1:])}
	if !slices.Contains(verdicts, e.Verdict) {
		return e, fmt.Errorf("%q is not a verdict; write nominated, culled, indeterminate or inconclusive", e.Verdict)
	}
	return e, nil
}

// Meets returns a [Refusal] unless each recomputed value is the expected one.
// Call it only if [Inspect] gave no error.
func (in *Inspection) Meets(e Expectations) error {
	differs := func(expected, actual string) bool {
		const prefix = bundlefmt.Algorithm + ":"
		return expected != "" && prefix+strings.TrimPrefix(strings.ToLower(expected), prefix) != actual
	}
	if differs(e.Fingerprint, in.Fingerprint) {
		return refuse("the fingerprint is %s, not the expected %s: the bundle measures something else", in.Fingerprint, e.Fingerprint)
	}
	if baseline := in.Arms[0]; differs(e.Baseline, baseline.Digest) {
		return refuse("the baseline, arm %q, has the digest %s, not the expected %s", baseline.Name, baseline.Digest, e.Baseline)
	}
	for _, expected := range e.Verdicts {
		whose, actual := "the verdict", in.Verdict()
		if expected.Arm != "" {
			i := slices.IndexFunc(in.Arms, func(arm Arm) bool { return arm.Name == expected.Arm })
			if i < 0 {
				return refuse("the bundle has no arm %q", expected.Arm)
			}
			whose, actual = fmt.Sprintf("the verdict of arm %q", expected.Arm), in.Arms[i].Verdict
		}
		if in.Report == nil {
			return refuse("%s was not recomputed, so it is only a claim and cannot be the expected %s", whose, expected.Verdict)
		} else if actual != expected.Verdict {
			return refuse("%s is %s, not the expected %s", whose, cmp.Or(actual, "null"), expected.Verdict)
		}
	}
	return nil
}
