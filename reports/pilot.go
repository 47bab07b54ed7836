package reports

import "github.com/gradebox/gradebox/statsgate"

// A Pilot is what the deciding cases show of one metric's noise, for planning.
type Pilot struct {
	Arm, Metric string
	Paired      bool            // it is of the arm minus the baseline
	Rule        *statsgate.Rule // nil if the metric has no gate
	Estimate    statsgate.Estimate
}

// Pilots returns a Pilot for each metric of each candidate, or of the only arm.
// It leaves out the parts that only val cases name. A fixed gate, whose interval has no
// width to plan, is given the default method.
func Pilots(results *Results) ([]Pilot, error) {
	a, err := analyse(results)
	if err != nil {
		return nil, err
	}
	var pilots []Pilot
	for _, m := range a.metrics {
		if m.ValOnly {
			continue
		}
		if m.method == statsgate.Fixed {
			m.method = ""
		}
		for arm := min(1, len(results.Arms)-1); arm < len(results.Arms); arm++ {
			pilot := Pilot{Arm: results.Arms[arm].Name, Metric: m.Name, Paired: arm > 0}
			if m.Gate != nil {
				pilot.Rule = new(m.rule())
				pilot.Paired = pilot.Rule.Paired
			}
			pilot.Estimate, _ = m.measure(arm, a.deciding, pilot.Paired, a.tail)
			pilots = append(pilots, pilot)
		}
	}
	return pilots, nil
}
