package main

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/bundle"
	"github.com/gradebox/gradebox/reports/prose"
)

func init() {
	register(&cli.Command{
		Name:      "unpack",
		Usage:     "verify a bundle, then write it out as a campaign folder",
		ArgsUsage: "FILE -o DIR",
		Description: `It checks what inspect --allow-claims does, and writes nothing unless that passes.
DIR must be new or empty.

Example:
  gradebox unpack result.tar.zst -o result

Exit codes:
  0  verified and written
  1  the bundle is not what it claims
  2  it is unreadable or over a cap, or DIR is in use`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "write the members into `DIR`"},
			jsonFlag(),
		}, inspectionFlags()...),
		Action: func(c *cli.Context) error {
			options, err := inspectOptions(c)
			if err := cmp.Or(wantArgs(c, 1, 1), wantOut(c), err); err != nil {
				return err
			}
			var finish func()
			options.Progress, finish = showProgress(c)
			in, err := bundle.Unpack(c.Context, c.Args().First(), c.String("out"), options)
			finish()
			defer in.Close()
			if err := cmp.Or(bundleError(err), printInspection(c, in, err)); err != nil || c.Bool("json") {
				return err
			}
			_, err = fmt.Fprintln(c.App.Writer, "Unpacked into", prose.Printable(c.String("out")))
			return err
		},
	})
}
