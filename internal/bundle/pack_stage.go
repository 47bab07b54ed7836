package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/internal/bundle/secrets"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// stageContent stages the evidence, and then the claim while the evidence is searched.
func (p *packing) stageContent(ctx context.Context) error {
	d, err := openInTime(ctx, p.campaign, p.Options)
	if err != nil {
		return err
	}
	if err := p.stageEvidence(d); err != nil {
		return errors.Join(err, d.Close())
	}
	evidence := p.unchecked()
	search, ctx := errgroup.WithContext(ctx)
	search.Go(func() error { return p.check(ctx, evidence) })
	original, err := p.gradeOriginal(ctx, d)
	if err = errors.Join(err, d.Close()); err == nil {
		runtime.GC() // the second dataset then takes the memory of the first
		err = p.stageClaim(ctx, original)
	}
	return cmp.Or(search.Wait(), p.campaign.Locate(err))
}

// stageEvidence stages the tables, graders and attachments.
func (p *packing) stageEvidence(d *runner.Dataset) (err error) {
	c, cases := p.campaign, d.Results().Cases
	if cases.Val != nil && c.Bundle.PublishVal == nil {
		return c.Errorf(campaign.Key{"bundle"}, "there are val cases; add [bundle] publish_val = false to pack only their scores, or publish_val = true to give them away")
	}
	withholdVal := cases.Val != nil && !*c.Bundle.PublishVal
	if err := p.stageAttachments(d); err != nil {
		return err
	}
	var masked atomic.Int64
	p.resolved, err = p.stage.writeEvidence(d, withholdVal, p.Jobs, func(int) runner.Filter {
		masker := secrets.NewMasker(p.private)
		return runner.Filter{
			Keep: func(c int) bool { return !withholdVal || !cases.Val[c] },
			Edit: func(_ int, value canon.Value) (canon.Value, error) {
				value, changed, err := masker.Value(value)
				if changed {
					masked.Add(1)
				}
				return value, err
			},
		}
	})
	if err != nil {
		return err
	}
	if withholdVal {
		if err := p.checkNoSource(); err != nil {
			return err
		}
	}
	p.Masked, p.Withheld = int(masked.Load()), p.resolved.Packed.Withheld
	_, err = p.encodeCampaign() // a secret in it is best found before the grading
	return err
}

// encodeCampaign returns campaign.toml. Its allow has only hashes, and only of
// what is in the bundle: the user's own entries might hold anything.
func (p *packing) encodeCampaign() (text []byte, err error) {
	for range 2 { // the first round finds what the campaign itself needs allowed
		p.resolved.Bundle.Allow = p.scanner.pins()
		if text, err = p.resolved.Encode(); err != nil {
			return nil, err
		}
		if err := p.refuseLeak(p.scanner.scanText(CampaignPath, text)); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// stageClaim stages the results, the report and the README.
func (p *packing) stageClaim(ctx context.Context, original *original) error {
	d, err := p.openStaged(ctx, original)
	if err != nil {
		return err
	}
	defer d.Close()
	results, err := p.gradeStaged(ctx, d, original)
	if err != nil {
		return err
	}
	p.maskNotes(results)
	err = p.stage.write(ResultsPath, func(w io.Writer) (err error) {
		p.Report, err = reports.SummarizeTo(results, w)
		return err
	})
	if err != nil {
		return err
	}
	if err := original.checkVerdicts(p.Report); err != nil {
		return err
	}
	if err := p.stage.write(ReportPath, p.Report.WriteJSON); err != nil {
		return err
	}
	if p.stage.members[ReportPath].Length > maxReportLength {
		return fmt.Errorf("%s is longer than the %d bytes that a bundle's may be; use fewer groups", ReportPath, maxReportLength)
	}
	return p.stage.writeBytes(ReadmePath, readme(p.Report, p.Withheld))
}
