package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/adhoc"
	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/internal/plan"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/statsgate"
)

// guessFlags stand in for what a campaign would say.
var guessFlags = []string{"rate", "sd", "range", "cases", "alpha", "candidates", "gates", "looks"}

func init() {
	const noData = "Without a campaign:"
	register(&cli.Command{
		Name:      "plan",
		Usage:     "say how many cases a decision needs",
		ArgsUsage: "[CAMPAIGN]",
		Description: `It grades a campaign as a pilot and writes nothing. With no data yet, guess
the pass rate or the standard deviation.

Examples:
  gradebox plan campaign.toml --effect 0.02
  gradebox plan --rate 0.8 --half-width 0.05
  gradebox plan --sd 0.4 --cases 200

Exit codes:
  0  here is the plan
  2  bad input, or too little data to plan from`,
		Flags: slices.Concat([]cli.Flag{
			&cli.Float64Flag{Name: "half-width", Usage: "find the cases for an interval of `W` either side", DefaultText: "the gate's"},
			&cli.Float64Flag{Name: "effect", Usage: "find the cases to show an effect of `E` beyond the threshold", DefaultText: "none"},
			&cli.Float64Flag{Name: "power", Value: statsgate.DefaultPower, Usage: "the chance `P` of showing an effect"},
			&cli.StringFlag{Name: "metric", Usage: "plan the metric `NAME`", DefaultText: "the gated ones"},
			jsonFlag(),
			&cli.Float64Flag{Category: noData, Name: "rate", Usage: "the expected pass `RATE`, from 0 to 1", DefaultText: "none"},
			&cli.Float64Flag{Category: noData, Name: "sd", Usage: "the `SD` of a case's score, or of its difference between two arms", DefaultText: "none"},
			&cli.StringFlag{Category: noData, Name: "range", Value: "0,1", Usage: "with --sd, scores run from `LOW,HIGH`"},
			&cli.IntFlag{Category: noData, Name: "cases", Usage: "say what `N` cases can show", DefaultText: "none"},
			&cli.Float64Flag{Category: noData, Name: "alpha", Value: reports.Stats{}.WithDefaults().Alpha, Usage: "the error budget `A`"},
			&cli.IntFlag{Category: noData, Name: "candidates", Value: 1, Usage: "`N` candidates share alpha"},
			&cli.IntFlag{Category: noData, Name: "gates", Value: 1, Usage: "`N` gates share alpha"},
			&cli.IntFlag{Category: noData, Name: "looks", Value: 1, Usage: "`N` looks share alpha"},
		}, gradingFlags(), ceilingFlags()),
		Action: planAction,
	})
}

func planAction(c *cli.Context) error {
	if err := wantArgs(c, 0, 1); err != nil {
		return err
	}
	for _, name := range []string{"half-width", "effect", "cases", "alpha", "candidates", "gates", "looks"} {
		if x := c.Float64(name); c.IsSet(name) && (!(x > 0) || math.IsInf(x, 0)) {
			return fmt.Errorf("--%s must be a number above 0", name)
		}
	}
	target := plan.Target{HalfWidth: c.Float64("half-width"), Effect: c.Float64("effect"), Power: c.Float64("power")}
	if !(target.Power >= 0.5 && target.Power < 1) {
		return errors.New("--power must be at least 0.5 and below 1: write 80% as 0.8")
	}
	makePlan := planFromGuess
	if c.NArg() == 1 {
		makePlan = planFromCampaign
	}
	p, err := makePlan(c, target)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = printJSON(c, p)
	} else {
		_, err = fmt.Fprint(c.App.Writer, prose.Printable(p.String()))
	}
	if err == nil && !slices.ContainsFunc(p.Forecasts, func(f plan.Forecast) bool { return f.SD != nil }) {
		return exitCannotAnswer
	}
	return err
}

func planFromCampaign(c *cli.Context, target plan.Target) (p *plan.Plan, err error) {
	if i := slices.IndexFunc(guessFlags, c.IsSet); i >= 0 {
		return nil, fmt.Errorf("--%s is for planning with no data; leave out either it or the campaign", guessFlags[i])
	}
	loaded, err := lineage.Load(c.Args().First())
	if err != nil {
		return nil, err
	}
	err = withOptions(c, func(options runner.Options) error {
		dataset, err := runner.Open(c.Context, loaded, options)
		if err != nil {
			return err
		}
		defer dataset.Close()
		results, err := dataset.Grade(c.Context)
		if err == nil {
			p, err = plan.FromResults(results, c.String("metric"), target)
		}
		return loaded.Locate(err)
	})
	return p, err
}

func planFromGuess(c *cli.Context, target plan.Target) (*plan.Plan, error) {
	guess := plan.Guess{
		Cases: c.Int("cases"), Candidates: c.Int("candidates"), Gates: c.Int("gates"),
		Stats: reports.Stats{Alpha: c.Float64("alpha"), Looks: c.Int("looks")},
	}
	switch {
	case c.IsSet("rate") == c.IsSet("sd"):
		return nil, usageError(c, errors.New("give a campaign, or one of --rate and --sd"), false)
	case c.IsSet("metric"):
		return nil, errors.New("--metric needs a campaign")
	case c.IsSet("rate") && c.IsSet("range"):
		return nil, errors.New("--rate is for scores of 0 or 1; with --range, give --sd")
	case c.IsSet("rate"):
		guess.Rate = new(c.Float64("rate"))
	default:
		guess.SD = new(c.Float64("sd"))
	}
	var limits campaign.Range
	if err := limits.UnmarshalTOML(adhoc.Value("[" + strings.Trim(c.String("range"), "[]") + "]")); err != nil {
		return nil, errors.New("--range must be the lowest and highest score, such as 0,5; for unbounded scores, give the widest that you expect")
	}
	guess.Range = statsgate.Range{Min: limits.Low, Max: limits.High}
	return plan.FromGuess(guess, target)
}
