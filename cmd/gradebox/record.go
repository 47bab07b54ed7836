package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/record"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

func init() {
	const budgets = "Budgets, for this one recording:"
	register(&cli.Command{
		Name:      "record",
		Usage:     "fill an arm's file by running its command, outside the sandbox",
		ArgsUsage: "CAMPAIGN --arm NAME --allow-live",
		Description: `The command gets each case's input on standard input, and prints the output. It may
report a cost with a line "gradebox: cost=0.002" on standard error. Run again, record
makes only the calls that have not finished.

Example:
  gradebox record campaign.toml --arm next --allow-live --jobs 8 --max-cost 5

Exit codes:
  0  every call has finished; those that failed will grade as absent
  2  a budget ran out, every call failed, or bad input`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "arm", Usage: "record the arm of this `NAME`", DefaultText: "the only one with a command"},
			&cli.BoolFlag{Name: "allow-live", Usage: "accept that the command runs with all of your rights", DisableDefaultText: true},
			&cli.BoolFlag{Name: "dry-run", Usage: "print the plan, and run nothing", DisableDefaultText: true},
			&cli.BoolFlag{Name: "retry-failed", Usage: "make the calls that failed again", DisableDefaultText: true},
			&cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Value: 1, Usage: "make `N` calls at once"},
			&cli.DurationFlag{Name: "timeout", Value: 10 * time.Minute, Usage: "kill a call, and all that it started, after `TIME`"},
			jsonFlag(),
			&cli.DurationFlag{Category: budgets, Name: "max-time", Usage: "stop after `TIME`", DefaultText: "no limit"},
			&cli.IntFlag{Category: budgets, Name: "max-calls", Usage: "make at most `N` calls", DefaultText: "no limit"},
			&cli.Float64Flag{Category: budgets, Name: "max-cost", Usage: "start no call once the reported costs reach `X`", DefaultText: "no limit"},
		},
		Action: withCampaign(1, 1, recordArm),
	})
}

func recordArm(c *cli.Context, loaded *campaign.Campaign, common runner.Options) error {
	options := record.Options{
		DryRun: c.Bool("dry-run"), RetryFailed: c.Bool("retry-failed"), Jobs: common.Jobs, Progress: common.Progress,
		Timeout: c.Duration("timeout"), MaxTime: c.Duration("max-time"), MaxCalls: c.Int("max-calls"), MaxCost: c.Float64("max-cost"),
	}
	for flag, positive := range map[string]bool{"timeout": options.Timeout > 0, "max-time": options.MaxTime > 0, "max-calls": options.MaxCalls > 0, "max-cost": options.MaxCost > 0} {
		if c.IsSet(flag) && !positive {
			return fmt.Errorf("--%s must be above 0", flag)
		}
	}
	if !options.DryRun && !c.Bool("allow-live") {
		return errors.New("record runs the campaign's command on this machine, outside the sandbox; see what that is with --dry-run, then accept it with --allow-live")
	}
	done, err := record.Arm(c.Context, loaded, c.String("arm"), options)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Arm %q runs %q into %s", done.Arm, done.Command, done.Path)
	if done.Commit != "" {
		text += ", from commit " + done.Commit
	}
	text += fmt.Sprintf(".\n%d cases × %d repeats: %d calls finished earlier, %d to make.", done.Cases, done.Repeats, done.Earlier, done.Planned)
	if !options.DryRun {
		text += fmt.Sprintf("\nMade %d, of which %d failed, at a reported cost of %.6g.", done.Finished, done.Failed, done.Cost)
	}
	if done.Failed > 0 {
		text += fmt.Sprintf("\nFailures grade as absent; --retry-failed makes those calls again. The first: %s", done.Failure)
	}
	if c.Bool("json") {
		err = printJSON(c, done)
	} else {
		_, err = fmt.Fprintln(c.App.Writer, prose.Printable(text))
	}
	switch {
	case done.Spent != "":
		return cmp.Or(err, fmt.Errorf("inconclusive: %s ran out with %d calls left; record again to go on", done.Spent, done.Planned-done.Finished))
	case done.Failed == done.Cases*done.Repeats:
		return cmp.Or(err, errors.New("every call failed; mend the command, and record again with --retry-failed"))
	}
	return err
}
