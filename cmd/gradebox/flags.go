package main

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print one JSON document", DisableDefaultText: true}
}

func outFlag() cli.Flag {
	return &cli.StringFlag{Name: "out", Aliases: []string{"o"}, Value: "gradebox-out", Usage: "write the reports to `DIR`"}
}

// gradingFlags are those of every command that reads and grades a campaign.
func gradingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Usage: "use at most `N` workers", DefaultText: "one for each core"},
		&cli.StringFlag{Name: "max-memory", Usage: "use fewer workers, so as to stay within `SIZE`", DefaultText: "the machine's or cgroup's"},
	}
}

// ceilingFlags raise the caps that a bundle's campaign may ask for.
func ceilingFlags() []cli.Flag {
	most := runner.DefaultCeiling
	timeout, _ := most.Timeout.MarshalText()
	return []cli.Flag{
		&cli.StringFlag{Name: "allow-memory", Usage: "let a bundle's graders use `SIZE` for a record", DefaultText: most.Memory.String()},
		&cli.Int64Flag{Name: "allow-fuel", Usage: "let a bundle ask for `N` fuel for a record", DefaultText: strconv.FormatInt(most.Fuel, 10)},
		&cli.StringFlag{Name: "allow-timeout", Usage: "let a bundle's graders take `TIME` for a record", DefaultText: string(timeout)},
	}
}

// runnerOptions reads gradingFlags and ceilingFlags, where the command has them.
func runnerOptions(c *cli.Context) (runner.Options, error) {
	options := runner.Options{Jobs: c.Int("jobs"), Stdin: c.App.Reader, Note: func(message string) { note(c, "note: %s", message) }}
	if c.IsSet("jobs") && options.Jobs < 1 {
		return options, errors.New("--jobs must be 1 or more")
	}
	options.Ceiling.Fuel = c.Int64("allow-fuel")
	return options, errors.Join(
		textFlag(c, "max-memory", &options.MaxMemory),
		textFlag(c, "allow-memory", &options.Ceiling.Memory),
		textFlag(c, "allow-timeout", &options.Ceiling.Timeout),
	)
}

// withCampaign makes the action of a command whose first argument is a campaign.
// It takes from least to most arguments, as wantArgs counts them.
func withCampaign(least, most int, action func(*cli.Context, *campaign.Campaign, runner.Options) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if err := wantArgs(c, least, most); err != nil {
			return err
		}
		loaded, err := lineage.Load(c.Args().First())
		if err != nil {
			return err
		}
		return withOptions(c, func(options runner.Options) error { return action(c, loaded, options) })
	}
}

// withOptions does some work with the command's options, showing its progress.
func withOptions(c *cli.Context, work func(runner.Options) error) error {
	options, err := runnerOptions(c)
	if err != nil {
		return err
	}
	var finish func()
	options.Progress, finish = showProgress(c)
	defer finish()
	return work(options)
}

// printJSON prints a command's one JSON document.
func printJSON(c *cli.Context, document any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := fmt.Fprint(c.App.Writer, prose.PrintableJSON(text.String()))
	return err
}

// textFlag parses a string flag into value, if it was given.
func textFlag(c *cli.Context, name string, value encoding.TextUnmarshaler) error {
	if !c.IsSet(name) {
		return nil
	}
	if err := value.UnmarshalText([]byte(c.String(name))); err != nil {
		return fmt.Errorf("--%s: %w", name, err)
	}
	return nil
}
