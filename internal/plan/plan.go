// Package plan works out how many cases a decision needs, from a campaign's
// data or from a guess.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/statsgate"
)

// A Target is what the cases are to achieve. Zero means not asked.
type Target struct {
	HalfWidth float64
	Effect    float64 // beyond the gate's threshold
	Power     float64 // the chance of showing an effect
}

// A Plan is what `gradebox plan` prints.
type Plan struct {
	Confidence float64    `json:"confidence"` // of each interval
	Power      float64    `json:"power"`
	Forecasts  []Forecast `json:"forecasts"`
}

// A Forecast plans one interval. A nil number was not asked for, or is out of reach.
type Forecast struct {
	Metric string   `json:"metric,omitempty"`
	Arm    string   `json:"arm,omitempty"`
	Of     string   `json:"of"`   // what the interval is of, in words
	Unit   string   `json:"unit"` // "case" or "cluster"
	SD     *float64 `json:"sd"`   // nil if there are too few complete units to plan from

	Units            int      `json:"units"` // at present
	HalfWidth        *float64 `json:"half_width"`
	DetectableEffect *float64 `json:"detectable_effect"`

	Needs []Need `json:"needs"`
}

// A Need is the size that one goal takes.
type Need struct {
	Goal  string  `json:"goal"` // "half_width", "effect", or "decide": the gate, if the estimate holds
	Value float64 `json:"value,omitempty"`
	Units *int    `json:"units"`
	Cases *int    `json:"cases"` // the same, unless units are clusters
}

// FromResults plans the named metric or, given "", the gated ones, or all if none is.
func FromResults(results *reports.Results, metric string, target Target) (*Plan, error) {
	pilots, err := reports.Pilots(results)
	if err != nil {
		return nil, err
	}
	anyGate := slices.ContainsFunc(pilots, func(p reports.Pilot) bool { return p.Rule != nil })
	plan := newPlan(pilots[0].Estimate.Plan.Tail, target)
	var names []string
	for _, p := range pilots {
		names = append(names, p.Metric)
		if p.Metric == metric || (metric == "" && (p.Rule != nil || !anyGate)) {
			plan.Forecasts = append(plan.Forecasts, fromPilot(results, p, target))
		}
	}
	if plan.Forecasts == nil {
		return nil, fmt.Errorf("--metric: there is no metric %q; there are: %s", metric, strings.Join(slices.Compact(names), ", "))
	}
	return plan, nil
}

func fromPilot(results *reports.Results, p reports.Pilot, target Target) Forecast {
	e := p.Estimate
	f := Forecast{Metric: p.Metric, Arm: p.Arm, Of: p.Metric + " of " + p.Arm, Unit: "case", Units: e.Units, Needs: []Need{}}
	if p.Paired {
		f.Of += " against " + results.Arms[0].Name
	}
	s := sizing{Plan: e.Plan, casesPerUnit: 1}
	if results.Cases.Cluster.Index != nil {
		f.Unit, s.casesPerUnit = "cluster", float64(e.Cases)/float64(e.Units)
	}
	if e.Method.Approximate() {
		s.least = statsgate.MinUnits
	}
	if noScale := e.Plan.SD == 0 && e.Plan.Span == 0; noScale || math.IsNaN(e.Plan.SD) || math.IsInf(e.Plan.SD, 0) {
		return f
	}
	if p.Rule != nil {
		target.HalfWidth = cmp.Or(target.HalfWidth, p.Rule.HalfWidth)
	}
	s.fill(&f, target)
	if p.Rule != nil {
		if verdict, ground := p.Rule.Judge(e, false); verdict == statsgate.Indeterminate && ground != statsgate.CaseMeanFails {
			f.Needs = append(f.Needs, s.need("decide", 0, p.Rule.UnitsToDecide(e)))
		}
	}
	return f
}

// A Guess stands in for data. It has either a Rate or an SD.
type Guess struct {
	Rate, SD          *float64
	Range             statsgate.Range
	Cases             int // at present; 0 if there are none
	Stats             reports.Stats
	Candidates, Gates int
}

// FromGuess plans with no data.
func FromGuess(g Guess, target Target) (*Plan, error) {
	if err := g.Stats.Validate(); err != nil {
		return nil, err
	}
	if g.Cases == 0 && target.HalfWidth == 0 && target.Effect == 0 {
		return nil, errors.New("say what to plan for: --half-width or --effect for the cases needed, or --cases for what they can show")
	}
	stats, span := g.Stats.WithDefaults(), g.Range.Max-g.Range.Min
	tail := statsgate.Tail(stats.Alpha, g.Candidates, g.Gates, stats.Looks)
	plan := newPlan(tail, target)
	add := func(of string, sd float64) {
		f := Forecast{Of: of, Unit: "case", Units: g.Cases, Needs: []Need{}}
		sizing{Plan: statsgate.Plan{SD: sd, Span: span, Tail: tail}, casesPerUnit: 1}.fill(&f, target)
		plan.Forecasts = append(plan.Forecasts, f)
	}
	switch {
	case g.Rate != nil && !(*g.Rate >= 0 && *g.Rate <= 1):
		return nil, fmt.Errorf("--rate %v must be from 0 to 1: write 80%% as 0.8", *g.Rate)
	case g.Rate != nil:
		variance := *g.Rate * (1 - *g.Rate)
		add("two arms compared, if they fail independently (arms that fail alike need fewer)", math.Sqrt(2*variance))
		add("one arm's own rate, for at_least or at_most", math.Sqrt(variance))
	case !(*g.SD >= 0 && *g.SD <= span):
		return nil, fmt.Errorf("--sd %v does not fit scores from %v to %v; give their range with --range LOW,HIGH", *g.SD, g.Range.Min, g.Range.Max)
	default:
		add("a score, or a difference between two arms' scores", *g.SD)
	}
	return plan, nil
}

func newPlan(tail float64, target Target) *Plan {
	return &Plan{Confidence: statsgate.Round(1 - 2*tail), Power: target.Power}
}

// A sizing turns goals into numbers of units and cases.
type sizing struct {
	statsgate.Plan
	least        int // the fewest units that give an interval
	casesPerUnit float64
}

func (s sizing) fill(f *Forecast, target Target) {
	f.SD = new(statsgate.Round(s.SD))
	if f.Units >= max(s.least, 1) {
		f.HalfWidth = new(statsgate.Round(s.HalfWidth(f.Units)))
		f.DetectableEffect = new(statsgate.Round(s.Detectable(f.Units, target.Power)))
	}
	if target.HalfWidth > 0 {
		f.Needs = append(f.Needs, s.need("half_width", target.HalfWidth, s.UnitsForHalfWidth(target.HalfWidth)))
	}
	if target.Effect > 0 {
		f.Needs = append(f.Needs, s.need("effect", target.Effect, s.UnitsForEffect(target.Effect, target.Power)))
	}
}

func (s sizing) need(goal string, value float64, units int) Need {
	if units == 0 {
		return Need{Goal: goal, Value: value}
	}
	units = max(units, s.least)
	return Need{goal, value, &units, new(int(math.Ceil(float64(units) * s.casesPerUnit)))}
}
