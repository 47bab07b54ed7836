package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/adhoc"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

func init() {
	text := func(category, name, usage string) cli.Flag {
		return &cli.StringFlag{Category: category, Name: name, Usage: usage}
	}
	list := func(category, name, usage string) cli.Flag {
		return &cli.StringSliceFlag{Category: category, Name: name, Usage: usage, KeepSpace: true}
	}
	const sources, grader, gate = "Sources:", "Grader:", "Gate:"
	register(&cli.Command{
		Name:      "compare",
		Usage:     "compare files of outputs, with no campaign file",
		ArgsUsage: "[NAME=]BASELINE [NAME=]CANDIDATE... --grader USE",
		Description: `Each flag sets the campaign key of its name. To aim --field, --where, --records or
--format at one arm, or at the cases, start its value with "NAME:" or "cases:".

Example:
  gradebox compare old.jsonl new.jsonl --grader number --field output=response.text

` + verdictExitCodes,
		Flags: slices.Concat([]cli.Flag{
			outFlag(), jsonFlag(), freshFlag(),
			text("", "save", "also write the campaign to a new `FILE`"),
			list(sources, "cases", "read the cases from `FILE`"),
			list(sources, "field", "say where a field is: `NAME=PATH`"),
			list(sources, "where", "keep only the arms' records with `PATH=VALUE`"),
			list(sources, "records", "the `PATH` of the arms' records in a JSON document"),
			list(sources, "format", "the arms' `FORMAT`, where the extension does not tell"),
			text(sources, "repeats", "each case should have `N` repeats"),
			&cli.StringFlag{Category: grader, Name: "grader", Aliases: []string{"g"}, Usage: "`USE` a built-in (see gradebox graders), or a .wasm, .py, .js or .ts file"},
			list(grader, "option", "give the grader an option: `KEY=VALUE`"),
			list(grader, "include", "let a script import from `DIR`"),
			text(grader, "output", "grade this `FIELD`"),
			text(grader, "expected", "give the grader this `FIELD` as the expected value"),
			text(grader, "range", "scores run from `LOW,HIGH`, or have no bounds: none"),
			text(grader, "better", "which `WAY` is better: higher or lower"),
			text(grader, "reduce", "`HOW` to reduce a case's repeats: mean, pass@K or pass^K"),
			text(grader, "on-failure", "`WHAT` a failed grading is: missing or worst"),
			text(gate, "min-effect", "a candidate must be better by more than `X`"),
			text(gate, "margin", "a candidate must be no worse than `X`"),
			text(gate, "at-least", "an arm's own metric must be at least `X`"),
			text(gate, "at-most", "an arm's own metric must be at most `X`"),
			text(gate, "half-width", "the interval must be no wider than `X` either side"),
			text(gate, "method", "judge by another `METHOD`: t or fixed"),
			text(gate, "alpha", "the error budget `X`"),
			text(gate, "looks", "the data will be judged `N` times"),
		}, gradingFlags()),
		Action: compare,
	})
}

func compare(c *cli.Context) error {
	if err := wantArgs(c, 1, -1); err != nil {
		return err
	}
	if !c.IsSet("grader") {
		return errors.New("compare needs --grader: try exact or number, or list them all with `gradebox graders`")
	}
	flags := adhoc.Flags{}
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		if _, isList := flag.(*cli.StringSliceFlag); isList {
			flags[name] = c.StringSlice(name)
		} else if c.IsSet(name) {
			flags[name] = []string{c.String(name)}
		}
	}
	built, err := adhoc.Campaign(c.Args().Slice(), flags)
	if err != nil {
		return err
	}
	if c.IsSet("save") {
		if err := saveCampaign(built, c.String("save")); err != nil {
			return err
		}
	}
	return withOptions(c, func(options runner.Options) error { return runJob(c, built, jobOf(c, options)) })
}

func saveCampaign(built *campaign.Campaign, path string) error {
	text, err := adhoc.Relocate(built, filepath.Dir(path)).Encode()
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err == nil && !slices.Equal(old, text) {
		return fmt.Errorf("%s exists, and --save never overwrites; remove it, or choose another name", path)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666))
}
