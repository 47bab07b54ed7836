package bundle

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/reports"
)

// readme renders README.md. Inspect renders it again and compares the bytes, so
// its wording, and the fields that it reads, are frozen with the format.
func readme(report *reports.Report, withheld int) []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "# Bundle of %s\n\nThis page is a claim until `gradebox inspect` has reproduced it.\n\n", code(report.Name))
	fmt.Fprintf(&b, "- Verdict: %s\n", cmp.Or(report.Verdict, "none"))
	fmt.Fprintf(&b, "- Cases: %d, of which %d decide and %d are withheld\n", report.Cases.Total, report.Cases.Deciding, withheld)
	fmt.Fprintf(&b, "- Fingerprint: %s\n", report.Fingerprint)
	for _, metric := range report.Metrics {
		if metric.Gate != nil {
			fmt.Fprintf(&b, "- Gate on %s: %s\n", code(metric.Name), rule(*metric.Gate))
		}
	}
	b.WriteString("\n| Arm | Metric | Estimate | Difference from the baseline | Missing | Verdict |\n|---|---|---|---|---|---|\n")
	for _, arm := range report.Arms {
		for _, metric := range report.Metrics {
			if metric.Part != "" && metric.Gate == nil {
				continue
			}
			name, own := code(metric.Name), arm.Metrics[metric.Name]
			if metric.Recorded {
				name += " (recorded)"
			}
			fmt.Fprintf(&b, "| %s | %s | %s | %s | %d | %s |\n", code(arm.Name), name, interval(own.Interval),
				interval(arm.VersusBaseline[metric.Name].Interval), own.Missing, cmp.Or(arm.Gates[metric.Name].Verdict, "-"))
		}
	}
	return b.Bytes()
}

// rule returns a gate as a campaign would write it.
func rule(gate reports.Gate) string {
	var keys []string
	for i, value := range []*float64{gate.MinEffect, gate.Margin, gate.AtLeast, gate.AtMost, gate.HalfWidth} {
		if value != nil {
			keys = append(keys, [...]string{"min_effect", "margin", "at_least", "at_most", "half_width"}[i]+" = "+decimal(*value))
		}
	}
	if gate.Method != "" {
		keys = append(keys, "method = "+gate.Method)
	}
	return strings.Join(keys, ", ")
}

func interval(i reports.Interval) string {
	switch {
	case i.Estimate == nil:
		return "-"
	case i.Lower == nil || i.Upper == nil:
		return decimal(*i.Estimate)
	}
	return fmt.Sprintf("%s [%s, %s]", decimal(*i.Estimate), decimal(*i.Lower), decimal(*i.Upper))
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// code keeps a name from being read as Markdown. Its rule needs no Unicode
// table, since those change with Go's version.
func code(name string) string {
	var b strings.Builder
	for _, r := range name {
		if ' ' <= r && r <= '~' && !strings.ContainsRune("`|\\<>", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, `\u{%x}`, r)
		}
	}
	return "`" + b.String() + "`"
}
