package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/reports/internal/view"
	"github.com/gradebox/gradebox/statsgate"
)

// plots draws a panel for each gate or, where there is none, for each grader.
func (p presenter) plots() []view.Plot {
	var plots []view.Plot
	for _, m := range p.headlineMetrics() {
		if m.Gate != nil || p.report.Verdict == "" {
			plots = append(plots, p.plot(m))
		}
	}
	return plots
}

func (p presenter) plot(m *Metric) view.Plot {
	plot := view.Plot{Title: view.Section{Title: shortName(m.Name), Tags: metricTags(m)}.Heading(), Axis: "score"}
	arms := p.candidates()
	if plot.Difference = m.Gate != nil && !isAbsolute(m); plot.Difference {
		plot.Axis = "difference from " + shortName(p.report.Arms[0].Name)
	} else {
		arms = slices.Insert(arms, 0, 0)
	}
	if p.report.Cases.Clusters > 0 && m.Corpus == "" {
		plot.Axis += ", mean over clusters"
	}
	var gateNote, approximate string
	f := p.format(m)
	for _, arm := range arms {
		in := p.report.Arms[arm].Metrics[m.Name].Interval
		decision, gated := p.report.Arms[arm].Gates[m.Name]
		if gated {
			in, plot.Threshold, plot.PassBelow = decision.Interval, &decision.Threshold, decision.Side == "below"
			gateNote = "To pass, a bar must lie on the shaded side of the dashed line (" + ruleText(m.Gate) + ")."
		}
		plot.Rows = append(plot.Rows, view.Interval{
			Label: p.armLabel(arm), Estimate: in.Estimate, Lower: in.Lower, Upper: in.Upper,
			Figures: f.interval(in, plot.Difference), Verdict: view.Verdict(decision.Verdict),
		})
		approximate = cmp.Or(approximate, approximateNote(in))
	}
	if m.Gate != nil && statsgate.Method(m.Gate.Method) == statsgate.Fixed {
		plot.Axis += ", on these cases alone"
	} else {
		plot.Axis += ", with " + p.confidence() + " interval"
	}
	plot.Note = sentences(gateNote, approximate)
	return plot
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}
