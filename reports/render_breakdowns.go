package reports

import (
	"cmp"
	"slices"

	"github.com/gradebox/gradebox/reports/internal/view"
	"github.com/gradebox/gradebox/reports/prose"
)

// breakdownRows is the most rows that a breakdown is given; no format shows more.
const breakdownRows = 500

// A breakdownLine is one line of a breakdown: a metric on some of the cases.
type breakdownLine struct {
	label   string
	metric  *Metric
	summary func(*ArmReport) Summary
}

// breakdowns describes the ungated parts, the train cases and the groups.
func (p presenter) breakdowns() []view.Section {
	var sections []view.Section
	add := func(title string, tags []string, by string, lines []breakdownLine, note string) {
		if len(lines) > 0 {
			sections = append(sections, view.Section{Title: title, Tags: tags, Tables: []view.Table{p.breakdown(by, lines, note)}})
		}
	}
	var parts, train []breakdownLine
	for i := range p.report.Metrics {
		if m := &p.report.Metrics[i]; m.Part != "" && m.Gate == nil && !m.ValOnly {
			parts = append(parts, breakdownLine{metricLabel(m), m, func(arm *ArmReport) Summary { return arm.Summary }})
		}
	}
	add("Parts", nil, "metric", parts, "")
	groups, note := p.shownGroups()
	for _, m := range p.headlineMetrics() {
		lines := make([]breakdownLine, len(groups))
		for i, name := range groups {
			lines[i] = breakdownLine{shortName(name), m, func(arm *ArmReport) Summary { return arm.Groups[name] }}
		}
		add(shortName(m.Name)+" by group", metricTags(m), "group", lines, note)
		if p.report.Arms[0].Train != nil {
			train = append(train, breakdownLine{metricLabel(m), m, func(arm *ArmReport) Summary { return *arm.Train }})
		}
	}
	add("Train cases", nil, "metric", train, "These describe the train cases. Only the val cases decide.")
	return sections
}

// shownGroups names the groups that have deciding cases and whose names are not val content.
func (p presenter) shownGroups() (names []string, note string) {
	withheld := 0
	for _, group := range p.report.Groups {
		if group.ValOnly {
			withheld++
		} else if group.Cases > 0 {
			names = append(names, group.Name)
		}
	}
	note = "Groups describe; they decide nothing."
	if withheld > 0 {
		note += " Not shown: " + prose.CountOf(withheld, "group") + " of val cases alone."
	}
	return names, note
}

func (p presenter) breakdown(by string, lines []breakdownLine, note string) view.Table {
	t := view.Table{Note: note, Columns: []view.Column{
		{Name: by}, {Name: "arm"}, {Name: "cases", Numeric: true}, {Name: p.scoreName(lines[0].metric), Numeric: true},
		{Name: p.confidence() + " interval", Numeric: true, Optional: true}, {Name: "difference", Numeric: true},
		{Name: "wins", Numeric: true, Optional: true}, {Name: "losses", Numeric: true, Optional: true}, {Name: "missing", Numeric: true},
	}}
	if p.report.Cases.Clusters > 0 {
		t.Columns[4].Name += " over clusters"
	}
	arms := len(p.report.Arms)
	shown := lines[:min(len(lines), max(breakdownRows/arms, 1))]
	t.More = (len(lines) - len(shown)) * arms
	var approximate string
	for _, line := range shown {
		f, label := p.format(line.metric), line.label
		for i := range p.report.Arms {
			summary := line.summary(&p.report.Arms[i])
			own := summary.Metrics[line.metric.Name]
			var arm, difference, wins, losses string
			if arms > 1 {
				arm = p.armLabel(i)
			}
			if versus, compared := summary.VersusBaseline[line.metric.Name]; compared {
				difference = f.number(cmp.Or(versus.CaseMean, versus.Estimate), true)
				if versus.Estimate != nil {
					wins, losses = prose.Count(versus.Wins), prose.Count(versus.Losses)
				}
			}
			t.Add(slices.Concat([]string{label, arm, prose.Count(own.Cases), f.number(cmp.Or(own.CaseMean, own.Estimate), false)},
				[]string{f.bounds(own.Interval, false), difference, wins, losses, countIfAny(own.Missing)}))
			label, approximate = "", cmp.Or(approximate, approximateNote(own.Interval))
		}
	}
	t.Note = sentences(t.Note, approximate)
	return t
}
