package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/statsgate"
)

const maxReportLength = 256 << 20

// A claim is the little of a report that is read before anything is regraded.
type claim struct {
	Fingerprint string            `json:"fingerprint"`
	Verdict     statsgate.Verdict `json:"verdict"`
	Arms        []claimedArm      `json:"arms"`
}

type claimedArm struct {
	Name    string            `json:"name"`
	Digest  string            `json:"digest"`
	Verdict statsgate.Verdict `json:"verdict"`
}

// readClaim reads the report of a campaign with this many arms.
func readClaim(report io.Reader, arms int) (*claim, error) {
	errArms, seen := errors.New("its arms are not the campaign's"), 0
	// Counting as they come keeps millions of empty objects from being stored.
	count := json.UnmarshalFromFunc(func(*jsontext.Decoder, *claimedArm) error {
		if seen++; seen > arms {
			return errArms
		}
		return errors.ErrUnsupported
	})
	c := new(claim)
	if err := json.UnmarshalRead(report, c, json.WithUnmarshalers(count)); errors.Is(err, errArms) || err == nil && seen != arms {
		return nil, errArms
	} else if err != nil {
		return nil, err
	}
	for _, arm := range append([]claimedArm{{Verdict: c.Verdict}}, c.Arms...) {
		if arm.Verdict != "" && !slices.Contains(verdicts, arm.Verdict) {
			return nil, fmt.Errorf("%q is not a verdict", clip(string(arm.Verdict)))
		}
	}
	return c, nil
}

var verdicts = []statsgate.Verdict{statsgate.Nominated, statsgate.Culled, statsgate.Indeterminate, statsgate.Inconclusive}

// compareReports returns an error for the first value that differs. Reasons and
// warnings count too: a peer reads them, so their wording is frozen with the format.
func compareReports(claimed, recomputed []byte) error {
	if bytes.Equal(claimed, recomputed) {
		return nil
	}
	var theirs, ours any
	if err := errors.Join(json.Unmarshal(claimed, &theirs), json.Unmarshal(recomputed, &ours)); err != nil {
		return err
	}
	return compareValues("", theirs, ours)
}

func compareValues(path string, theirs, ours any) error {
	switch ours := ours.(type) {
	case map[string]any:
		if theirs, ok := theirs.(map[string]any); ok {
			return compareObjects(path, theirs, ours)
		}
	case []any:
		if theirs, ok := theirs.([]any); ok && len(theirs) == len(ours) {
			for i := range ours {
				if err := compareValues(fmt.Sprintf("%s.%d", path, i), theirs[i], ours[i]); err != nil {
					return err
				}
			}
			return nil
		}
	case float64:
		if theirs, ok := theirs.(float64); ok && math.Abs(theirs-ours) <= 1e-8 {
			return nil
		}
	default:
		if theirs == ours {
			return nil
		}
	}
	return fmt.Errorf("%q is %s, but recomputed it is %s", clip(strings.TrimPrefix(path, ".")), show(theirs), show(ours))
}

// absent stands for a key that a report does not have.
type absent struct{}

func compareObjects(path string, theirs, ours map[string]any) error {
	get := func(object map[string]any, key string) any {
		if value, found := object[key]; found {
			return value
		}
		return absent{}
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(ours)), maps.Keys(theirs))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if err := compareValues(path+"."+key, get(theirs, key), get(ours, key)); err != nil {
			return err
		}
	}
	return nil
}

func show(value any) string {
	if value == (absent{}) {
		return "absent"
	}
	text, _ := json.Marshal(value, json.Deterministic(true))
	return clip(string(text))
}
