package lineage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// An Audit is the result of checking a seal and its ledger.
type Audit struct {
	Faults   []string  `json:"faults"` // what drifted or is damaged
	Rows     int       `json:"rows"`
	Head     string    `json:"head"` // the last row's hash
	Standing *Standing `json:"standing"`
	// LedgerOnly says that a copy of the ledger's folder was checked, with no campaign.
	LedgerOnly bool `json:"ledger_only"`
}

// Check audits the sealed campaign at path, or a copy of its ledger's folder.
func Check(ctx context.Context, path string, options runner.Options) (*Audit, error) {
	dir, isCopy := LedgerFolder(path)
	audit := &Audit{Faults: []string{}, LedgerOnly: isCopy}
	var tables []*ledger.Table
	l, err := ledger.Replay(dir, func(row *ledger.Row, _ []byte) {
		if row.Incumbent != nil {
			tables = append(tables, &row.Incumbent.Table)
		} else if row.Graft != nil && row.Graft.Table != nil {
			tables = append(tables, row.Graft.Table)
		}
	})
	if damage := (*ledger.Damage)(nil); errors.As(err, &damage) {
		audit.Faults = append(audit.Faults, damage.Error())
		return audit, nil
	} else if err != nil {
		return nil, err
	} else if l.Seal == nil {
		return nil, fmt.Errorf("%s: %w", path, ErrNotSealed)
	}
	standing := standingOf(l)
	audit.Rows, audit.Head, audit.Standing = l.Rows, l.Hash, &standing
	for _, table := range tables {
		if err := checkTable(dir, table); err != nil {
			audit.Faults = append(audit.Faults, err.Error())
		}
	}
	if isCopy {
		return audit, nil
	}
	drifted, err := campaignDrift(ctx, path, l, options)
	if err != nil { // it could be read when it was sealed
		drifted = append(drifted, "the campaign can no longer be read: "+err.Error())
	}
	audit.Faults = append(audit.Faults, drifted...)
	return audit, ctx.Err()
}

// LedgerFolder returns the ledger's folder for a path, and whether the path is that
// folder itself, rather than a campaign or a campaign's folder.
func LedgerFolder(path string) (dir string, itself bool) {
	path = filepath.Clean(path)
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return filepath.Join(filepath.Dir(path), FolderName), false
	}
	if ledger.IsFolder(path) {
		return path, true
	}
	return filepath.Join(path, FolderName), false
}

func campaignDrift(ctx context.Context, path string, l *ledger.Ledger, options runner.Options) ([]string, error) {
	c, err := Load(path)
	if err != nil {
		return nil, err
	}
	drifted, err := fileDrift(c, l.Seal)
	if err != nil {
		return nil, err
	}
	d, err := openBaseline(ctx, c, options)
	if err != nil {
		return drifted, err
	}
	defer d.Close()
	return drift(d, l)
}

func fileDrift(c *campaign.Campaign, seal *ledger.Seal) ([]string, error) {
	files, err := hashGlobs(c.Dir, seal.Globs, false)
	drifted := changes(seal.Files, files)
	if !slices.Equal(seal.Globs, c.Seal.Globs) {
		drifted = append(drifted, "[seal] globs changed")
	}
	return drifted, err
}

// drift says how a dataset differs from what was sealed.
func drift(d *runner.Dataset, l *ledger.Ledger) ([]string, error) {
	drifted, err := fileDrift(d.Campaign, l.Seal)
	if err != nil {
		return nil, err
	}
	measured, err := d.Measured()
	drifted = append(drifted, changes(l.Seal.Measured, measured)...)
	if baseline := armOf(d, 0); !l.WasIncumbent(baseline.Digest) {
		drifted = append(drifted, fmt.Sprintf("the outputs of the baseline %q are not the incumbent's", baseline.Name))
	}
	return drifted, err
}

// checkSeal refuses a dataset that has drifted.
func checkSeal(d *runner.Dataset, l *ledger.Ledger) error {
	if l.Seal == nil {
		return ErrNotSealed
	}
	drifted, err := drift(d, l)
	if err != nil || len(drifted) == 0 {
		return err
	}
	return d.Campaign.Errorf(nil, "the campaign has drifted from its seal:\n  %s\nUndo that, or accept it with `gradebox seal` and --reason TEXT", strings.Join(drifted, "\n  "))
}
