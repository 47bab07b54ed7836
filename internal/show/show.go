// Package show opens a finished run again, so that its cases can be read beside their outputs.
package show

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"

	"github.com/gradebox/gradebox/graders/spell"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// A Run is an output folder joined to the inputs that it was graded on.
type Run struct {
	Report  *reports.Report
	Results *reports.Results
	dataset *runner.Dataset
}

// Open reads a run's report and rows, and its inputs. It grades nothing, and refuses inputs
// that are no longer the ones that were graded.
func Open(ctx context.Context, dir string, options runner.Options) (*Run, error) {
	report, err := readReport(dir)
	if err != nil {
		return nil, err
	}
	ran, err := runner.CampaignOf(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no run.json to say where the inputs are; run the campaign again or, for a bundle, unpack it and run that", dir)
	} else if err != nil {
		return nil, err
	}
	dataset, err := runner.Open(ctx, ran, options)
	if err != nil && readsStdin(ran) {
		return nil, fmt.Errorf("the run in %s read standard input; pipe the same records to show: %w", dir, err)
	} else if err != nil {
		return nil, fmt.Errorf("the inputs of the run in %s have changed or moved; restore them, or run it again: %w", dir, err)
	}
	run := &Run{report, dataset.Results(), dataset}
	if err = run.checkUnchanged(dir); err == nil {
		err = run.readRows(filepath.Join(dir, "results.jsonl"))
	}
	if err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

// Close frees the copy of the inputs.
func (r *Run) Close() error { return r.dataset.Close() }

func readsStdin(c *campaign.Campaign) bool {
	return slices.ContainsFunc(c.Cases, func(s campaign.Source) bool { return s.Path == "-" }) ||
		slices.ContainsFunc(c.Arms, func(a campaign.Arm) bool { return a.Path == "-" })
}

func readReport(dir string) (*reports.Report, error) {
	path := filepath.Join(dir, "report.json")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s is not the output folder of a finished run; give the folder that run or compare wrote (gradebox-out, unless --out named another): %w", dir, err)
	}
	report := new(reports.Report)
	if err := json.Unmarshal(text, report); err != nil {
		return nil, fmt.Errorf("%s is damaged; run the campaign again: %w", path, err)
	}
	return report, nil
}

func (r *Run) checkUnchanged(dir string) error {
	const advice = "so the scores may not be theirs; restore them, or run the campaign again"
	if r.Results.Fingerprint != r.Report.Fingerprint || len(r.Results.Arms) != len(r.Report.Arms) {
		return fmt.Errorf("the cases or graders have changed since the run in %s (the fingerprint was %s and is now %s), %s",
			dir, r.Report.Fingerprint, r.Results.Fingerprint, advice)
	}
	for i, now := range r.Results.Arms {
		if then := r.Report.Arms[i]; now.Digest != then.Digest {
			return fmt.Errorf("the outputs of arm %q have changed since the run in %s (their digest was %s and is now %s), %s",
				then.Name, dir, then.Digest, now.Digest, advice)
		}
	}
	for _, metric := range r.Report.Metrics {
		if !slices.ContainsFunc(r.Results.Graders, func(g reports.Grader) bool { return g.Name == metric.Grader }) {
			return fmt.Errorf("report.json and run.json in %s disagree on the grader %q; run the campaign again", dir, metric.Grader)
		}
	}
	return nil
}

// Narrow sets a query's cases, arms and metrics, and refuses any that the run does not have.
func (r *Run) Narrow(query *reports.CaseQuery, ids, arms, metrics []string) error {
	cases := &r.Results.Cases
	for _, id := range ids {
		i := sort.Search(cases.Count, func(i int) bool { return string(cases.ID(i)) >= id })
		if i == cases.Count || string(cases.ID(i)) != id {
			return fmt.Errorf("the run has no case %q; leave out --case to see a list", id)
		}
		if cases.IsVal(i) && !query.Val {
			return fmt.Errorf("case %q is a val case, and tuning on those spoils the verdict; add --val to see it anyway", id)
		}
		query.Cases = append(query.Cases, i)
	}
	var armNames, metricNames []string
	for _, arm := range r.Report.Arms {
		armNames = append(armNames, arm.Name)
	}
	for _, metric := range r.Report.Metrics {
		if query.Val || !metric.ValOnly {
			metricNames = append(metricNames, metric.Name)
		}
	}
	query.Arms, query.Metrics = arms, metrics
	return errors.Join(checkNames("arm", arms, armNames), checkNames("metric", metrics, metricNames))
}

func checkNames(kind string, asked, known []string) error {
	for _, name := range asked {
		if !slices.Contains(known, name) {
			return fmt.Errorf("the run has no %s %q; %s", kind, name, spell.Advice(name, known))
		}
	}
	return nil
}
