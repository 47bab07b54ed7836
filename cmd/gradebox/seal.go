package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

func init() {
	register(&cli.Command{
		Name:      "seal",
		Usage:     "fix what a campaign measures, and start its ledger",
		ArgsUsage: "CAMPAIGN",
		Description: `Records the fingerprint and the files of [seal] globs in .gradebox/, beside the
campaign, and stores the baseline there as the incumbent.

Example:
  gradebox seal campaign.toml

Exit codes:
  0  sealed
  1  refused: the baseline is a candidate, which only promote may install
  2  bad input, or sealed already and no --reason`,
		Flags: append([]cli.Flag{reasonFlag("why it is sealed again"), jsonFlag()}, gradingFlags()...),
		Action: withCampaign(1, 1, func(c *cli.Context, loaded *campaign.Campaign, options runner.Options) error {
			row, standing, err := lineage.Seal(c.Context, loaded, c.String("reason"), options)
			return printBooked(c, row, standing, err)
		}),
	})
}

func reasonFlag(what string) cli.Flag {
	return &cli.StringFlag{Name: "reason", Usage: "`TEXT` for the ledger: " + what}
}

// printBooked prints the row that a command added to the ledger, or returns why it added none.
func printBooked(c *cli.Context, row *ledger.Row, standing lineage.Standing, err error) error {
	switch {
	case errors.As(err, &lineage.Refusal{}):
		return refusal{err}
	case err != nil:
		return err
	case c.Bool("json"):
		return printJSON(c, map[string]any{"row": row, "standing": standing})
	}
	_, err = fmt.Fprintln(c.App.Writer, prose.Printable(fmt.Sprintf("Row %d, %s: %s\n%v.", row.Number, row.Kind, lineage.Describe(row), standing)))
	return err
}
