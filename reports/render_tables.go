package reports

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/reports/internal/view"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/statsgate"
)

// rankingWarning is the code of the warning that stands under the ranked table, not with the others.
const rankingWarning = "ranking"

// metricSections gives each metric a table of the arms and one of the differences.
func (p presenter) metricSections() []view.Section {
	sections := p.verdictSections()
	for _, m := range p.headlineMetrics() {
		section := view.Section{Title: shortName(m.Name), Tags: metricTags(m), Gate: ruleText(m.Gate), Tables: []view.Table{p.armsTable(m)}}
		if len(p.report.Arms) > 1 {
			section.Tables = append(section.Tables, p.differencesTable(m))
		}
		sections = append(sections, section)
	}
	return sections
}

// verdictSections sums up each candidate, where several face several gates.
func (p presenter) verdictSections() []view.Section {
	if len(p.report.Arms) < 3 || len(p.report.Arms[1].Gates) < 2 {
		return nil
	}
	t := view.Table{Columns: []view.Column{{Name: "candidate"}, {Name: "verdict"}, {Name: "not nominated on", Prose: true}}}
	for _, i := range p.candidates() {
		var unmet []string
		for _, m := range p.headlineMetrics() {
			if decision, gated := p.report.Arms[i].Gates[m.Name]; gated && decision.Verdict != statsgate.Nominated {
				unmet = append(unmet, shortName(m.Name))
			}
		}
		t.Add([]string{p.armLabel(i)}, view.VerdictCell(view.Verdict(p.report.Arms[i].Verdict)), view.Cell{Text: firstFew(unmet, len(unmet))})
	}
	return []view.Section{{Title: "All gates together", Tables: []view.Table{t}}}
}

func metricTags(m *Metric) (tags []string) {
	if m.Recorded {
		tags = append(tags, "recorded")
	}
	if m.Reduce != "mean" && m.Reduce != m.Name {
		tags = append(tags, m.Reduce)
	}
	if m.Better == "lower" {
		tags = append(tags, "lower is better")
	}
	return tags
}

// isAbsolute reports whether a metric's gate judges an arm's own figure, not its difference.
func isAbsolute(m *Metric) bool {
	return m.Gate != nil && (m.Gate.AtLeast != nil || m.Gate.AtMost != nil)
}

func (p presenter) scoreName(m *Metric) string {
	if p.report.Cases.Clusters > 0 && m.Corpus == "" {
		return "case mean"
	}
	return "score"
}

func (p presenter) armsTable(m *Metric) view.Table {
	t := view.Table{Columns: slices.Concat([]view.Column{{Name: "arm"}}, p.figureColumns(p.scoreName(m)), []view.Column{
		{Name: "stderr", Numeric: true, Optional: true},
		{Name: "median", Numeric: true}, {Name: "p95", Numeric: true}, {Name: "max", Numeric: true},
		{Name: "missing", Numeric: true}, {Name: "failed, scored worst", Numeric: true}, {Name: "no answer found", Numeric: true},
		{Name: "verdict"},
	})}
	f := p.format(m)
	for i, arm := range p.report.Arms {
		own := arm.Metrics[m.Name]
		var verdict view.Verdict
		if isAbsolute(m) {
			verdict = view.Verdict(arm.Gates[m.Name].Verdict)
		}
		t.Add(slices.Concat([]string{p.armLabel(i)}, f.cells(own.Interval, false), []string{
			f.optional(own.Stderr), f.optional(own.Median), f.optional(own.P95), f.optional(own.Max),
			countIfAny(own.Missing), countIfAny(own.ScoredWorst), countIfAny(own.NoMatch),
		}), view.VerdictCell(verdict))
		t.Note = cmp.Or(t.Note, approximateNote(own.Interval))
	}
	return t
}

// candidates lists the arms but the baseline, by rank.
func (p presenter) candidates() []int {
	var arms []int
	for arm := 1; arm < len(p.report.Arms); arm++ {
		arms = append(arms, arm)
	}
	slices.SortStableFunc(arms, func(a, b int) int {
		return cmp.Compare(cmp.Or(p.report.Arms[a].Rank, math.MaxInt), cmp.Or(p.report.Arms[b].Rank, math.MaxInt))
	})
	return arms
}

func (p presenter) differencesTable(m *Metric) view.Table {
	t := view.Table{Columns: slices.Concat([]view.Column{{Name: "vs baseline"}, {Name: "rank", Numeric: true}}, p.figureColumns("difference"), []view.Column{
		{Name: "wins", Numeric: true, Optional: true}, {Name: "losses", Numeric: true, Optional: true}, {Name: "verdict"},
	})}
	f, ranked := p.format(m), p.report.RankedBy == m.Name
	for _, warning := range p.report.Warnings {
		if ranked && warning.Code == rankingWarning {
			t.Note = view.Clip(warning.Message, sentenceLimit)
		}
	}
	for _, i := range p.candidates() {
		arm := p.report.Arms[i]
		versus := arm.VersusBaseline[m.Name]
		var rank, wins, losses string
		var verdict view.Verdict
		if ranked {
			rank = countIfAny(arm.Rank)
		}
		if versus.Estimate != nil {
			wins, losses = prose.Count(versus.Wins), prose.Count(versus.Losses)
		}
		if !isAbsolute(m) {
			verdict = view.Verdict(arm.Gates[m.Name].Verdict)
		}
		t.Add(slices.Concat([]string{p.armLabel(i), rank}, f.cells(versus.Interval, true), []string{wins, losses}), view.VerdictCell(verdict))
	}
	return t
}

// missingSections says why results are missing, if any are.
func (p presenter) missingSections() []view.Section {
	t := view.Table{Columns: []view.Column{{Name: "arm"}, {Name: "metric"}, {Name: "missing", Numeric: true}, {Name: "why", Prose: true}}}
	for _, m := range p.headlineMetrics() {
		for i, arm := range p.report.Arms {
			own := arm.Metrics[m.Name]
			if own.Missing == 0 {
				continue
			}
			var causes []string
			for _, status := range slices.Sorted(maps.Keys(own.MissingByStatus)) {
				causes = append(causes, prose.Count(own.MissingByStatus[status])+" "+status)
			}
			t.Add([]string{p.armLabel(i), metricLabel(m), prose.Count(own.Missing), strings.Join(causes, ", ")})
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	t.Note = "These are not zeros. Scores rest on complete cases, and intervals allow for the worst and the best that the rest could be."
	return []view.Section{{Title: "Missing results", Tables: []view.Table{t}}}
}
