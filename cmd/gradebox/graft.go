package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/reports/prose"
)

func init() {
	register(&cli.Command{
		Name:      "graft",
		Usage:     "judge a peer's arm here, against the local incumbent",
		ArgsUsage: "BUNDLE CAMPAIGN",
		Description: `The bundle must pass inspect, and have the sealed fingerprint. The peer's numbers
are booked as a claim: the verdict comes from grading here, on the local cases.

Example:
  gradebox graft theirs.tar.zst campaign.toml --arm next

Exit codes:
  0  nominated
  1  culled, indeterminate or quarantined
  2  inconclusive or pending; or the file is unreadable, or decided already`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "arm", Usage: "graft the bundle's arm of this `NAME`", DefaultText: "its only candidate"},
			outFlag(), jsonFlag(),
		}, slices.DeleteFunc(inspectionFlags(), func(flag cli.Flag) bool { return flag.Names()[0] == "quick" })),
		Action: graft,
	})
}

func graft(c *cli.Context) error {
	inspection, err := inspectOptions(c)
	if err := cmp.Or(wantArgs(c, 2, 2), err); err != nil {
		return err
	}
	loaded, err := lineage.Load(c.Args().Get(1))
	if err != nil {
		return err
	}
	var finish func()
	inspection.Progress, finish = showProgress(c)
	grafted, err := lineage.Graft(c.Context, c.Args().First(), loaded, lineage.GraftOptions{InspectOptions: inspection, Arm: c.String("arm"), Out: c.String("out")})
	if finish(); err != nil {
		return err
	}
	document := map[string]any{"outcome": grafted.Outcome, "bundle": grafted.Bundle, "arm": grafted.Arm, "claim": grafted.Claim}
	code, text := exitCannotAnswer, fmt.Sprintf("Graft: %s (%s): %v", grafted.Outcome, grafted.Check, grafted.Why)
	if grafted.Outcome == lineage.Quarantined {
		code = exitNo
	}
	if run := grafted.Run; run != nil {
		defer run.Close()
		code, document["report"], document["standing"] = exitCode(run.Report.ExitCode()), run.Report, grafted.Standing
		text = fmt.Sprintf("\nGraft: %s. The peer claimed %s for %q.\n%v.", grafted.Outcome, cmp.Or(grafted.Claim.Verdict, "no verdict"), grafted.Arm, grafted.Standing)
		if !c.Bool("json") {
			err = printTable(c, run.Report, run.Rows)
		}
	} else {
		document["check"], document["reason"] = grafted.Check, grafted.Why.Error()
	}
	if c.Bool("json") {
		return cmp.Or[error](printJSON(c, document), code)
	}
	_, printErr := fmt.Fprintln(c.App.Writer, prose.Printable(text))
	return cmp.Or[error](err, printErr, code)
}
