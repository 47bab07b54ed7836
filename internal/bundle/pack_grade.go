package bundle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gradebox/gradebox/internal/bundle/secrets"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// The claim is graded from the staged tables, just as a peer will grade it. The
// campaign's own files are graded only for what those cannot show: the scores
// of withheld cases, and what the scores were before masking.

// original is what is kept of the campaign's own files once they are closed.
type original struct {
	fingerprint string
	digests     []string

	// Only if something was masked or withheld:
	results *reports.Results
	report  *reports.Report
	same    [][]bool
}

func digestsOf(r *reports.Results) (digests []string) {
	for _, arm := range r.Arms {
		digests = append(digests, arm.Digest)
	}
	return digests
}

func (p *packing) gradeOriginal(ctx context.Context, d *runner.Dataset) (o *original, err error) {
	o = &original{fingerprint: d.Fingerprint(), digests: digestsOf(d.Results())}
	if p.Masked == 0 && p.Withheld == 0 {
		return o, nil
	}
	if o.results, err = gradeInTime(ctx, d); err != nil {
		return nil, err
	}
	if o.report, err = reports.Summarize(o.results); err != nil {
		return nil, err
	}
	o.same, err = identicalArms(o.results)
	o.results.Evidence = nil
	return o, err
}

// openStaged opens the resolved campaign, by way of its text, and checks that it is the same campaign.
func (p *packing) openStaged(ctx context.Context, o *original) (*runner.Dataset, error) {
	text, err := p.resolved.Encode()
	if err != nil {
		return nil, err
	}
	c, err := campaign.Parse(text, CampaignPath)
	if err != nil {
		return nil, err
	}
	c.Dir, c.File = p.stage.dir, "" // its lines would mean nothing to the user
	options := p.Options
	options.Ceiling, options.Note = highestCaps(c), nil
	d, err := openInTime(ctx, c, options)
	if err != nil {
		return nil, fmt.Errorf("the packed campaign cannot be read back: %w", err)
	}
	if d.Fingerprint() != o.fingerprint || p.Masked == 0 && !slices.Equal(digestsOf(d.Results()), o.digests) {
		return nil, errors.Join(errors.New("the packed campaign reads back with another fingerprint or digest, which is a fault in gradebox"), d.Close())
	}
	return d, nil
}

// gradeStaged returns the bundle's results, and stages the holdout's.
func (p *packing) gradeStaged(ctx context.Context, d *runner.Dataset, o *original) (results *reports.Results, err error) {
	if o.results == nil {
		return gradeInTime(ctx, d)
	}
	if results = o.results; p.Withheld > 0 {
		results = trainRows(o.results, d.Results())
	}
	if before := results; p.Masked > 0 {
		if results, err = gradeInTime(ctx, d); err != nil {
			return nil, blame(fmt.Errorf("after masking: %w", err))
		}
		if err := checkSameScores(before, results); err != nil {
			return nil, err
		}
	}
	if p.Withheld == 0 {
		return results, nil
	}
	held := withhold(o.results, results, o.same)
	return held.join(results), p.stage.write(WithheldPath, held.write)
}

// trainRows fills results for the train cases alone from those of the whole campaign.
func trainRows(whole, ungraded *reports.Results) *reports.Results {
	train := withCases(ungraded, ungraded.Cases)
	var row reports.Row
	next := 0
	for c, isVal := range whole.Cases.Val {
		if !isVal {
			copyCase(train, next, whole, c, &row)
			next++
		}
	}
	return train
}

const maskingFix = "remove the literal from [bundle] mask, or keep the local path out of the output"

func checkSameScores(before, after *reports.Results) error {
	var was, is reports.Row
	for p := range allPlaces(before) {
		p.get(before, &was)
		if p.get(after, &is); !sameResult(&was, &is) {
			from, to := contrast(&was, &is)
			return refuse("masking changes %s from %s to %s; %s", p.describe(before, true), from, to, maskingFix)
		}
	}
	return nil
}

// checkVerdicts catches what equal scores leave open: masking can make two outputs identical.
func (o *original) checkVerdicts(packed *reports.Report) error {
	if o.report == nil {
		return nil
	}
	for i, arm := range o.report.Arms {
		for _, metric := range slices.Sorted(maps.Keys(arm.Gates)) {
			if was, is := arm.Gates[metric].Verdict, packed.Arms[i].Gates[metric].Verdict; was != is {
				return refuse("masking changes the verdict of arm %q on %q from %s to %s; %s", arm.Name, metric, was, is, maskingFix)
			}
		}
	}
	return nil
}

// maskNotes is for the rare note that reveals what the masked output did not.
func (p *packing) maskNotes(results *reports.Results) {
	masker := secrets.NewMasker(p.private)
	var row reports.Row
	for at := range allPlaces(results) {
		if at.get(results, &row); len(row.Note) == 0 {
			continue
		}
		if note, changed := masker.Text(row.Note); changed {
			row.Note = note
			at.set(results, &row)
			p.Masked++
		}
	}
}
