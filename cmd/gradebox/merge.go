package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

func init() {
	register(&cli.Command{
		Name:      "merge",
		Usage:     "join the shards of a run, then apply the gates",
		ArgsUsage: "CAMPAIGN DIR...",
		Description: `Each DIR is the --out of a run with --shard. The shards' scores are trusted, not graded again.

Example:
  gradebox merge campaign.toml shards/* --out results

` + verdictExitCodes + ": a gap, a conflict, another fingerprint",
		Flags: slices.Concat([]cli.Flag{outFlag(), jsonFlag()}, gradingFlags(), ceilingFlags()),
		Action: func(c *cli.Context) error {
			if err := wantArgs(c, 2, -1); err != nil {
				return err
			}
			loaded, err := campaign.Load(c.Args().First())
			if err != nil {
				return err
			}
			note(c, "note: merge trusts the shards' scores; only `gradebox run` and `gradebox inspect` grade")
			return runJob(c, loaded, runner.Job{Merge: c.Args().Tail()})
		},
	})
}
