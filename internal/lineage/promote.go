package lineage

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/statsgate"
)

// A try is a candidate as the ledger booked it.
type try struct {
	ledger.Candidate
	trial *ledger.Trial
	graft *ledger.Graft // nil for one of the campaign's own arms
}

// Promote makes an arm the incumbent, if it is nominated when graded afresh. The
// arm is the latest candidate of that name that a run or a graft has booked.
func Promote(ctx context.Context, c *campaign.Campaign, name, reason string, options runner.Options) (*ledger.Row, Standing, error) {
	if reason = strings.TrimSpace(reason); reason == "" {
		return nil, Standing{}, errors.New("a promotion needs a reason; say why with --reason TEXT")
	}
	var latest *try
	field := map[[2]string]int{} // how many candidates shared the look that first brought each
	l, err := replay(c, func(row *ledger.Row, _ []byte) {
		if row.Trial == nil || row.Kind == ledger.Promoted {
			return
		}
		for _, candidate := range row.Trial.Candidates {
			if candidate.Name == name {
				latest = &try{candidate, row.Trial, row.Graft}
			}
			if key := tryKey(row.Trial, candidate); field[key] == 0 {
				field[key] = len(row.Trial.Candidates)
			}
		}
	})
	if err != nil {
		return nil, Standing{}, err
	}
	arm, err := armToPromote(c, name, latest, l)
	if err != nil {
		return nil, Standing{}, err
	}
	options.KeepInput = l.Incumbent.Table.Fields["input"] != "" // the next incumbent must hold it too
	d, err := runner.Open(ctx, duel(c, l.Incumbent, arm), options)
	if err != nil {
		return nil, Standing{}, err
	}
	defer d.Close()
	row, err := judge(ctx, d, l, latest, max(field[tryKey(latest.trial, latest.Candidate)], len(latest.trial.Candidates)))
	if err != nil {
		return nil, Standing{}, err
	}
	row.Reason = reason
	standing, err := update(ctx, c, readWhole, func(l *ledger.Ledger) (*ledger.Row, error) {
		// Another process may have moved the ledger on during the grading.
		if err := checkStanding(latest, l); err != nil {
			return nil, err
		}
		table, err := storeArm(folderOf(c), d, 1)
		row.Incumbent = &ledger.Incumbent{Arm: latest.Arm, Table: *table}
		return row, err
	})
	return row, standing, err
}

func tryKey(trial *ledger.Trial, candidate ledger.Candidate) [2]string {
	return [2]string{trial.Baseline.Outputs, candidate.Outputs}
}

// armToPromote finds the outputs of a try. One that was never booked is refused
// unseen, since a refusal adds no row, and would otherwise be a free look.
func armToPromote(c *campaign.Campaign, name string, latest *try, l *ledger.Ledger) (campaign.Arm, error) {
	own := slices.IndexFunc(c.Arms, func(arm campaign.Arm) bool { return arm.Name == name })
	switch {
	case latest == nil && own == 0:
		return campaign.Arm{}, refusef("%q is the baseline; promote one of the candidates", name)
	case latest == nil && own > 0:
		return campaign.Arm{}, refusef("arm %q has not been tried since the campaign was sealed; `gradebox run` it first", name)
	case latest == nil || latest.graft == nil && own < 0:
		return campaign.Arm{}, c.Errorf(nil, "no arm or graft is named %q; `gradebox log` lists the tries", name)
	}
	if err := checkStanding(latest, l); err != nil {
		return campaign.Arm{}, err
	}
	if latest.graft != nil {
		return storedArm(name, latest.graft.Table), nil
	}
	return c.Arms[own], nil
}

// checkStanding refuses a try that the ledger has moved on from.
func checkStanding(t *try, l *ledger.Ledger) error {
	again := "run it again"
	if t.graft != nil {
		again = "graft a new bundle of it"
	}
	switch standing := standingOf(l); {
	case t.Digest == l.Incumbent.Digest:
		return refusef("arm %q is the incumbent already", t.Name)
	case t.trial.Baseline.Digest != l.Incumbent.Digest:
		return refusef("the incumbent has moved since %q was tried, and is now %q; %s against that, which a baseline of incumbent = true reads", t.Name, l.Incumbent.Name, again)
	case t.trial.Fingerprint != l.Seal.Fingerprint:
		return refusef("the campaign was sealed anew since %q was tried; %s", t.Name, again)
	case standing.Spent > standing.Looks:
		return refusef("the error budget is overdrawn: %d looks were spent on this incumbent and these cases, of %d; seal again with new cases, or with more [stats] looks", standing.Spent, standing.Looks)
	}
	return nil
}

// judge grades a duel, and returns the row that promotes its candidate. The error
// budget is split as when the candidate was one of many, or else the luckiest of
// them could be judged again alone.
func judge(ctx context.Context, d *runner.Dataset, l *ledger.Ledger, t *try, candidates int) (*ledger.Row, error) {
	if err := checkSeal(d, l); err != nil {
		return nil, Refusal{err}
	}
	candidate := ledger.Candidate{Arm: armOf(d, 1)}
	if candidate.Digest != t.Digest {
		return nil, refusef("the outputs of %q have changed since they were tried; `gradebox run` them first", t.Name)
	}
	results, err := d.Grade(ctx)
	if err != nil {
		return nil, err
	}
	results.Stats = results.Stats.WithDefaults()
	results.Stats.Alpha /= float64(candidates)
	report, err := reports.Summarize(results)
	if err != nil {
		return nil, err
	}
	if setVerdicts(&candidate, &report.Arms[1]); report.Arms[1].Verdict != statsgate.Nominated {
		var reasons strings.Builder
		for _, gate := range candidate.Gates {
			reasons.WriteString("\n  " + report.Arms[1].Gates[gate.Metric].Reason)
		}
		return nil, refusef("arm %q is %s, not nominated, as one of %d tried in its look:%s", t.Name, candidate.Verdict, candidates, &reasons)
	}
	trial := &ledger.Trial{Fingerprint: t.trial.Fingerprint, Baseline: l.Incumbent.Arm, Candidates: []ledger.Candidate{candidate}}
	return &ledger.Row{Kind: ledger.Promoted, Trial: trial}, nil
}
