package view

import (
	"math"
	"strconv"
	"strings"
)

// A Plot is one panel of the forest plot: the arms' intervals on a metric, against its gate.
type Plot struct {
	Title      string
	Axis       string   // what the horizontal axis measures
	Difference bool     // the axis is a difference from the baseline, so zero is drawn
	Threshold  *float64 // nil without a gate
	PassBelow  bool     // the passing side is left of the threshold
	Rows       []Interval
	Note       string
}

// An Interval is one row of a Plot. What was not assessed is nil.
type Interval struct {
	Label                  string
	Estimate, Lower, Upper *float64
	Figures                string // the same three numbers, as text
	Verdict                Verdict
}

// An axis places a plot's values, from 0 at its left edge to 1 at its right.
type axis struct {
	low, high float64
	Ticks     []tick
}

type tick struct {
	Value float64
	Label string
}

// newAxis spans everything that the plot draws, with a little room at both ends.
func newAxis(p Plot) axis {
	low, high := math.Inf(1), math.Inf(-1)
	include := func(values ...*float64) {
		for _, v := range values {
			if v != nil {
				low, high = min(low, *v), max(high, *v)
			}
		}
	}
	include(p.Threshold)
	if p.Difference {
		include(new(0.0))
	}
	for _, row := range p.Rows {
		include(row.Estimate, row.Lower, row.Upper)
	}
	if low > high {
		low, high = 0, 1
	}
	// Halving first keeps the span finite for any scores.
	room := (high/2 - low/2) / 5
	if size := max(math.Abs(low), math.Abs(high)); room <= size/1e9 {
		room = max(size/10, 0.1)
	}
	a := axis{low: max(low-room, -math.MaxFloat64), high: min(high+room, math.MaxFloat64)}
	a.addTicks(p.Difference)
	return a
}

// addTicks marks up to six multiples of 1, 2 or 5 times a power of ten.
func (a *axis) addTicks(signed bool) {
	least := a.high/5.5 - a.low/5.5
	// The exponent comes from strconv because math.Log10 differs between processors.
	_, digits, _ := strings.Cut(strconv.FormatFloat(least, 'e', -1, 64), "e")
	exponent, _ := strconv.Atoi(digits)
	var step float64
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step = float64(multiple * math.Pow10(exponent)); step >= least {
			break
		}
	}
	for n := math.Ceil(a.low / step); float64(n*step) <= a.high; n++ {
		value := float64(n * step)
		label := strconv.FormatFloat(value, 'g', 12, 64)
		if value == 0 {
			label = "0"
		} else if signed && value > 0 {
			label = "+" + label
		}
		a.Ticks = append(a.Ticks, tick{value, label})
	}
}

func (a axis) place(v float64) float64 {
	return (v/2 - a.low/2) / (a.high/2 - a.low/2)
}

// A figure is a Plot laid out for drawing. Its horizontal positions are percentages, so the
// page and the standalone SVG draw the same marks at any width.
type figure struct {
	Plot
	axis
}

func figures(plots []Plot) []figure {
	laidOut := make([]figure, len(plots))
	for i, p := range plots {
		laidOut[i] = figure{p, newAxis(p)}
	}
	return laidOut
}

// X is the position of a value.
func (f figure) X(v float64) string { return percent(f.place(v)) }

// PassX is where the passing side starts.
func (f figure) PassX() string {
	if f.PassBelow {
		return percent(0)
	}
	return f.X(*f.Threshold)
}

// PassWidth is the width of the passing side.
func (f figure) PassWidth() string {
	if f.PassBelow {
		return f.X(*f.Threshold)
	}
	return percent(1 - f.place(*f.Threshold))
}

// A track is one row of a figure.
type track struct {
	Interval
	Figure figure
}

// Tracks are the figure's rows.
func (f figure) Tracks() []track {
	tracks := make([]track, len(f.Rows))
	for i, row := range f.Rows {
		tracks[i] = track{row, f}
	}
	return tracks
}

func percent(fraction float64) string {
	return strconv.FormatFloat(fraction*100, 'f', 2, 64) + "%"
}
