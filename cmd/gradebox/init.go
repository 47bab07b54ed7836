package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/scaffold"
	"github.com/gradebox/gradebox/reports/prose"
)

func init() {
	register(&cli.Command{
		Name:      "init",
		Usage:     "write a commented campaign for your files, or a working example",
		ArgsUsage: "[BASELINE [CANDIDATE...]]",
		Description: `Given files of outputs, init finds their fields and guesses a grader. Given none, it
makes up an example. It never overwrites a file.

Example:
  gradebox init old.jsonl new.jsonl --grader py

Exit codes:
  0  the files are written
  2  bad input, or one of the files exists`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "grader", Aliases: []string{"g"}, Usage: "add a starter grader in `LANGUAGE` (py, js or go), or use the built-in of that name"},
			&cli.StringFlag{Name: "cases", Usage: "read the expected values from `FILE`"},
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Value: ".", Usage: "write the campaign to `DIR`"},
			jsonFlag(),
		},
		Action: func(c *cli.Context) error {
			result, err := scaffold.Write(c.Context, scaffold.Request{
				Dir: c.String("out"), Arms: c.Args().Slice(), Cases: c.String("cases"), Grader: c.String("grader"),
			})
			if err != nil {
				return err
			}
			if c.Bool("json") {
				return printJSON(c, result)
			}
			for _, message := range result.Notes {
				note(c, "note: %s", message)
			}
			text := fmt.Sprintf("Wrote %s. Next:\n  %s\n", strings.Join(result.Files, ", "), strings.Join(result.Next, "\n  "))
			_, err = fmt.Fprint(c.App.Writer, prose.Printable(text))
			return err
		},
	})
}
