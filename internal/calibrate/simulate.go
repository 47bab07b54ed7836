package main

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/gradebox/gradebox/statsgate"
)

const (
	alpha       = 0.05
	powerEffect = 0.1
)

type gate struct {
	name string
	rule statsgate.Rule
}

var gates = []gate{
	{"min_effect = 0", statsgate.MinEffect(0)},
	{"min_effect = 0.02", statsgate.MinEffect(0.02)},
	{"margin = 0.02", statsgate.Margin(0.02)},
}

// A cell is one gate on one scenario at one size.
type cell struct {
	gate        gate
	scenario    scenario
	cases       int
	null, power shares
	approximate bool // the method is reported as approximate, and so promises nothing
}

// shares are of campaigns: those that the default method and the t test
// nominate, and those in which a candidate's scores all equal the baseline's.
type shares struct{ ours, student, equal float64 }

func (c *cell) measure(trials int) {
	c.null = c.simulate(trials, 0)
	c.power = c.simulate(max(trials/5, 1), powerEffect)
}

// allowed is the promised rate plus 3.5 standard errors, which chance alone
// would rarely exceed in any of some hundred cells.
func allowed(trials int) float64 {
	return alpha/2 + 3.5*math.Sqrt(alpha/2*(1-alpha/2)/float64(trials))
}

// exceeds reports whether the error rate is above the promised one.
func (c *cell) exceeds(trials int) bool { return c.null.ours > allowed(trials) }

// simulate puts the first candidate lead above the threshold and any others on
// it. With no lead any nomination counts; with one, only the first candidate's.
func (c *cell) simulate(trials int, lead float64) (total shares) {
	seed := fnv.New64a()
	seed.Write([]byte(c.gate.name + c.scenario.name))
	rng := rand.New(rand.NewPCG(seed.Sum64(), uint64(c.cases)))
	rule, candidates := c.gate.rule, 1+c.scenario.candidates
	data := &campaign{baseline: make([]float64, c.cases), effects: slices.Repeat([]float64{rule.Threshold}, candidates)}
	for range candidates {
		data.candidates = append(data.candidates, make([]float64, c.cases))
	}
	judged := data.candidates
	if data.effects[0] += lead; lead > 0 {
		judged = judged[:1]
	}
	limits := &statsgate.Range{Min: 0, Max: 1}
	if c.scenario.unbounded {
		limits = nil
	}
	tail := statsgate.Tail(alpha, candidates, 1, 1)
	test := tTest{tail, map[int]float64{}}

	for range trials {
		c.scenario.draw(rng, data)
		var trial shares
		for _, scores := range judged {
			estimate := data.estimate(scores, limits, tail)
			c.approximate = estimate.Method.Approximate()
			if verdict, _ := rule.Judge(estimate, false); verdict == statsgate.Nominated {
				trial.ours = 1
			}
			if rule.Clears(test.lower(scores, data.baseline)) {
				trial.student = 1
			}
			if slices.Equal(scores, data.baseline) {
				trial.equal = 1
			}
		}
		total = shares{total.ours + trial.ours, total.student + trial.student, total.equal + trial.equal}
	}
	n := float64(trials)
	return shares{total.ours / n, total.student / n, total.equal / n}
}

// estimate compares a candidate's scores with the baseline's by the default method.
func (c *campaign) estimate(scores []float64, limits *statsgate.Range, tail float64) statsgate.Estimate {
	if c.lengths == nil {
		e, _ := statsgate.Sample{Cases: len(scores), Scores: statsgate.Each(scores), Baseline: statsgate.Each(c.baseline),
			Range: limits, Clusters: c.clusters}.Estimate("", tail)
		return e
	}
	counts := func(scores []float64) statsgate.Counts {
		return func(i int, sum []float64) int {
			sum[0], sum[1] = sum[0]+scores[i]*c.lengths[i], sum[1]+c.lengths[i]
			return 0
		}
	}
	return statsgate.Corpus{Cases: len(scores), Formula: statsgate.Ratio, Width: 2,
		Counts: counts(scores), Baseline: counts(c.baseline), Range: limits}.Estimate("", tail)
}

// A tTest is the paired t test as a script would run it: on any number of
// cases, with missing ones dropped and clusters ignored. Unlike method = "t",
// it has no safeguards.
type tTest struct {
	tail     float64
	critical map[int]float64 // by number of cases
}

func (t tTest) lower(candidate, baseline []float64) float64 {
	var n, sum, squares float64
	for i, score := range candidate {
		if d := score - baseline[i]; !math.IsNaN(d) {
			n, sum, squares = n+1, sum+d, squares+d*d
		}
	}
	if n < 2 {
		return math.NaN()
	}
	if t.critical[int(n)] == 0 {
		x := mathext.InvRegIncBeta((n-1)/2, 0.5, 2*t.tail)
		t.critical[int(n)] = math.Sqrt((n - 1) * (1 - x) / x)
	}
	return sum/n - t.critical[int(n)]*math.Sqrt(max(0, squares-sum*sum/n)/(n-1)/n)
}
