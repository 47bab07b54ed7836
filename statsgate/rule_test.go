package statsgate

import (
	"math/rand/v2"
	"testing"
)

// With more cases just like the pilot's, as many as advised must settle the gate.
func TestUnitsToDecideAreEnough(t *testing.T) {
	rng, open := rand.New(rand.NewPCG(9, 10)), 0
	for range 1500 {
		n := 2 + rng.IntN(40)
		candidate, baseline := madeUpScores(rng, n), madeUpScores(rng, n)
		x := rng.Float64()
		rule := []Rule{MinEffect(x / 4), Margin(x / 4), Margin(x / 4).LowerIsBetter(), AtLeast(x), AtMost(x)}[rng.IntN(5)]
		rule.HalfWidth = []float64{0, 0.1}[rng.IntN(2)]
		estimate := func(cases int) Estimate {
			s := Sample{Cases: cases, Scores: func(i int) []float64 { return candidate[i%n:][:1] }, Range: &Range{0, 1}}
			if rule.Paired {
				s.Baseline = func(i int) []float64 { return baseline[i%n:][:1] }
			}
			e, _ := s.Estimate("", 0.025)
			return e
		}
		pilot := estimate(n)
		advised := rule.UnitsToDecide(pilot)
		if verdict, _ := rule.Judge(pilot, false); verdict != Indeterminate || advised == 0 || advised > 20_000 {
			continue
		}
		open++
		if verdict, _ := rule.Judge(estimate((advised/n+1)*n), false); verdict == Indeterminate {
			t.Errorf("%+v: %d units do not settle what %d left open at %v", rule, advised, n, pilot.Value)
		}
	}
	if open < 300 {
		t.Errorf("only %d gates were open", open)
	}
}
