package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/show"
	"github.com/gradebox/gradebox/reports"
)

// screenful is how many cases show lists on a terminal, unless asked for more.
const screenful = 40

func init() {
	toggle := func(name, usage string) cli.Flag {
		return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
	}
	register(&cli.Command{
		Name:      "show",
		Usage:     "list the cases behind a result",
		ArgsUsage: "[DIR]",
		Description: `DIR is the output folder of a run, gradebox-out by default. With no filter, show lists
every win, loss, shortfall and missing result. It reads the run's inputs again, and
refuses them if they have changed.

Example:
  gradebox show gradebox-out --losses
  gradebox show gradebox-out --case 17

Exit codes:
  0  the cases are listed, even if there are none
  2  bad input, or the inputs have changed since the run`,
		Flags: append([]cli.Flag{
			toggle("losses", "cases that are worse than the baseline's, or fall short of the gate"),
			toggle("wins", "cases that are better than the baseline's"),
			toggle("missing", "cases with no score"),
			&cli.StringSliceFlag{Name: "case", Usage: "the case with this `ID`, in full", KeepSpace: true},
			&cli.StringSliceFlag{Name: "arm", Usage: "only the arm with this `NAME`", KeepSpace: true},
			&cli.StringSliceFlag{Name: "metric", Usage: "only the metric with this `NAME`", KeepSpace: true},
			toggle("val", "val cases too; tuning on them spoils the verdict"),
			&cli.StringFlag{Name: "format", Value: "table", Usage: "print as `FORMAT`: table, jsonl or csv"},
			jsonFlag(),
			&cli.UintFlag{Name: "limit", Usage: "list at most `N`; 0 for all", DefaultText: "40 in a table on a terminal, else all"},
		}, ceilingFlags()...),
		Action: showCases,
	})
}

func showCases(c *cli.Context) error {
	if err := wantArgs(c, 0, 1); err != nil {
		return err
	}
	if c.Bool("json") && c.IsSet("format") {
		return errors.New("--json and --format are two formats; give one")
	}
	options, err := runnerOptions(c)
	if err != nil {
		return err
	}
	options.Note = nil // the run has said all that
	if terminalOf(options.Stdin).Width > 0 {
		options.Stdin = strings.NewReader("") // a keyboard cannot repeat what the run read from a pipe
	}
	run, err := show.Open(c.Context, cmp.Or(c.Args().First(), "gradebox-out"), options)
	if err != nil {
		return err
	}
	defer run.Close()
	query := caseQuery(c)
	if err := run.Narrow(&query, c.StringSlice("case"), c.StringSlice("arm"), c.StringSlice("metric")); err != nil {
		return err
	}
	tally, err := reports.WriteCases(c.App.Writer, run.Report, run.Results, query)
	switch {
	case err != nil:
		return err
	case tally == reports.CaseTally{}:
		note(c, "No case matches.")
	case tally.OverLimit > 0:
		note(c, "%d more; --limit 0 lists them all, and --case ID shows one in full.", tally.OverLimit)
	}
	if tally.Withheld > 0 {
		note(c, "Matches among val cases are left out (%d); --val lists them.", tally.Withheld)
	}
	return nil
}

func caseQuery(c *cli.Context) reports.CaseQuery {
	query := reports.CaseQuery{Val: c.Bool("val"), Limit: int(c.Uint("limit")), Format: c.String("format"), Terminal: terminalOf(c.App.Writer)}
	for flag, outcomes := range map[string]reports.Outcome{"losses": reports.Loss | reports.Shortfall, "wins": reports.Win, "missing": reports.Missing} {
		if c.Bool(flag) {
			query.Outcomes |= outcomes
		}
	}
	if c.Bool("json") {
		query.Format = "json"
	}
	if !c.IsSet("limit") && !c.IsSet("case") && query.Format == "table" && query.Terminal.Width > 0 {
		query.Limit = screenful
	}
	return query
}
