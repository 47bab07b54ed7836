package main

import (
	"cmp"
	"fmt"
	"net"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/term"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/internal/bundle"
	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/internal/record"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

func init() {
	register(&cli.Command{
		Name:      "pack",
		Usage:     "grade a campaign and write a bundle that a peer can verify",
		ArgsUsage: "CAMPAIGN -o FILE",
		Description: `The bundle holds the cases, outputs, graders and report. Local paths and the
literals of [bundle] mask are masked in outputs and notes, and a credential
anywhere stops the pack.

Example:
  gradebox pack campaign.toml -o result.tar.zst --sign ~/.ssh/id_ed25519

Exit codes:
  0  the bundle was written, whatever its verdict
  1  refused: a secret, a timeout, or masking changed a score
  2  bad input, or the file could not be written`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "write the bundle to `FILE`, a .tar.zst or .tgz"},
			&cli.StringFlag{Name: "sign", Usage: "sign with the OpenSSH private `KEY`, or, given its .pub, through ssh-agent"},
			jsonFlag(),
		}, append(gradingFlags(), ceilingFlags()...)...),
		Action: withCampaign(1, 1, pack),
	})
}

func pack(c *cli.Context, loaded *campaign.Campaign, grading runner.Options) (err error) {
	options := bundle.PackOptions{Options: grading}
	if err := cmp.Or(wantOut(c), addLineage(&options, loaded)); err != nil {
		return err
	}
	options.Home, _ = os.UserHomeDir() // with no home folder there is none to mask
	if version := buildVersion(); version != "" && version != "(devel)" {
		options.Provenance.Gradebox = &version
	}
	if c.IsSet("sign") {
		if options.Signer, err = loadSigner(c, c.String("sign")); err != nil {
			return fmt.Errorf("--sign %s: %w", c.String("sign"), err)
		}
	}
	packed, err := bundle.Pack(c.Context, loaded, c.String("out"), options)
	if err != nil {
		return bundleError(err)
	}
	return printPacked(c, packed)
}

// addLineage has a bundle carry its arms' patches, commits and ledger rows.
func addLineage(options *bundle.PackOptions, loaded *campaign.Campaign) error {
	patches, commits, err := record.Patches(loaded)
	options.Provenance.Commits = commits
	options.Admit = func(d *runner.Dataset) (map[string][]byte, error) {
		members := map[string][]byte{}
		for name, patch := range patches {
			members[bundle.AttachmentsDir+name] = patch
		}
		rows, err := lineage.RowsFor(d)
		if rows != nil {
			members[bundle.LineagePath] = rows
		}
		return members, err
	}
	return err
}

func printPacked(c *cli.Context, packed *bundle.Packed) error {
	if packed.Flags != "" {
		note(c, "note: this bundle is over an inspector's default caps, so a peer will need %s", packed.Flags)
	}
	if c.Bool("json") {
		return printJSON(c, map[string]any{
			"id": packed.ID, "file": c.String("out"), "bytes": packed.Size, "fingerprint": packed.Report.Fingerprint,
			"verdict": packed.Report.Verdict, "masked": packed.Masked, "withheld": packed.Withheld, "signed": c.IsSet("sign"),
		})
	}
	_, err := fmt.Fprintf(c.App.Writer, "Packed %s (%d bytes)\n  id           %s\n  fingerprint  %s\n  verdict      %s\n  masked       %d of the outputs and notes\n  withheld     %d of the cases\n",
		prose.Printable(c.String("out")), packed.Size, packed.ID, packed.Report.Fingerprint, cmp.Or(packed.Report.Verdict, "none"), packed.Masked, packed.Withheld)
	return err
}

func loadSigner(c *cli.Context, path string) (*bundlefmt.Signer, error) {
	key, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var sources bundlefmt.KeySources
	if socket := os.Getenv("SSH_AUTH_SOCK"); socket != "" {
		sources.Agent = func() (agent.Agent, error) {
			connection, err := net.Dial("unix", socket)
			if err != nil {
				return nil, err
			}
			return agent.NewClient(connection), nil
		}
	}
	if stdin, ok := c.App.Reader.(*os.File); ok && term.IsTerminal(int(stdin.Fd())) {
		sources.Passphrase = func() ([]byte, error) {
			fmt.Fprintf(c.App.ErrWriter, "Passphrase for %s: ", prose.Printable(path))
			defer fmt.Fprintln(c.App.ErrWriter)
			return term.ReadPassword(int(stdin.Fd()))
		}
	}
	return bundlefmt.NewSigner(key, sources)
}

// wantOut refuses a command line without -o.
func wantOut(c *cli.Context) error {
	if c.String("out") != "" {
		return nil
	}
	return usageError(c, fmt.Errorf("usage: %s %s", c.Command.HelpName, c.Command.ArgsUsage), false)
}

// bundleError gives a refusal its exit code.
func bundleError(err error) error {
	if bundle.Refused(err) {
		return refusal{err}
	}
	return err
}
