package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/internal/bundle"
	"github.com/gradebox/gradebox/runner"
)

func init() {
	register(&cli.Command{
		Name:      "inspect",
		Usage:     "verify a bundle: regrade its outputs and recompute its verdict",
		ArgsUsage: "FILE",
		Description: `It uses the bundle's bytes alone, and runs them only in the sandbox. Reproduced
does not mean that the cases were fairly chosen: read the gates and the caveats.

Example:
  gradebox inspect result.tar.zst --signers allowed_signers --expect nominated

Exit codes:
  0  reproduced, whatever the verdict
  1  the bundle is not what it claims, or not what was expected
  2  it is unreadable, over a cap, or rests on withheld scores`,
		Flags: slices.Concat([]cli.Flag{
			jsonFlag(),
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "write the recomputed reports to `DIR`"},
			&cli.StringSliceFlag{Name: "expect", Usage: "require the recomputed `[ARM=]VERDICT`"},
			&cli.StringFlag{Name: "fingerprint", Usage: "require the fingerprint `X`"},
			&cli.StringFlag{Name: "baseline", Usage: "require the baseline to have this `DIGEST`"},
			&cli.BoolFlag{Name: "allow-claims", Usage: "pass a bundle whose val cases were withheld", DisableDefaultText: true},
		}, inspectionFlags()),
		Action: inspect,
	})
}

// inspectionFlags are those of every command that is given a bundle.
func inspectionFlags() []cli.Flag {
	return slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "signers", Usage: "require a signature by a key in this allowed-signers `FILE`"},
		&cli.BoolFlag{Name: "quick", Usage: "check all but the scores and the report, and grade nothing", DisableDefaultText: true},
		&cli.StringFlag{Name: "allow-size", Usage: "let a bundle unpack to `SIZE`", DefaultText: "200 times its size, from 512MiB to 16GiB"},
	}, ceilingFlags(), gradingFlags())
}

func inspectOptions(c *cli.Context) (options bundle.InspectOptions, err error) {
	options.Quick, options.AllowClaims = c.Bool("quick"), c.Bool("allow-claims")
	if options.Options, err = runnerOptions(c); err != nil {
		return options, err
	}
	if c.IsSet("signers") {
		text, err := os.ReadFile(c.String("signers"))
		if err == nil {
			options.Signers, err = bundlefmt.ParseSigners(text)
		}
		if err != nil {
			return options, fmt.Errorf("--signers %s: %w", c.String("signers"), err)
		}
	}
	return options, textFlag(c, "allow-size", &options.MaxSize)
}

func expectations(c *cli.Context) (bundle.Expectations, error) {
	e := bundle.Expectations{Fingerprint: c.String("fingerprint"), Baseline: c.String("baseline")}
	for _, name := range []string{"fingerprint", "baseline", "out"} {
		// An unset shell variable must not turn a check off.
		if c.IsSet(name) && c.String(name) == "" {
			return e, fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	for _, text := range c.StringSlice("expect") {
		verdict, err := bundle.ParseExpectedVerdict(text)
		if err != nil {
			return e, fmt.Errorf("--expect: %w", err)
		}
		e.Verdicts = append(e.Verdicts, verdict)
	}
	if c.Bool("quick") && c.IsSet("out") {
		return e, errors.New("--quick recomputes no report for --out to write; leave one of them out")
	}
	return e, nil
}

func inspect(c *cli.Context) error {
	options, optionsErr := inspectOptions(c)
	expected, expectedErr := expectations(c)
	if err := cmp.Or(wantArgs(c, 1, 1), optionsErr, expectedErr); err != nil {
		return err
	}
	var finish func()
	options.Progress, finish = showProgress(c)
	in, err := bundle.Inspect(c.Context, c.Args().First(), options)
	finish()
	defer in.Close()
	if err == nil {
		err = in.Meets(expected)
	}
	if err == nil && c.IsSet("out") {
		err = writeRecomputed(c, in)
	}
	return cmp.Or(bundleError(err), printInspection(c, in, err))
}

func writeRecomputed(c *cli.Context, in *bundle.Inspection) error {
	folder, err := runner.TakeFolder(c.String("out"))
	if err != nil {
		return err
	}
	defer folder.Close()
	if in.Results == nil {
		note(c, "note: no report was written to %s, as the deciding scores were withheld and not regraded", c.String("out"))
		return nil
	}
	if _, err := folder.Prepare(in.Results); err != nil {
		return err
	}
	return folder.Publish()
}
