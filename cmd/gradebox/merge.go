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
		Action: withCampaign(2, -1, func(c *cli.Context, loaded *campaign.Campaign, options runner.Options) error {
			note(c, "note: merge trusts the shards' scores, and grades nothing")
			job := jobOf(c, options)
			job.Merge = c.Args().Tail()
			return runJob(c, loaded, job)
		}),
	})
}
