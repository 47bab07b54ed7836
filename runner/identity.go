package runner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/internal/large"
)

// ErrValPresent is the fault of a packed campaign that holds what it says it withheld.
var ErrValPresent = errors.New("the val cases are said to be withheld, but some are here")

// identify computes the fingerprint and each arm's digest.
func (d *Dataset) identify(context.Context) error {
	large.Reclaim(d.cases.Count)
	defer large.Reclaim(d.cases.Count)
	var group errgroup.Group
	group.Go(d.hashCases)
	group.Go(func() error {
		var sums [][sha256.Size]byte
		for _, arm := range d.arms {
			sums = large.Reserve(sums[:0], len(arm.recordOf))[:len(arm.recordOf)]
			if err := d.hashArm(arm, sums); err != nil {
				return err
			}
		}
		return nil
	})
	if err := errors.Join(group.Wait(), d.sums.Close()); err != nil {
		return err
	}
	if packed := d.Campaign.Packed; packed != nil && packed.Withheld > 0 {
		if d.cases.Val != nil {
			return d.Campaign.Errorf(nil, "%w; get the bundle again", ErrValPresent)
		}
		d.cases.halves.val = packed.ValCases
		for i, arm := range d.arms {
			arm.halves.val = packed.ValArms[i]
		}
	}
	for _, arm := range d.arms {
		if !arm.unread {
			arm.digest = identifier("gradebox arm\nrepeats %d\ntrain %s\nval %s\n", arm.repeats, arm.halves.train, arm.halves.val)
		}
	}
	settings, err := canonical(d.settings())
	d.fingerprint = identifier("gradebox campaign\nsettings %s\ntrain %s\nval %s\n", settings, d.cases.halves.train, d.cases.halves.val)
	return err
}

func identifier(format string, args ...any) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, format, args...)))
}

// settings is all that the fingerprint covers but the cases. Stored bundles
// depend on every key here.
type settings struct {
	Engine  int                     `json:"engine"`
	Graders []map[string]any        `json:"graders"`
	Gates   map[string]reports.Gate `json:"gates"`
	Stats   reports.Stats           `json:"stats"`
}

func (d *Dataset) settings() settings {
	var list []map[string]any
	for _, g := range d.graders {
		var bounds any // undeclared
		switch scale := g.scale.Range; scale.Kind {
		case reports.Bounded:
			bounds = []float64{scale.Min, scale.Max}
		case reports.Unbounded:
			bounds = "none"
		}
		list = append(list, map[string]any{
			"name": g.scale.Name, "digest": fmt.Sprintf("%x", g.Digest()), "options": string(g.options.Data),
			"output": g.output.name, "expected": g.expected.name, "input": g.input.name,
			"range": bounds, "lower": g.scale.Lower, "reduce": g.scale.Reduce, "worst": g.scale.WorstOnFailure,
			"memory": g.limits.Memory, "fuel": g.limits.Fuel,
		})
	}
	return settings{graders.Engine, list, d.Campaign.Gates, d.Campaign.Stats.WithDefaults()}
}

func canonical(value any) ([]byte, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	parsed, err := canon.Parse(text)
	return parsed.Data, err
}

// Measured breaks the fingerprint down, so that two can be told apart. Its keys
// name the parts in plain words, and its values change when they do.
func (d *Dataset) Measured() (map[string]string, error) {
	s := d.settings()
	parts := map[string]any{"the cases": []string{d.cases.halves.train, d.cases.halves.val}, "the engine": s.Engine, "[stats]": s.Stats}
	for i, grader := range s.Graders {
		parts[fmt.Sprintf("grader %q", grader["name"])] = []any{i, grader}
	}
	for metric, gate := range s.Gates {
		parts[fmt.Sprintf("gate %q", metric)] = gate
	}
	hashes := map[string]string{}
	for name, part := range parts {
		text, err := canonical(part)
		if err != nil {
			return nil, err
		}
		hashes[name] = identifier("%s", text)
	}
	return hashes, nil
}

// Deciding identifies the ids of the cases that decide, with an arm's outputs on them.
func (d *Dataset) Deciding(arm int) string {
	if d.cases.Val != nil {
		return d.arms[arm].halves.val
	}
	return d.arms[arm].halves.train
}
