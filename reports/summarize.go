package reports

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/statsgate"
)

// Summarize computes the report of a fully graded campaign. If the scores do
// not fit a setting, such as a range, the error is a *SettingError.
func Summarize(results *Results) (*Report, error) { return SummarizeTo(results, io.Discard) }

// SummarizeTo is Summarize that also writes results.jsonl to rows, which it
// has to render anyway for the report to hold its hash. Meanwhile it calls each
// of render with the report, which lacks only that hash.
func SummarizeTo(results *Results, rows io.Writer, render ...func(*Report) error) (*Report, error) {
	a, err := analyse(results)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	var writing errgroup.Group
	// Through a pipe, one core formats rows while another hashes and writes those before.
	formatted, formatter := io.Pipe()
	writing.Go(func() error { return formatter.CloseWithError(results.WriteRows(formatter)) })
	writing.Go(func() error {
		_, err := io.CopyBuffer(io.MultiWriter(hash, rows), formatted, make([]byte, min(2*flushAt, 256*(results.Cases.Count+1))))
		return errors.Join(err, formatted.Close())
	})
	report, err := a.report()
	for i := 0; i < len(render) && err == nil; i++ {
		writing.Go(func() error { return render[i](report) })
	}
	if err := errors.Join(err, writing.Wait()); err != nil {
		return nil, err
	}
	report.ResultsSHA256 = hex.EncodeToString(hash.Sum(nil))
	return report, nil
}

// An analysis is what is settled about Results before any figure is computed.
type analysis struct {
	results         *Results
	metrics, gated  []*metric
	deciding, train *scope // train is nil unless there are both val and other cases
	groups          []Group
	counts          CaseCounts
	budget          Budget
	tail            float64
}

func analyse(r *Results) (*analysis, error) {
	if err := r.checkShape(); err != nil {
		return nil, err
	}
	if err := r.Check(); err != nil {
		return nil, err
	}
	metrics, err := r.metrics()
	if err != nil {
		return nil, err
	}
	a := &analysis{results: r, metrics: metrics}
	for _, m := range metrics {
		if m.Gate != nil {
			a.gated = append(a.gated, m)
		}
	}
	a.deciding, a.train, a.groups = r.Cases.scopes(groupLimit(len(r.Arms), len(metrics)))
	a.counts = CaseCounts{Total: r.Cases.Count, Deciding: a.deciding.size, Train: r.Cases.Count - a.deciding.size, Clusters: a.deciding.clusterCount}
	if a.deciding.size > 0 && r.Cases.IsVal(a.deciding.at(0)) {
		a.counts.Val = a.deciding.size
	}
	stats := r.Stats.WithDefaults()
	a.budget = Budget{Alpha: stats.Alpha, Candidates: len(r.Arms) - 1, Gates: len(a.gated), Looks: stats.Looks}
	a.tail = statsgate.Tail(stats.Alpha, a.budget.Candidates, a.budget.Gates, stats.Looks)
	a.budget.Confidence = statsgate.Round(1 - float64(2*a.tail))
	return a, nil
}

func (r *Results) checkShape() error {
	if len(r.Arms) == 0 || len(r.Graders) == 0 {
		return errors.New("results need an arm and a grader")
	}
	for _, arm := range r.Arms {
		fits := arm.Repeats > 0 && len(arm.Columns) == len(r.Graders)
		for _, column := range arm.Columns {
			fits = fits && column.Len() == r.Cases.Count*arm.Repeats
		}
		if !fits {
			return fmt.Errorf("arm %q needs a column for each grader, with a slot for each case and repeat", arm.Name)
		}
	}
	return nil
}

func (a *analysis) report() (*Report, error) {
	r := a.results
	report := &Report{Format: Format, Name: r.Name, Fingerprint: r.Fingerprint, Cases: a.counts, Budget: a.budget, Groups: a.groups}
	for _, m := range a.metrics {
		report.Metrics = append(report.Metrics, m.Metric)
	}
	for i := range r.Arms {
		arm, err := a.armReport(i)
		if err != nil {
			return nil, err
		}
		report.Arms = append(report.Arms, arm)
	}
	a.rank(report)
	a.conclude(report)
	report.Warnings = a.warnings(report)
	return report, nil
}

func (a *analysis) armReport(index int) (ArmReport, error) {
	arm := &a.results.Arms[index]
	summary, judged := a.summary(index, a.deciding)
	report := ArmReport{Name: arm.Name, Digest: arm.Digest, Repeats: arm.Repeats, Summary: summary}
	if a.train != nil {
		train, _ := a.summary(index, a.train)
		report.Train = &train
	}
	if isBaseline := index == 0 && len(a.results.Arms) > 1; isBaseline || a.gated == nil {
		return report, nil
	}
	report.Gates = map[string]Decision{}
	var verdicts []statsgate.Verdict
	for i, m := range a.gated {
		decision, err := a.decide(m, index, judged[i])
		if err != nil {
			return report, err
		}
		report.Gates[m.Name] = decision
		verdicts = append(verdicts, decision.Verdict)
	}
	report.Verdict = statsgate.Worst(verdicts...)
	return report, nil
}

// summary returns an arm's figures on a scope and, for each gated metric, the
// estimate that its gate is about.
func (a *analysis) summary(arm int, s *scope) (summary Summary, judged []statsgate.Estimate) {
	summary.Metrics = map[string]Estimate{}
	if arm > 0 {
		summary.VersusBaseline = map[string]Comparison{}
	}
	for _, m := range a.metrics {
		e, _ := m.measure(arm, s, false, a.tail)
		summary.Metrics[m.Name] = m.estimate(arm, s, e)
		if arm > 0 {
			difference, changes := m.measure(arm, s, true, a.tail)
			summary.VersusBaseline[m.Name] = m.comparison(difference, changes)
			if m.Gate != nil && m.rule().Paired {
				e = difference
			}
		}
		if m.Gate != nil {
			judged = append(judged, e)
		}
	}
	if s.groups != nil {
		summary.Groups = make(map[string]Summary, len(s.groups))
		for name, group := range s.groups {
			summary.Groups[name], _ = a.summary(arm, group)
		}
	}
	return summary, judged
}
