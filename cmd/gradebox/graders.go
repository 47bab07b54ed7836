package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/graders/builtin"
	"github.com/gradebox/gradebox/graders/spell"
	"github.com/gradebox/gradebox/internal/manual"
)

func init() {
	register(&cli.Command{
		Name:      "graders",
		Usage:     "list the built-in graders, or describe one",
		ArgsUsage: "[NAME]",
		Description: `Example:
  gradebox graders number

Exit codes:
  0  done
  2  no built-in has that name`,
		Flags:  []cli.Flag{jsonFlag()},
		Action: listGraders,
	})
}

func listGraders(c *cli.Context) error {
	if err := wantArgs(c, 0, 1); err != nil {
		return err
	}
	text, document := manual.List(), any(builtin.Catalog())
	if name := c.Args().First(); name != "" {
		entry, ok := builtin.Lookup(name)
		if !ok {
			return fmt.Errorf("no built-in grader is named %q: %s", name, spell.Advice(name, builtin.Names()))
		}
		text, document = manual.Describe(entry), entry
	}
	if c.Bool("json") {
		return printJSON(c, document)
	}
	_, err := fmt.Fprint(c.App.Writer, text)
	return err
}
