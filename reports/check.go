package reports

import (
	"maps"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/statsgate"
)

// Check returns a *SettingError if the gates, graders and stats do not fit
// together. It reads no row, so it can run before grading, with arms that
// have only a Name (and Repeats, once that is known).
func (r *Results) Check() error {
	if err := r.Stats.Validate(); err != nil {
		return err
	}
	for i := range r.Graders {
		if err := r.checkGrader(&r.Graders[i]); err != nil {
			return err
		}
	}
	for _, metric := range slices.Sorted(maps.Keys(r.Gates)) {
		if err := r.checkGate(metric, r.Gates[metric]); err != nil {
			return err
		}
	}
	return nil
}

func (r *Results) checkGrader(g *Grader) error {
	at := key{"grader", g.Name, "reduce"}
	reduce, err := statsgate.ParseReduce(g.Reduce)
	if err != nil {
		return at.errorf("%v", err)
	}
	if reduce.K > 0 && g.Corpus != "" {
		return at.errorf("reduce = %q needs passes and failures, but %s is computed from counts; remove reduce", g.Reduce, g.Corpus)
	}
	if g.WorstOnFailure && g.Corpus != "" {
		return key{"grader", g.Name, "on_failure"}.errorf("%s is computed from counts, which have no worst value; remove on_failure", g.Corpus)
	}
	for _, arm := range r.Arms {
		if arm.Repeats > 0 && arm.Repeats < reduce.K {
			return at.errorf("reduce = %q needs at least %d repeats of each case, but arm %q has %d; lower K, or name the repeat in fields",
				g.Reduce, reduce.K, arm.Name, arm.Repeats)
		}
	}
	return nil
}

func (r *Results) checkGate(metric string, gate Gate) error {
	if err := gate.Validate(metric); err != nil {
		return err
	}
	g, part := r.graderOf(metric)
	if g == nil {
		var names []string
		for _, g := range r.Graders {
			names = append(names, g.Name)
		}
		return unknownMetric(metric, names)
	}
	if part != "" && len(g.Parts) > 0 && !slices.Contains(g.Parts, part) {
		names := []string{g.Name}
		for _, part := range g.Parts {
			names = append(names, g.Name+"."+part)
		}
		return unknownMetric(metric, names)
	}
	if gate.AtLeast == nil && gate.AtMost == nil && len(r.Arms) < 2 {
		return key{"gate", metric}.errorf("min_effect and margin compare with the baseline, and there is only one arm; add a second arm, or use at_least or at_most")
	}
	if part != "" || g.Range.Kind != Bounded {
		return nil
	}
	return gate.checkReach(metric, statsgate.Range{Min: g.Range.Min, Max: g.Range.Max})
}

// checkReach refuses a threshold that would decide the gate whatever the scores are.
func (g Gate) checkReach(metric string, scores statsgate.Range) error {
	reach := scores
	if g.MinEffect != nil || g.Margin != nil {
		reach = statsgate.Range{Max: statsgate.Round(scores.Max - scores.Min)}
	}
	for _, rule := range g.rules() {
		if v := *rule.value; v < reach.Min || v > reach.Max {
			return key{"gate", metric, rule.name}.errorf("%s = %v is out of reach of scores from %v to %v; write it in the scores' own units, not as a percentage, or give the grader its true range",
				rule.name, v, scores.Min, scores.Max)
		}
	}
	return nil
}

// graderOf finds the grader of a metric named "grader" or "grader.part".
func (r *Results) graderOf(metric string) (found *Grader, part string) {
	for i := range r.Graders {
		g := &r.Graders[i]
		if g.Name == metric {
			return g, ""
		}
		if rest, ok := strings.CutPrefix(metric, g.Name+"."); ok && rest != "" {
			found, part = g, rest
		}
	}
	return found, part
}

func unknownMetric(metric string, names []string) error {
	return key{"gate", metric}.errorf("there is no such metric; gate one of: %s", strings.Join(names, ", "))
}
