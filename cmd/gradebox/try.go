package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/internal/adhoc"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/runner/campaign"
)

func init() {
	flags := []cli.Flag{
		jsonFlag(),
		&cli.StringSliceFlag{Name: "option", Usage: "give the grader an option: `KEY=VALUE`", KeepSpace: true},
		&cli.StringSliceFlag{Name: "include", Usage: "let a script import from `DIR`", KeepSpace: true},
		&cli.StringFlag{Category: "Limits:", Name: "memory", Usage: "cap the grader's memory at `SIZE`"},
		&cli.Uint64Flag{Category: "Limits:", Name: "fuel", Usage: "cap its fuel at `N`", DefaultText: "as in a campaign"},
		&cli.StringFlag{Category: "Limits:", Name: "timeout", Usage: "cap its wall-clock `TIME`"},
	}
	for _, field := range []string{"output", "expected", "input"} {
		flags = append(flags,
			&cli.StringFlag{Category: "The record:", Name: field, Usage: "the " + field + " field, as `TEXT`"},
			&cli.StringFlag{Category: "The record:", Name: field + "-json", Usage: "the " + field + " field, as `JSON`"})
	}
	register(&cli.Command{
		Name:      "try",
		Usage:     "grade one value, and show what the grader said and used",
		ArgsUsage: "USE --output TEXT [--expected TEXT]",
		Description: `USE is a built-in (see gradebox graders), or a .wasm, .py, .js or .ts file.

Example:
  gradebox try number --output 'It costs $1,250.' --expected 1250
  gradebox try f1 --output 'in Paris' --expected-json '["Paris", "France"]'

Exit codes:
  0  the grader gave a score, whatever it is
  2  the result is missing, or bad input`,
		Flags:  flags,
		Action: try,
	})
}

func try(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	var in graders.Input
	spec, err := graderSpec(c)
	err = cmp.Or(err, fieldFlag(c, "output", &in.Output), fieldFlag(c, "expected", &in.Expected), fieldFlag(c, "input", &in.Input))
	if err != nil {
		return err
	}
	if in.Output.Empty() {
		return usageError(c, errors.New("try needs an --output to grade"), false)
	}
	grader, err := graders.Load(c.Context, spec)
	if err != nil {
		return err
	}
	defer grader.Close()
	switch info := grader.Info(); {
	case in.Expected.Kind != canon.Absent && !info.TakesExpected:
		note(c, "note: this grader does not read expected")
	case in.Input.Kind != canon.Absent && !info.TakesInput:
		note(c, "note: this grader does not read input")
	}
	worker, err := grader.NewWorker(c.Context)
	if err != nil {
		return err
	}
	defer worker.Close()
	result, err := worker.Grade(c.Context, in)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = printJSON(c, resultDocument(result))
	} else {
		_, err = fmt.Fprint(c.App.Writer, prose.Printable(resultText(result)))
	}
	if err == nil && result.Status != graders.OK {
		return exitCannotAnswer
	}
	return err
}

func graderSpec(c *cli.Context) (graders.Spec, error) {
	var limits campaign.Limits
	options, err := adhoc.Options(c.StringSlice("option"))
	err = cmp.Or(err, textFlag(c, "memory", &limits.Memory), textFlag(c, "timeout", &limits.Timeout))
	return graders.Spec{
		Use: c.Args().First(), Options: options, Include: c.StringSlice("include"),
		Limits: graders.Limits{Memory: uint64(limits.Memory), Fuel: c.Uint64("fuel"), Timeout: time.Duration(limits.Timeout)},
	}, err
}

// fieldFlag reads --NAME or --NAME-json into value.
func fieldFlag(c *cli.Context, name string, value *canon.Value) (err error) {
	switch asJSON := name + "-json"; {
	case c.IsSet(name) && c.IsSet(asJSON):
		return fmt.Errorf("give --%s or --%s, not both", name, asJSON)
	case c.IsSet(name):
		*value = canon.String(strings.ToValidUTF8(c.String(name), "\uFFFD"))
	case c.IsSet(asJSON):
		if *value, err = canon.Parse([]byte(c.String(asJSON))); err != nil {
			return fmt.Errorf("--%s: %w; for plain text use --%s", asJSON, err, name)
		}
	}
	return nil
}

func resultDocument(r *graders.Result) map[string]any {
	parts := map[string]float64{}
	for _, part := range r.Parts {
		parts[part.Name] = part.Score
	}
	document := map[string]any{
		"status": r.Status.String(), "score": nil, "note": string(r.Note), "parts": parts, "counts": r.Counts,
		"no_match": r.NoMatch, "printed": string(r.Printed), "fuel": r.Fuel, "memory": r.Memory,
	}
	if r.Status == graders.OK {
		document["score"] = r.Score
	}
	return document
}

func resultText(r *graders.Result) string {
	var text strings.Builder
	line := func(label, value string) {
		if value = strings.TrimRight(value, "\n"); value != "" {
			fmt.Fprintf(&text, "%-7s %s\n", label, strings.ReplaceAll(value, "\n", "\n        "))
		}
	}
	if r.Status == graders.OK {
		line("score", fmt.Sprintf("%.12g", r.Score))
	} else {
		line("score", "missing ("+r.Status.String()+")")
	}
	line("note", string(r.Note))
	for _, part := range r.Parts {
		line("part", fmt.Sprintf("%s %.12g", part.Name, part.Score))
	}
	if len(r.Counts) > 0 {
		line("counts", strings.Trim(fmt.Sprint(r.Counts), "[]"))
	}
	// A failure's note ends with what was printed, if that is short.
	if printed := string(r.Printed); r.Status == graders.OK || !strings.HasSuffix(string(r.Note), strings.TrimSpace(printed)) {
		line("printed", printed)
	}
	line("fuel", fmt.Sprint(r.Fuel))
	line("memory", fmt.Sprintf("%.1f MiB", float64(r.Memory)/(1<<20)))
	return text.String()
}
