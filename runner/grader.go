package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/campaign"
)

// DefaultCeiling is the most that a packed campaign may ask for unless told otherwise.
var DefaultCeiling = campaign.Limits{Memory: 1 << 30, Fuel: 100_000_000_000, Timeout: campaign.Duration(time.Minute)}

// ErrOverCeiling is the fault of a packed campaign that asks for more than [Options.Ceiling].
var ErrOverCeiling = errors.New("the bundle asks for more than is allowed here")

// A grader is a loaded grader with its settings, every default filled in.
type grader struct {
	*graders.Grader
	at      campaign.Key
	scale   reports.Grader
	options canon.Value
	limits  graders.Limits

	output, expected, input field
}

func (g *grader) fields() [3]*field { return [3]*field{&g.output, &g.expected, &g.input} }

func (d *Dataset) replays() bool {
	return slices.ContainsFunc(d.graders, func(g *grader) bool { return g.scale.Replay })
}

// loadGraders compiles the graders side by side, and returns the first one's fault.
func (d *Dataset) loadGraders(ctx context.Context) error {
	loaded := make([]*grader, len(d.Campaign.Graders))
	faults := make([]error, len(loaded))
	var group errgroup.Group
	group.SetLimit(d.options.Jobs)
	for i := range loaded {
		group.Go(func() error {
			loaded[i], faults[i] = d.loadGrader(ctx, i)
			return nil
		})
	}
	_ = group.Wait()
	for _, g := range loaded {
		if g != nil {
			d.graders = append(d.graders, g)
		}
	}
	return cmp.Or(faults...)
}

// loadGrader returns whatever it loaded, even with an error, for it to be closed.
func (d *Dataset) loadGrader(ctx context.Context, i int) (_ *grader, err error) {
	c := d.Campaign
	settings, g := c.Graders[i], &grader{at: campaign.Key{"grader", i}}
	if len(settings.Options) > 0 {
		if g.options, err = canon.From(settings.Options); err != nil {
			return nil, c.Errorf(append(g.at, "options"), "options: %w", err)
		}
	}
	if g.limits, err = d.limits(append(g.at, "limits"), settings.Limits); err != nil {
		return nil, err
	}
	spec := graders.Spec{Use: settings.Use, Dir: c.Dir, Options: g.options, Include: settings.Include, Limits: g.limits, Confined: c.Packed != nil}
	if g.Grader, err = graders.Load(ctx, spec); err != nil {
		return nil, c.Errorf(append(g.at, blamedKey(settings, err)...), "%w", err)
	}
	info := g.Info()
	g.scale = scaleOf(settings, info)
	switch {
	case g.scale.WorstOnFailure && (g.scale.Range.Kind == reports.Unbounded || info.Corpus != ""):
		return g, c.Errorf(append(g.at, "on_failure"), "grader %q has no worst score to give a failure; write on_failure = \"missing\", or declare a range", settings.Name)
	case settings.Expected != "" && !info.TakesExpected:
		return g, c.Errorf(append(g.at, "expected"), "grader %q takes no expected value; remove this key", settings.Name)
	case settings.Input != "" && !info.TakesInput:
		return g, c.Errorf(append(g.at, "input"), "grader %q takes no input; remove this key", settings.Name)
	}
	g.output = field{name: cmp.Or(settings.Output, "output"), needed: true}
	if info.TakesExpected {
		g.expected = field{name: cmp.Or(settings.Expected, "expected"), needed: info.NeedsExpected || settings.Expected != ""}
	}
	if info.TakesInput {
		g.input = field{name: cmp.Or(settings.Input, "input"), needed: info.NeedsInput || settings.Input != ""}
	}
	return g, nil
}

// blamedKey returns the option that a grader's refusal quotes, or else its use.
func blamedKey(settings campaign.Grader, err error) campaign.Key {
	for _, word := range wordsOf(err.Error()) {
		if _, isOption := settings.Options[word]; isOption {
			return campaign.Key{"options", word}
		}
	}
	return campaign.Key{"use"}
}

// limits completes a grader's or program's own caps from the campaign's.
func (d *Dataset) limits(at campaign.Key, own campaign.Limits) (graders.Limits, error) {
	c, most := d.Campaign, d.options.Ceiling
	asked := own.Or(c.Limits).Or(campaign.Limits{Memory: graders.DefaultMemory})
	if c.Packed != nil {
		over := ""
		switch {
		case asked.Memory > most.Memory:
			over = fmt.Sprintf("memory %v", asked.Memory)
		case asked.Fuel > most.Fuel:
			over = fmt.Sprintf("fuel %d", asked.Fuel)
		case asked.Timeout > most.Timeout:
			over = fmt.Sprintf("timeout %v", time.Duration(asked.Timeout))
		}
		if over != "" {
			return graders.Limits{}, c.Errorf(at, "%w: %s for each record; if you accept that, pass --allow-%[2]s", ErrOverCeiling, over)
		}
		asked.Timeout = most.Timeout
	}
	return graders.Limits{Memory: uint64(asked.Memory), Fuel: uint64(asked.Fuel), Timeout: time.Duration(asked.Timeout)}, nil
}

// scaleOf says how a grader's scores are to be read. The campaign's word wins over the grader's.
func scaleOf(settings campaign.Grader, info graders.Info) reports.Grader {
	scale := reports.Grader{
		Name:           settings.Name,
		Use:            info.Name,
		Lower:          settings.Better == "lower",
		Reduce:         cmp.Or(settings.Reduce, "mean"),
		Recorded:       info.Recorded,
		Replay:         info.Replay,
		WorstOnFailure: settings.OnFailure == "worst" || settings.OnFailure == "" && info.OnFailureWorst,
		Corpus:         info.Corpus,
		Parts:          info.Parts,
	}
	switch declared := settings.Range; {
	case declared != nil && declared.None:
		scale.Range.Kind = reports.Unbounded
	case declared != nil:
		scale.Range = reports.Range{Kind: reports.Bounded, Min: declared.Low, Max: declared.High}
	case info.Range != nil:
		scale.Range = reports.Range{Kind: reports.Bounded, Min: info.Range[0], Max: info.Range[1]}
	case !info.Recorded:
		scale.Range = reports.Range{Kind: reports.Bounded, Max: 1}
	}
	return scale
}
