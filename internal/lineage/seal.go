package lineage

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

const storeAfresh = "seal with the path of the incumbent's outputs in place of incumbent = true, then put that back"

// Seal fixes what a campaign measures, and stores its baseline as the incumbent.
// Sealing again needs a reason.
func Seal(ctx context.Context, c *campaign.Campaign, reason string, options runner.Options) (*ledger.Row, Standing, error) {
	// Without [[cases]], the stored incumbent is where programs and commands get their input.
	options.KeepInput = len(c.Cases) == 0 && slices.ContainsFunc(c.Arms, func(arm campaign.Arm) bool { return arm.Program != "" || len(arm.Command) > 0 })
	d, err := openBaseline(ctx, c, options)
	if err != nil && c.Arms[0].Stored {
		return nil, Standing{}, fmt.Errorf("%w\nIf the cases or the graded fields have changed, %s", err, storeAfresh)
	} else if err != nil {
		return nil, Standing{}, err
	}
	defer d.Close()
	row := &ledger.Row{Kind: ledger.Sealed, Reason: strings.TrimSpace(reason)}
	if row.Seal, err = sealOf(d); err != nil {
		return nil, Standing{}, err
	}
	if row.Seal.Files, err = hashGlobs(c.Dir, c.Seal.Globs, true); err != nil {
		return nil, Standing{}, c.Errorf(campaign.Key{"seal", "globs"}, "%w", err)
	}
	if err := os.MkdirAll(folderOf(c), 0o777); err != nil {
		return nil, Standing{}, err
	}
	standing, err := update(ctx, c, readWhole, func(l *ledger.Ledger) (*ledger.Row, error) { return row, completeSeal(row, d, l) })
	return row, standing, err
}

// completeSeal refuses a seal that the ledger does not allow, or gives it its incumbent.
func completeSeal(row *ledger.Row, d *runner.Dataset, l *ledger.Ledger) (err error) {
	c, dir, baseline := d.Campaign, folderOf(d.Campaign), armOf(d, 0)
	switch {
	case l.Seal == nil:
		// The ledger is hashed, so git must not change its line ends.
		err = ledger.WriteFile(dir, func(w io.Writer) (string, error) {
			_, err := io.WriteString(w, "* -text\n")
			return ".gitattributes", err
		})
	case row.Reason == "":
		err = c.Errorf(nil, "this folder was sealed already, for %s; to seal again, say why with --reason TEXT", l.Seal.Campaign)
	case !l.WasIncumbent(baseline.Digest) && baseline.Outputs != l.Incumbent.Outputs && l.TookPart(baseline.Outputs):
		err = refusef("the baseline %q was tried as a candidate, or promoted away, and sealing does not promote; make the incumbent %q the baseline, or use `gradebox promote`", baseline.Name, l.Incumbent.Name)
	case c.Arms[0].Stored && row.Seal.Measured["the cases"] != l.Seal.Measured["the cases"]:
		err = checkCovered(d)
	}
	// A baseline that was promoted away stays out.
	if err != nil || l.WasIncumbent(baseline.Digest) {
		return err
	}
	table, err := storeArm(dir, d, 0)
	row.Incumbent = &ledger.Incumbent{Arm: baseline, Table: *table}
	return err
}

// checkCovered refuses cases that the stored incumbent never met, as no run could then be decided.
func checkCovered(d *runner.Dataset) error {
	met := make([]bool, d.Results().Cases.Count)
	err := d.WriteArm(io.Discard, 0, runner.Filter{Keep: func(c int) bool {
		met[c] = true
		return false
	}})
	if first := slices.Index(met, false); err == nil && first >= 0 {
		return d.Campaign.Errorf(campaign.Key{"arm", 0, "incumbent"}, "the stored incumbent has no output for case %q; %s", d.Results().Cases.ID(first), storeAfresh)
	}
	return err
}

// openBaseline reads a campaign without the candidates, which need not exist yet.
// Where the cases come from the arms, it reads those that do.
func openBaseline(ctx context.Context, c *campaign.Campaign, options runner.Options) (*runner.Dataset, error) {
	options.Unread = func(arm int) bool { return arm > 0 && (len(c.Cases) > 0 || !runner.Exists(c, arm)) }
	return runner.Open(ctx, c, options)
}

// sealOf returns a dataset's seal, but for its files.
func sealOf(d *runner.Dataset) (*ledger.Seal, error) {
	c := d.Campaign
	measured, err := d.Measured()
	return &ledger.Seal{
		Campaign: filepath.Base(c.File), Fingerprint: d.Fingerprint(), Measured: measured,
		Globs: c.Seal.Globs, Looks: c.Stats.WithDefaults().Looks,
	}, err
}
