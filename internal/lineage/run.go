package lineage

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// Run is [runner.Run] for a campaign that may be sealed. If it is, drift is refused
// before any grading, the run is booked before its report appears, and the job's
// Note is told how many looks are left.
func Run(ctx context.Context, c *campaign.Campaign, job runner.Job) (*runner.Outcome, error) {
	if c.File == "" {
		return runner.Run(ctx, c, job)
	}
	var standing string
	sealed := false
	job.Admit = func(d *runner.Dataset) error {
		l, err := ledger.Open(folderOf(c))
		if err != nil || l.Seal == nil {
			return err
		}
		// Another file in the folder is the same campaign if it measures the same, or meets the incumbent.
		if sealed = l.Seal.Campaign == filepath.Base(c.File) || l.Seal.Fingerprint == d.Fingerprint() || c.Arms[0].Incumbent; !sealed {
			standing = "this run is not booked: the seal in its folder is for " + l.Seal.Campaign
			return nil
		}
		return checkSeal(d, l)
	}
	job.Book = func(outcome *runner.Outcome, summarize func() error) error {
		if !sealed {
			return summarize()
		}
		now, err := update(ctx, c, ledger.Open, func(l *ledger.Ledger) (*ledger.Row, error) {
			trial, err := judgeTrial(l, outcome, summarize)
			return &ledger.Row{Kind: ledger.Ran, Trial: trial}, err
		})
		if standing = now.String(); outcome.Rows.Arms[0].Digest != now.Incumbent.Digest {
			standing += "; this run's baseline is a former incumbent, so nothing can be promoted from it: give the baseline incumbent = true"
		}
		return err
	}
	outcome, err := runner.Run(ctx, c, job)
	if err == nil && standing != "" && job.Note != nil {
		job.Note(standing)
	}
	return outcome, err
}

// judgeTrial charges a graded outcome to the error budget, and only then has its report made.
func judgeTrial(l *ledger.Ledger, outcome *runner.Outcome, summarize func() error) (*ledger.Trial, error) {
	if err := checkSeal(outcome.Dataset, l); err != nil {
		return nil, err
	}
	trial := &ledger.Trial{Fingerprint: l.Seal.Fingerprint, Baseline: armOf(outcome.Dataset, 0)}
	for i := 1; i < len(outcome.Rows.Arms); i++ {
		trial.Candidates = append(trial.Candidates, ledger.Candidate{Arm: armOf(outcome.Dataset, i)})
	}
	l.Charge(trial)
	outcome.Rows.Overdrawn = trial.Overdrawn
	if err := summarize(); err != nil {
		return nil, err
	}
	for i := range trial.Candidates {
		setVerdicts(&trial.Candidates[i], &outcome.Report.Arms[i+1])
	}
	return trial, nil
}

func setVerdicts(candidate *ledger.Candidate, arm *reports.ArmReport) {
	candidate.Verdict = string(arm.Verdict)
	for _, metric := range slices.Sorted(maps.Keys(arm.Gates)) {
		gate := arm.Gates[metric]
		candidate.Gates = append(candidate.Gates, ledger.Gate{
			Metric: metric, Verdict: string(gate.Verdict), Estimate: gate.Estimate, Lower: gate.Lower, Upper: gate.Upper, Missing: gate.Missing,
		})
	}
}
