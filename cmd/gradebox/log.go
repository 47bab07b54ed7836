package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/reports/prose"
)

func init() {
	register(&cli.Command{
		Name:      "log",
		Usage:     "show a sealed campaign's ledger",
		ArgsUsage: "[CAMPAIGN]",
		Description: `Example:
  gradebox log campaign.toml --summary

Exit codes:
  0  shown
  2  not sealed, or the ledger is damaged`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "summary", Usage: "count how the tries ended", DisableDefaultText: true},
			jsonFlag(),
		},
		Action: func(c *cli.Context) error {
			if err := wantArgs(c, 0, 1); err != nil {
				return err
			}
			if c.Bool("summary") {
				return logSummary(c)
			}
			return logRows(c)
		},
	})
}

func logRows(c *cli.Context) error {
	var text strings.Builder
	var rows []json.RawMessage
	standing, err := lineage.Log(c.Args().First(), func(row *ledger.Row, line []byte) {
		if c.Bool("json") {
			rows = append(rows, bytes.TrimSpace(line))
		} else {
			fmt.Fprintf(&text, "%4d  %s  %-7s  %s\n", row.Number, row.Time.Format(time.RFC3339), row.Kind, lineage.Describe(row))
		}
	})
	if err != nil {
		return err
	} else if c.Bool("json") {
		return printJSON(c, map[string]any{"rows": rows, "standing": standing})
	}
	_, err = fmt.Fprintln(c.App.Writer, prose.Printable(text.String()+standing.String()+"."))
	return err
}

func logSummary(c *cli.Context) error {
	var summary lineage.Summary
	standing, err := lineage.Log(c.Args().First(), summary.Add)
	if err != nil {
		return err
	} else if c.Bool("json") {
		return printJSON(c, map[string]any{"tries": summary.Endings(), "promotions": summary.Promotions, "standing": standing})
	}
	text := "tries  how they ended\n"
	for _, ending := range summary.Endings() {
		text += fmt.Sprintf("%5d  %s\n", ending.Tries, ending.Outcome)
	}
	_, err = fmt.Fprintln(c.App.Writer, prose.Printable(fmt.Sprintf("%sPromotions: %d. %v.", text, summary.Promotions, standing)))
	return err
}
