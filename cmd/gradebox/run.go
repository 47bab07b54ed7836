package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

const verdictExitCodes = `Exit codes:
  0  nominated, or there is no gate and nothing is missing
  1  culled or indeterminate
  2  inconclusive, or bad input`

func init() {
	register(&cli.Command{
		Name:      "run",
		Usage:     "grade a campaign, apply its gates and write the report",
		ArgsUsage: "CAMPAIGN",
		Description: `Run again with the same --out, it grades only what is new or unfinished.

Example:
  gradebox run campaign.toml --out results

` + verdictExitCodes,
		Flags: slices.Concat([]cli.Flag{
			outFlag(), jsonFlag(), freshFlag(),
			&cli.StringFlag{Name: "shard", Usage: "grade only part `I/N` of the cases, from 0/N, for merge"},
		}, gradingFlags(), ceilingFlags()),
		Before: func(c *cli.Context) error {
			if c.NArg() > 1 && filepath.Ext(c.Args().First()) != ".toml" {
				return errors.New("run takes one campaign file; " + compareHint)
			}
			return nil
		},
		Action: withCampaign(1, 1, func(c *cli.Context, loaded *campaign.Campaign, options runner.Options) error {
			job := jobOf(c, options)
			if err := textFlag(c, "shard", &job.Shard); err != nil {
				return err
			}
			return runJob(c, loaded, job)
		}),
	})
}

func freshFlag() cli.Flag {
	return &cli.BoolFlag{Name: "fresh", Usage: "grade everything again, whatever --out has saved", DisableDefaultText: true}
}

func jobOf(c *cli.Context, options runner.Options) runner.Job {
	return runner.Job{Options: options, Out: c.String("out"), Fresh: c.Bool("fresh"), Discard: true}
}

// runJob runs a campaign, and prints the outcome.
func runJob(c *cli.Context, loaded *campaign.Campaign, job runner.Job) error {
	outcome, err := lineage.Run(c.Context, loaded, job)
	if err != nil {
		return err
	}
	defer outcome.Close()
	switch {
	case outcome.Report == nil && c.Bool("json"):
		return printJSON(c, map[string]any{"shard": job.Shard, "fingerprint": outcome.Fingerprint(), "graded": outcome.Graded})
	case outcome.Report == nil:
		_, err = fmt.Fprintf(c.App.Writer, "Shard %s is done, with %d rows graded now. Join the shards with `gradebox merge`.\n", c.String("shard"), outcome.Graded)
		return err
	case c.Bool("json"):
		err = outcome.Report.WriteJSON(c.App.Writer)
	default:
		err = printTable(c, outcome.Report, outcome.Rows)
	}
	if err != nil {
		return err
	}
	return exitCode(outcome.Report.ExitCode())
}
