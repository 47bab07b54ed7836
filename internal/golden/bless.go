// Package golden writes a campaign's golden file from the outputs of an arm.
package golden

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/replay"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/graders/sdk"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// A Request says what to bless.
type Request struct {
	runner.Options
	// Arm is the arm whose outputs are right; by default, the first.
	Arm string
	// Cases, if any, are the only ones to write, even if their goldens still pass.
	Cases []string
	// Prune removes the goldens of cases that the arm has no record of.
	Prune bool
}

// An Outcome says what became of the golden file.
type Outcome struct {
	Path      string   `json:"path"` // as the campaign has it
	Arm       string   `json:"arm"`
	Changes   []Change `json:"changes"`
	Unchanged int      `json:"unchanged"`
}

// A Change is what happened to one case's golden.
type Change struct {
	ID     string `json:"id"`
	Action string `json:"action"`         // added, changed or removed
	Note   string `json:"note,omitempty"` // how the output differs from the old golden
}

// Bless makes the arm's outputs the goldens. A golden that they still pass is
// left as it is, so that volatile values stay out of diffs and edits survive. On
// any error, the file is untouched.
func Bless(ctx context.Context, c *campaign.Campaign, request Request) (*Outcome, error) {
	p, err := makePlan(c, request.Arm)
	if err != nil {
		return nil, err
	}
	arm, err := openArm(ctx, p.reduced, request.Options)
	if err != nil {
		return nil, err
	}
	defer arm.close()
	outcome := &Outcome{Path: p.written, Arm: arm.name, Changes: []Change{}}
	if err := outcome.checkOutputs(p.file, arm, request); err != nil {
		return nil, err
	}
	named := setOf(request.Cases)
	err = arm.eachCase(func(id string, outputs []canon.Value) error {
		if len(named) > 0 && !named[id] {
			return nil
		}
		change, err := blessCase(ctx, p.file, arm, id, outputs, named[id])
		if err != nil {
			return fmt.Errorf("case %q of arm %q: %w; nothing was written", id, arm.name, err)
		}
		if change.Action == "" {
			outcome.Unchanged++
		} else {
			outcome.Changes = append(outcome.Changes, change)
		}
		return nil
	})
	if err != nil || len(outcome.Changes) == 0 {
		return outcome, err
	}
	slices.SortFunc(outcome.Changes, func(a, b Change) int { return compareIDs(a.ID, b.ID) })
	return outcome, p.file.save()
}

// checkOutputs prunes if asked, and refuses any other case that lacks an output.
func (o *Outcome) checkOutputs(f *file, arm *arm, request Request) error {
	ids := slices.Clone(request.Cases)
	if len(ids) == 0 {
		ids = slices.Concat(f.ids(), arm.ids)
	}
	slices.SortFunc(ids, compareIDs)
	var missing []string
	for _, id := range slices.Compact(ids) {
		outputs, recorded := arm.outputs[id]
		switch {
		case outputs == arm.repeats:
		case request.Prune && !recorded && f.records[id] != nil:
			delete(f.records, id)
			o.Changes = append(o.Changes, Change{ID: id, Action: "removed"})
		default:
			missing = append(missing, strconv.Quote(id))
		}
	}
	if len(missing) == 0 {
		return nil
	}
	const most = 10
	if len(missing) > most {
		missing = append(missing[:most], fmt.Sprintf("and %d more", len(missing)-most))
	}
	return fmt.Errorf("arm %q lacks an output for case %s, so nothing was written; record it again, "+
		"choose other cases with --case, or remove the goldens of retired cases with --prune", arm.name, strings.Join(missing, ", "))
}

func blessCase(ctx context.Context, f *file, arm *arm, id string, outputs []canon.Value, force bool) (Change, error) {
	change, old := Change{ID: id, Action: "added"}, f.golden(id)
	if !old.Empty() {
		change.Action = "changed"
		for _, output := range outputs {
			note, err := arm.difference(ctx, output, old)
			if err != nil {
				return Change{}, err
			}
			change.Note = cmp.Or(change.Note, note)
		}
		if change.Note == "" && !force {
			return Change{}, nil
		}
	}
	golden, err := goldenOf(ctx, arm, outputs)
	if err != nil {
		return Change{}, err
	}
	if canonical, err := canon.Parse(golden); err != nil || bytes.Equal(canonical.Data, old.Data) {
		return Change{}, err
	}
	f.setGolden(id, golden)
	return change, nil
}

// goldenOf gives a repeat a variant of its own only if it fails the earlier ones.
func goldenOf(ctx context.Context, arm *arm, outputs []canon.Value) (golden []byte, err error) {
	var variants []sdk.Value
	for _, output := range outputs {
		if golden != nil {
			// As text, since a golden's keys are not in canonical order.
			if note, err := arm.difference(ctx, output, canon.String(string(golden))); err != nil {
				return nil, err
			} else if note == "" {
				continue
			}
		}
		variants = append(variants, sdk.Value{Kind: sdk.Kind(output.Kind), Data: string(output.Data)})
		if golden, err = replay.Golden(variants...); err != nil {
			return nil, fmt.Errorf("%w; check which field is the output", err)
		}
	}
	return golden, nil
}

func setOf(ids []string) map[string]bool {
	set := map[string]bool{}
	for _, id := range ids {
		set[id] = true
	}
	return set
}
