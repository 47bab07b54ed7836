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

// The keys of report.json, as format 1 froze them. Never add to these lists: a
// stored bundle would lack the new key, and fail.
const (
	// frozenKeys must be in both reports or in neither, with equal values.
	frozenKeys = ` format name fingerprint verdict exit_code results_sha256 cases total deciding val train clusters
		stats alpha candidates gates looks confidence metrics grader part use range better reduce corpus recorded
		worst_on_failure gate min_effect margin at_least at_most half_width method arms digest rank ranked_by repeats
		versus_baseline groups val_only estimate lower upper stderr case_mean units missing approximate
		missing_by_status scored_worst no_match not_applicable median p95 max wins losses ties
		rule threshold side identical more_units `
	// namedKeys hold objects whose own keys are data, such as the names of metrics.
	namedKeys = " metrics versus_baseline gates groups missing_by_status "
)

// A comparison holds a claimed report against the recomputed one.
type comparison struct {
	frozen, named []string
	// reworded is set if they differ outside the frozen keys, as in a reason.
	reworded bool
}

// compareReports returns an error for the first frozen value that differs.
func compareReports(claimed, recomputed []byte) (reworded bool, err error) {
	if bytes.Equal(claimed, recomputed) {
		return false, nil
	}
	var theirs, ours any
	if err := errors.Join(json.Unmarshal(claimed, &theirs), json.Unmarshal(recomputed, &ours)); err != nil {
		return false, err
	}
	c := comparison{frozen: strings.Fields(frozenKeys), named: strings.Fields(namedKeys)}
	err = c.compare("", theirs, ours, false)
	return c.reworded, err
}

// absent stands for a key that a report does not have.
type absent struct{}

func (c *comparison) compare(path string, theirs, ours any, named bool) error {
	switch ours := ours.(type) {
	case map[string]any:
		if theirs, ok := theirs.(map[string]any); ok {
			return c.compareObjects(path, theirs, ours, named)
		}
	case []any:
		if theirs, ok := theirs.([]any); ok && len(theirs) == len(ours) {
			for i := range ours {
				if err := c.compare(fmt.Sprintf("%s.%d", path, i), theirs[i], ours[i], false); err != nil {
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

func (c *comparison) compareObjects(path string, theirs, ours map[string]any, named bool) error {
	get := func(object map[string]any, key string) any {
		if value, found := object[key]; found {
			return value
		}
		return absent{}
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(ours)), maps.Keys(theirs))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		err := c.compare(path+"."+key, get(theirs, key), get(ours, key), !named && slices.Contains(c.named, key))
		if err != nil && (named || slices.Contains(c.frozen, key)) {
			return err
		}
		c.reworded = c.reworded || err != nil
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
