package main

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFalseNominationsKeepThePromise(t *testing.T) {
	const trials = 1000
	worstStudent := 0.0
	for _, g := range gates {
		for _, s := range scenarios {
			for _, cases := range []int{5, 20, 200} {
				c := cell{gate: g, scenario: s, cases: cases}
				if c.null = c.simulate(trials, 0); c.exceeds(trials) && !c.approximate {
					t.Errorf("%s, %s, %d cases: %.1f%% nominated", g.name, s.name, cases, 100*c.null.ours)
				}
				worstStudent = max(worstStudent, c.null.student)
			}
		}
	}
	if worstStudent < 0.4 {
		t.Errorf("the t test errs at most %.1f%% of the time: the scenarios are too easy", 100*worstStudent)
	}
}

// A method that never nominates would keep the promise too.
func TestARealEffectIsFound(t *testing.T) {
	for _, s := range scenarios {
		c := cell{gate: gates[0], scenario: s, cases: 2000}
		if power := c.simulate(50, powerEffect).ours; power < 0.8 {
			t.Errorf("%s: power %.2f", s.name, power)
		}
	}
}

func TestScenariosHaveTheEffectThatTheyClaim(t *testing.T) {
	const cases, effect = 400_000, -0.02
	for _, s := range scenarios {
		c := &campaign{baseline: make([]float64, cases), candidates: [][]float64{make([]float64, cases)}, effects: []float64{effect}}
		s.draw(rand.New(rand.NewPCG(1, 2)), c)
		sum := 0.0
		for i, score := range c.candidates[0] {
			if math.IsNaN(score) {
				score = 0 // only losses go missing
			}
			sum += score - c.baseline[i]
		}
		if math.Abs(sum/cases-effect) > 0.005 {
			t.Errorf("%s: effect %.4f, want %v", s.name, sum/cases, effect)
		}
	}
}
