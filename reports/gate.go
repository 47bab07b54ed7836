package reports

import (
	"cmp"
	"slices"

	"github.com/gradebox/gradebox/statsgate"
)

// GatesInForce returns the gates by metric, each with its rule spelt out. With
// none written, every replay must match; failing that, candidates must beat
// the baseline on the first grader; failing that, there is no gate.
func (r *Results) GatesInForce() map[string]Gate {
	gates := map[string]Gate{}
	for metric, gate := range r.Gates {
		if gate.rules() == nil {
			gate.MinEffect = new(0.0)
		}
		gates[metric] = gate
	}
	for _, g := range r.Graders {
		if g.Replay && len(r.Gates) == 0 {
			gates[g.Name] = Gate{AtLeast: new(1.0), Method: string(statsgate.Fixed)}
		}
	}
	if len(gates) == 0 && len(r.Arms) > 1 && len(r.Graders) > 0 {
		gates[r.Graders[0].Name] = Gate{MinEffect: new(0.0)}
	}
	return gates
}

// setGate puts a gate on the metric, whose range may only now be known.
func (m *metric) setGate(gate Gate) error {
	m.Gate, m.method = &gate, statsgate.Method(gate.Method)
	if m.limits == nil || m.Part != "" {
		return nil
	}
	return gate.checkReach(m.Name, *m.limits)
}

// rule returns the rule of a gated metric.
func (m *metric) rule() (rule statsgate.Rule) {
	switch g := m.Gate; {
	case g.Margin != nil:
		rule = statsgate.Margin(*g.Margin)
	case g.AtLeast != nil:
		rule = statsgate.AtLeast(*g.AtLeast)
	case g.AtMost != nil:
		rule = statsgate.AtMost(*g.AtMost)
	default:
		rule = statsgate.MinEffect(*g.MinEffect)
	}
	if m.Gate.HalfWidth != nil {
		rule.HalfWidth = *m.Gate.HalfWidth
	}
	if m.Better == "lower" {
		return rule.LowerIsBetter()
	}
	return rule
}

// decide judges one arm on a gated metric, given the estimate that its rule is about.
func (a *analysis) decide(m *metric, arm int, e statsgate.Estimate) (Decision, error) {
	j := judgement{analysis: a, metric: m, arm: arm, rule: m.rule(), estimate: e}
	identical, err := j.identical()
	if err != nil {
		return Decision{}, err
	}
	j.verdict, j.ground = j.rule.Judge(e, identical)
	d := Decision{
		Verdict: j.verdict, Rule: m.Gate.rules()[0].name, Threshold: statsgate.Round(j.rule.Threshold),
		Side: "above", HalfWidth: m.Gate.HalfWidth, Interval: m.interval(e), Identical: j.ground == statsgate.Identical,
	}
	if j.rule.Below {
		d.Side = "below"
	}
	if a.results.Overdrawn {
		d.Verdict, d.Identical, d.Reason = statsgate.Inconclusive, false, a.overdrawn()
	} else {
		d.MoreUnits, d.Reason = j.moreUnits(), j.reason()
	}
	return d, nil
}

// identical reports whether the gate compares two arms whose scores and outputs are all the same.
// A recorded score is no output, and equal ones come by chance, so the outputs that the other
// graders saw must be the same too.
func (j *judgement) identical() (bool, error) {
	m, r := j.metric, j.results
	if !j.rule.Paired || r.Evidence == nil || !m.sameScores(j.arm, j.deciding) {
		return false, nil
	}
	for i, g := range r.Graders {
		if i == m.grader || m.Recorded && !g.Recorded {
			if same, err := r.Evidence.Identical(j.arm, i); !same || err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

// sameScores reports whether every row of the arm and the baseline is ok, and their scores equal.
func (m *metric) sameScores(arm int, s *scope) bool {
	repeats := m.results.Arms[arm].Repeats
	if repeats != m.results.Arms[0].Repeats {
		return false
	}
	scores, baseline := m.scores(arm, s), m.scores(0, s)
	for i := range s.size {
		for slot := s.at(i) * repeats; slot < (s.at(i)+1)*repeats; slot++ {
			if m.column(arm).Status(slot) != OK || m.column(0).Status(slot) != OK {
				return false
			}
		}
		if !slices.Equal(scores(i), baseline(i)) {
			return false
		}
	}
	return true
}

// rank orders two or more candidates by the metric on which they compete:
// the first with a min_effect gate, or else the first with any.
func (a *analysis) rank(report *Report) {
	candidates := report.Arms[1:]
	if len(candidates) < 2 {
		return
	}
	m := cmp.Or(a.contested(), a.gated[0])
	report.RankedBy = m.Name
	merit := func(arm *ArmReport) *float64 { return arm.Gates[m.Name].Estimate }
	var order []*ArmReport
	for i := range candidates {
		if merit(&candidates[i]) != nil {
			order = append(order, &candidates[i])
		}
	}
	slices.SortFunc(order, func(x, y *ArmReport) int { return cmp.Compare(*merit(x), *merit(y)) })
	if m.Better == "higher" && m.Gate.AtMost == nil {
		slices.Reverse(order)
	}
	for i, arm := range order {
		if arm.Rank = i + 1; i > 0 && *merit(arm) == *merit(order[i-1]) {
			arm.Rank = order[i-1].Rank
		}
	}
}

// contested returns the first metric on which a candidate must beat the baseline, or nil.
func (a *analysis) contested() *metric {
	for _, m := range a.gated {
		if m.Gate.MinEffect != nil {
			return m
		}
	}
	return nil
}
