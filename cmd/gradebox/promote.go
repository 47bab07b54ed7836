package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

func init() {
	register(&cli.Command{
		Name:      "promote",
		Usage:     "make a nominated arm the incumbent",
		ArgsUsage: "CAMPAIGN ARM --reason TEXT",
		Description: `ARM is the latest candidate of that name that run or graft booked. It is graded
afresh, and must be nominated against the present incumbent, within the error budget.

Example:
  gradebox promote campaign.toml next --reason "better on refunds, and no dearer"

Exit codes:
  0  promoted
  1  refused: not nominated, the incumbent has moved, drift, or an overdrawn budget
  2  bad input, a blank reason, or a campaign that is not sealed`,
		Flags: append([]cli.Flag{reasonFlag("why it is promoted"), jsonFlag()}, gradingFlags()...),
		Action: withCampaign(2, 2, func(c *cli.Context, loaded *campaign.Campaign, options runner.Options) error {
			row, standing, err := lineage.Promote(c.Context, loaded, c.Args().Get(1), c.String("reason"), options)
			return printBooked(c, row, standing, err)
		}),
	})
}
