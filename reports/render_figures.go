package reports

import (
	"math"

	"github.com/gradebox/gradebox/reports/internal/view"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/statsgate"
)

// A figureFormat prints one metric's figures with the same decimals throughout.
type figureFormat struct{ scale view.Scale }

func (p presenter) format(m *Metric) figureFormat {
	size := 0.0
	for _, arm := range p.report.Arms {
		if estimate := arm.Metrics[m.Name].Estimate; estimate != nil {
			size = max(size, math.Abs(*estimate))
		}
	}
	return figureFormat{view.ScaleFor(size)}
}

func (f figureFormat) number(v *float64, signed bool) string {
	switch {
	case v == nil:
		return view.NotAssessed
	case signed:
		return f.scale.Signed(*v)
	}
	return f.scale.Format(*v)
}

// optional is number for a figure that does not apply to every metric.
func (f figureFormat) optional(v *float64) string {
	if v == nil {
		return ""
	}
	return f.scale.Format(*v)
}

// bounds prints an interval's ends.
func (f figureFormat) bounds(in Interval, signed bool) string {
	switch {
	case in.Lower == nil || in.Upper == nil:
		return view.NoInterval
	case in.Method == statsgate.Fixed && *in.Lower == *in.Upper:
		return "these cases only"
	}
	text := f.number(in.Lower, signed) + " to " + f.number(in.Upper, signed)
	if in.Approximate {
		return "≈ " + text
	}
	return text
}

// interval prints an estimate with its ends.
func (f figureFormat) interval(in Interval, signed bool) string {
	if in.Estimate == nil {
		return view.NotAssessed
	}
	return f.number(in.Estimate, signed) + " (" + f.bounds(in, signed) + ")"
}

// cells prints the figure that leads, the mean over clusters if that is another, and the interval.
func (f figureFormat) cells(in Interval, signed bool) []string {
	if in.CaseMean != nil {
		return []string{f.number(in.CaseMean, signed), f.number(in.Estimate, signed), f.bounds(in, signed)}
	}
	return []string{f.number(in.Estimate, signed), "", f.bounds(in, signed)}
}

// figureColumns heads the cells of an interval.
func (p presenter) figureColumns(lead string) []view.Column {
	return []view.Column{
		{Name: lead, Numeric: true},
		{Name: "mean over clusters", Numeric: true},
		{Name: p.confidence() + " interval", Numeric: true},
	}
}

// approximateNote explains the sign that bounds puts before an approximate interval.
func approximateNote(in Interval) string {
	if !in.Approximate || in.Lower == nil {
		return ""
	}
	return "≈ marks an approximate interval (" + string(in.Method) + ")."
}

// countIfAny prints a count that is usually zero, so that its column can be left out.
func countIfAny(n int) string {
	if n == 0 {
		return ""
	}
	return prose.Count(n)
}
