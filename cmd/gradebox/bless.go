package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/golden"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

func init() {
	register(&cli.Command{
		Name:      "bless",
		Usage:     "make an arm's transcripts the goldens of a replay gate",
		ArgsUsage: "CAMPAIGN",
		Description: `Writes the file that [[cases]] names, and prints what changed. A golden that the
output still passes is left as it is, unless --case names it.

Example:
  gradebox bless campaign.toml --case refund-late

Exit codes:
  0  the goldens are up to date
  2  an output is missing, or bad input; nothing was written`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "arm", Usage: "take the outputs of the arm `NAME`", DefaultText: "the first"},
			&cli.StringSliceFlag{Name: "case", Usage: "bless only the case `ID`; may be repeated"},
			&cli.BoolFlag{Name: "prune", Usage: "remove the goldens of cases that the arm no longer has", DisableDefaultText: true},
			jsonFlag(),
		},
		Action: withCampaign(1, 1, bless),
	})
}

func bless(c *cli.Context, loaded *campaign.Campaign, options runner.Options) error {
	request := golden.Request{Options: options, Arm: c.String("arm"), Cases: c.StringSlice("case"), Prune: c.Bool("prune")}
	outcome, err := golden.Bless(c.Context, loaded, request)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c, outcome)
	}
	var text strings.Builder
	counts := map[string]int{}
	for _, change := range outcome.Changes {
		counts[change.Action]++
		line := fmt.Sprintf("%-8s %s", change.Action, change.ID)
		if change.Note != "" {
			line += ": " + change.Note
		}
		fmt.Fprintln(&text, strings.ReplaceAll(line, "\n", `\n`))
	}
	fmt.Fprintf(&text, "%s, from arm %s: %d added, %d changed, %d removed, %d unchanged\n",
		outcome.Path, outcome.Arm, counts["added"], counts["changed"], counts["removed"], outcome.Unchanged)
	_, err = fmt.Fprint(c.App.Writer, prose.Printable(text.String()))
	return err
}
