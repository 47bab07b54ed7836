package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/reports/prose"
)

func init() {
	register(&cli.Command{
		Name:      "audit",
		Usage:     "check a campaign against its seal, and the ledger against its hashes",
		ArgsUsage: "CAMPAIGN",
		Description: `Given a copy of the .gradebox folder in place of a campaign, it checks that backup.

Example:
  gradebox audit campaign.toml

Exit codes:
  0  sound
  1  something drifted or is damaged
  2  not sealed`,
		Flags:  append([]cli.Flag{jsonFlag()}, gradingFlags()...),
		Action: audit,
	})
}

func audit(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	options, err := runnerOptions(c)
	if err != nil {
		return err
	}
	found, err := lineage.Check(c.Context, c.Args().First(), options)
	if err != nil {
		return err
	}
	code, text := exitYes, "Sound: the campaign matches its seal, and the ledger its hashes."
	if len(found.Faults) > 0 {
		code, text = exitNo, "The audit failed:\n  "+strings.Join(found.Faults, "\n  ")
	} else if found.LedgerOnly {
		text = "Sound: the ledger and the stored arms match their hashes. No campaign was checked."
	}
	if found.Standing != nil {
		text += fmt.Sprintf("\nRow %d is the last, with the hash %s.\n%v.", found.Rows, found.Head, found.Standing)
	}
	if c.Bool("json") {
		err = printJSON(c, found)
	} else {
		_, err = fmt.Fprintln(c.App.Writer, prose.Printable(text))
	}
	if err != nil {
		return err
	}
	return code
}
