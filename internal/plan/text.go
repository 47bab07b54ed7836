package plan

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/reports/prose"
)

// String writes the plan for a person.
func (p *Plan) String() string {
	var text strings.Builder
	for _, f := range p.Forecasts {
		fmt.Fprintln(&text, f.Of)
		for _, line := range f.lines() {
			fmt.Fprintln(&text, " ", line)
		}
		fmt.Fprintln(&text)
	}
	fmt.Fprintf(&text, "Intervals are at %s%%. An effect is counted beyond the gate's threshold, and shown with a chance of %s%%.\n",
		brief(100*p.Confidence, 9), brief(100*p.Power, 9))
	return text.String()
}

func (f *Forecast) lines() []string {
	if f.SD == nil {
		return []string{fmt.Sprintf("too few complete %ss that vary to plan from; record more, or guess with --sd and no campaign", f.Unit)}
	}
	lines := []string{"standard deviation " + brief(*f.SD, 3)}
	if f.HalfWidth != nil {
		lines = append(lines, fmt.Sprintf("with %s: a half-width of about %s; the smallest effect that can be shown is %s",
			prose.CountOf(f.Units, f.Unit), brief(*f.HalfWidth, 3), brief(*f.DetectableEffect, 3)))
	} else if f.Units > 0 {
		lines = append(lines, fmt.Sprintf("with %s: too few for an interval", prose.CountOf(f.Units, f.Unit)))
	}
	for _, need := range f.Needs {
		goal := "to decide the gate, if the estimate holds"
		switch need.Goal {
		case "half_width":
			goal = "for a half-width of " + brief(need.Value, 9)
		case "effect":
			goal = "to show an effect of " + brief(need.Value, 9)
		}
		lines = append(lines, goal+": "+f.answer(need))
	}
	return lines
}

func (f *Forecast) answer(need Need) string {
	if need.Units == nil {
		return "no practical number of " + f.Unit + "s"
	}
	answer := prose.CountOf(*need.Units, f.Unit)
	if *need.Cases != *need.Units {
		answer += " (about " + prose.CountOf(*need.Cases, "case") + ")"
	}
	switch {
	case f.Units == 0:
		return answer
	case *need.Units <= f.Units:
		return answer + ", which you have"
	}
	return fmt.Sprintf("%s, %s more than now", answer, prose.Count(*need.Units-f.Units))
}

// brief writes x to a number of significant digits, with no exponent.
func brief(x float64, digits int) string {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return strconv.FormatFloat(short, 'f', -1, 64)
}
