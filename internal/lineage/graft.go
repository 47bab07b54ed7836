package lineage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/graders/spell"
	"github.com/gradebox/gradebox/internal/bundle"
	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// The outcomes of a graft, besides the four verdicts.
const (
	Quarantined = "quarantined" // the bundle failed a check, and nothing was graded
	Pending     = "pending"     // something is lacking, and it can be tried again
)

// GraftOptions say which arm to graft, and how to inspect its bundle.
type GraftOptions struct {
	bundle.InspectOptions
	Arm string // by default the only candidate
	Out string
}

// A Grafted is what came of a bundle.
type Grafted struct {
	ledger.Graft
	Why      error           // of a quarantined or pending graft
	Run      *runner.Outcome // of any other; close it
	Standing Standing        // zero if the campaign is not sealed
}

// A grafting is one call of Graft.
type grafting struct {
	GraftOptions
	Grafted
	campaign *campaign.Campaign
	file     string
}

// Graft inspects a peer's bundle, and grades one of its arms here, against the
// local incumbent on the local cases. It returns an error, and adds no row, for a
// file that is unreadable or already decided.
func Graft(ctx context.Context, file string, c *campaign.Campaign, options GraftOptions) (*Grafted, error) {
	g := &grafting{GraftOptions: options, campaign: c, file: file}
	// What was withheld is graded here, if it can be, so no claim is relied on.
	g.Quick, g.AllowClaims = false, true
	grafted, err := g.decide(ctx)
	// The report of a decided bundle cannot be made again, so asking twice leaves it be.
	if g.Run == nil && !errors.Is(err, errDecided) {
		_ = g.clearOut() // a folder that cannot be taken holds someone else's verdict
	}
	return grafted, err
}

var errDecided = errors.New("a bundle gets one answer, so ask for a new one")

// clearOut removes the reports in the output folder, so that no earlier verdict passes for this one.
func (g *grafting) clearOut() error {
	folder, err := runner.TakeFolderFor(g.campaign, g.Out)
	if err != nil {
		return err
	}
	return folder.Close()
}

func (g *grafting) decide(ctx context.Context) (*Grafted, error) {
	c, file := g.campaign, g.file
	l, err := replay(c, nil)
	if errors.Is(err, ErrNotSealed) {
		return &Grafted{Graft: ledger.Graft{Outcome: Pending, Check: "not sealed"}, Why: err}, nil
	} else if err != nil {
		return nil, err
	}
	g.Against = l.Seal.Fingerprint
	if g.File, err = hashFile(file); err != nil {
		return nil, err
	}
	in, failure := bundle.Inspect(ctx, file, g.InspectOptions)
	defer in.Close() //nolint:staticcheck // a failed inspection is returned too, and must be closed
	if g.Bundle = in.ID; in.ID == "" || in.Failed == bundlefmt.StepContainer || ctx.Err() != nil {
		return nil, errors.Join(failure, ctx.Err())
	}
	switch {
	case bundle.Refused(failure):
		err = g.setAside(ctx, Quarantined, fmt.Sprintf("inspect step %d, %s", in.Failed, bundle.StepName(in.Failed)), failure)
	case failure != nil:
		err = g.setAside(ctx, Pending, fmt.Sprintf("inspect step %d, %s", in.Failed, bundle.StepName(in.Failed)), failure)
	case in.Fingerprint != l.Seal.Fingerprint:
		err = g.setAside(ctx, Quarantined, "fingerprint", otherFingerprint(in, l.Seal))
	default:
		err = g.grade(ctx, in, l.Incumbent)
	}
	return &g.Grafted, err
}

func otherFingerprint(in *bundle.Inspection, seal *ledger.Seal) error {
	theirs, _ := in.Dataset.Measured() // it only adds detail
	return fmt.Errorf("the bundle's fingerprint is %s, and the seal's %s; in the bundle, %s", in.Fingerprint, seal.Fingerprint, strings.Join(changes(seal.Measured, theirs), ", "))
}

// undecided reads the ledger, and refuses a bundle that has had its answer. A
// quarantine holds for that file under that seal, so that a damaged copy cannot
// bar the sound bundle of the same id.
func (g *grafting) undecided(dir string) (*ledger.Ledger, error) {
	var decided error
	l, err := ledger.Replay(dir, func(row *ledger.Row, _ []byte) {
		old := row.Graft
		if old == nil || old.Outcome == Pending {
			return
		}
		if old.Outcome == Quarantined && old.File == g.File && old.Against == g.Against || row.Trial != nil && old.Bundle == g.Bundle && old.Arm == g.Graft.Arm {
			decided = fmt.Errorf("%s was decided already, as %s, in row %d; %w", g.file, old.Outcome, row.Number, errDecided)
		}
	})
	return l, errors.Join(err, decided)
}

// setAside books a bundle that is not graded.
func (g *grafting) setAside(ctx context.Context, outcome, check string, why error) (err error) {
	g.Outcome, g.Check, g.Why = outcome, check, why
	g.Standing, err = update(ctx, g.campaign, g.undecided, func(*ledger.Ledger) (*ledger.Row, error) {
		return &ledger.Row{Kind: ledger.Grafted, Graft: &g.Graft}, nil
	})
	return err
}

func (g *grafting) grade(ctx context.Context, in *bundle.Inspection, incumbent *ledger.Incumbent) error {
	index, err := g.chooseArm(in)
	if err != nil {
		return err
	}
	arm := in.Dataset.Campaign.Arms[index]
	g.Graft.Arm, g.Claim = arm.Name, claimOf(in, index)
	if _, err := g.undecided(folderOf(g.campaign)); err != nil {
		return err
	}
	if arm.Program != "" {
		arm.Program = filepath.Join(in.Dir, arm.Program)
	} else if in.Withheld > 0 {
		return g.setAside(ctx, Pending, "no outputs for the val cases",
			fmt.Errorf("the bundle withholds the outputs of %q on %d val cases; ask for one packed with publish_val = true, or with a program arm", arm.Name, in.Withheld))
	} else {
		arm.Path, arm.Stored = filepath.Join(in.Dir, arm.Path), true
	}
	if err := g.clearOut(); err != nil {
		return err
	}
	admitted := false
	job := runner.Job{Options: g.Options, Out: g.Out, Fresh: true}
	job.Admit = func(d *runner.Dataset) error {
		l, err := ledger.Open(folderOf(g.campaign))
		if admitted = true; err != nil {
			return err
		}
		return checkSeal(d, l)
	}
	job.Book = func(outcome *runner.Outcome, summarize func() error) (err error) {
		g.Standing, err = update(ctx, g.campaign, g.undecided, func(l *ledger.Ledger) (row *ledger.Row, err error) {
			row = &ledger.Row{Kind: ledger.Grafted, Graft: &g.Graft}
			if row.Trial, err = judgeTrial(l, outcome, func() error { return g.keep(outcome.Dataset, summarize) }); err != nil {
				return nil, err
			}
			g.Outcome = row.Trial.Candidates[0].Verdict
			return row, nil
		})
		return err
	}
	if g.Run, err = runner.Run(ctx, duel(g.campaign, incumbent, arm), job); err != nil && !admitted && ctx.Err() == nil {
		return g.setAside(ctx, Pending, "the local campaign cannot be read", err)
	}
	return err
}

// keep stores the peer's arm before the report is made, so that `show` can read it
// there once the unpacked bundle is gone.
func (g *grafting) keep(d *runner.Dataset, summarize func() error) (err error) {
	if g.Table, err = storeArm(folderOf(g.campaign), d, 1); err != nil {
		return err
	}
	d.Campaign.Arms[1] = storedArm(g.Graft.Arm, g.Table)
	return summarize()
}

func (g *grafting) chooseArm(in *bundle.Inspection) (int, error) {
	var names []string
	for _, arm := range in.Arms {
		names = append(names, arm.Name)
	}
	switch name := g.Arm; {
	case name == "" && len(names) <= 2:
		return len(names) - 1, nil
	case name == "":
		return 0, fmt.Errorf("%s has several candidates; choose one with --arm: %s", g.file, strings.Join(names[1:], ", "))
	case !slices.Contains(names, name):
		return 0, fmt.Errorf("%s has no arm %q; %s", g.file, name, spell.Advice(name, names))
	default:
		return slices.Index(names, name), nil
	}
}

// claimOf returns what the peer reported of an arm.
func claimOf(in *bundle.Inspection, arm int) *ledger.Candidate {
	claim := &ledger.Candidate{Arm: armOf(in.Dataset, arm), Verdict: string(in.Arms[arm].Claim)}
	var report reports.Report
	// Inspect has held this report against its own, so it reads.
	if text, err := os.ReadFile(filepath.Join(in.Dir, bundle.ReportPath)); err == nil && json.Unmarshal(text, &report) == nil {
		setVerdicts(claim, &report.Arms[arm])
	}
	return claim
}
