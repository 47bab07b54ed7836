package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/reports/internal/view"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/statsgate"
)

// A presenter puts a report into the words and figures that all renderings share.
type presenter struct {
	report  *Report
	results *Results
}

// Limits, in bytes, on users' text in a heading or a cell.
const (
	nameLimit     = 120
	sentenceLimit = 2000
)

func shortName(name string) string { return view.Clip(name, nameLimit) }

func (p presenter) page() view.Page {
	page := view.Page{
		Name:       shortName(cmp.Or(p.report.Name, "campaign")),
		Facts:      p.facts(),
		Verdict:    view.Verdict(p.report.Verdict),
		Reason:     view.Clip(p.report.Reason, sentenceLimit),
		Passed:     p.report.ExitCode() == 0,
		Decisions:  p.decisions(),
		Plots:      p.plots(),
		Metrics:    p.metricSections(),
		Missing:    p.missingSections(),
		Breakdowns: p.breakdowns(),
		Method:     p.method(),
		Identity:   view.Table{Columns: []view.Column{{Name: "of"}, {Name: "hash"}}},
	}
	for _, warning := range p.report.Warnings {
		if warning.Code != rankingWarning {
			page.Warnings = append(page.Warnings, view.Clip(warning.Message, sentenceLimit))
		}
	}
	page.Identity.Add([]string{"campaign fingerprint", p.report.Fingerprint})
	for _, arm := range p.report.Arms {
		page.Identity.Add([]string{"digest of " + shortName(arm.Name), arm.Digest})
	}
	return page
}

func (p presenter) facts() []string {
	cases := p.report.Cases
	facts := []string{prose.CountOf(cases.Total, "case")}
	if cases.Val > 0 {
		facts = append(facts, prose.CountOf(cases.Val, "deciding val case"))
	}
	if cases.Clusters > 0 {
		facts = append(facts, prose.CountOf(cases.Clusters, "cluster"))
	}
	facts = append(facts, prose.CountOf(len(p.report.Arms), "arm"))
	repeats := make([]int, len(p.report.Arms))
	for i, arm := range p.report.Arms {
		repeats[i] = arm.Repeats
	}
	if fewest, most := slices.Min(repeats), slices.Max(repeats); fewest < most {
		facts = append(facts, prose.Count(fewest)+" to "+prose.CountOf(most, "repeat"))
	} else if most > 1 {
		facts = append(facts, prose.CountOf(most, "repeat"))
	}
	return facts
}

// confidence is each interval's level, such as "98.33%".
func (p presenter) confidence() string {
	return plain(100*shorten(p.report.Budget.Confidence, 1)) + "%"
}

func (p presenter) method() string {
	b := p.report.Budget
	text := fmt.Sprintf("Intervals are at %s, from alpha = %s", p.confidence(), plain(b.Alpha))
	if b.Candidates > 1 || b.Gates > 1 || b.Looks > 1 {
		text += fmt.Sprintf(" shared among %s, %s and %s", prose.CountOf(b.Candidates, "candidate"), prose.CountOf(b.Gates, "gate"), prose.CountOf(b.Looks, "look"))
	}
	text += "."
	if len(p.report.Arms) > 1 {
		text += " A difference is the candidate minus the baseline, case by case."
	}
	if p.report.Cases.Clusters > 0 {
		text += " Each cluster counts once in an interval, so it surrounds the mean over clusters, not the mean over cases."
	}
	if slices.ContainsFunc(p.report.Metrics, func(m Metric) bool { return m.Recorded }) {
		text += " A recorded metric was read from the records, not recomputed."
	}
	return text + " A result that is missing is never counted as zero."
}

// headlineMetrics are the graders' own metrics and the gated parts, those with a gate first.
func (p presenter) headlineMetrics() []*Metric {
	var gated, others []*Metric
	for i := range p.report.Metrics {
		if m := &p.report.Metrics[i]; m.Gate != nil {
			gated = append(gated, m)
		} else if m.Part == "" {
			others = append(others, m)
		}
	}
	return append(gated, others...)
}

// armLabel names an arm, and marks the baseline if it has candidates.
func (p presenter) armLabel(arm int) string {
	if arm == 0 && len(p.report.Arms) > 1 {
		return shortName(p.report.Arms[0].Name) + " (baseline)"
	}
	return shortName(p.report.Arms[arm].Name)
}

// metricLabel names a metric, and says if it was only read from the records.
func metricLabel(m *Metric) string {
	if m.Recorded {
		return shortName(m.Name) + " (recorded)"
	}
	return shortName(m.Name)
}

// ruleText is a gate as a campaign would write it.
func ruleText(gate *Gate) string {
	if gate == nil {
		return ""
	}
	var keys []string
	for _, k := range append(gate.rules(), gateKey{"half_width", gate.HalfWidth}) {
		if k.value != nil {
			keys = append(keys, k.name+" = "+plain(*k.value))
		}
	}
	if gate.Method != "" {
		keys = append(keys, "method = "+strconv.Quote(gate.Method))
	}
	return strings.Join(keys, ", ")
}

// decisions lists every gate's verdicts, like with like, starting with those that gave the run its own.
func (p presenter) decisions() (all []view.Decision) {
	for _, m := range p.headlineMetrics() {
		for arm, report := range p.report.Arms {
			d := view.Decision{Arm: shortName(report.Name), Metric: metricLabel(m)}
			if gate, gated := report.Gates[m.Name]; gated {
				d.Verdict, d.Reason = view.Verdict(gate.Verdict), view.Clip(gate.Reason, sentenceLimit)
				d.Incomplete = gate.Missing > 0
			} else if p.report.Verdict == "" {
				own := report.Metrics[m.Name]
				missing := own.Missing
				if report.Train != nil {
					missing += report.Train.Metrics[m.Name].Missing
				}
				d.Reason = "On " + d.Metric + ", the score of " + d.Arm + " is " + p.format(m).interval(own.Interval, false) + "."
				if d.Incomplete = missing > 0; d.Incomplete {
					d.Reason += " " + missingResults(missing) + "."
				}
			} else {
				continue
			}
			d.Cases, d.MoreCases = p.obstacles(m, arm, d.Incomplete)
			all = append(all, d)
		}
	}
	order := []statsgate.Verdict{p.report.Verdict, statsgate.Culled, statsgate.Inconclusive, statsgate.Indeterminate, statsgate.Nominated}
	slices.SortStableFunc(all, func(a, b view.Decision) int {
		return slices.Index(order, statsgate.Verdict(a.Verdict)) - slices.Index(order, statsgate.Verdict(b.Verdict))
	})
	return all
}
