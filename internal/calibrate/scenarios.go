package main

import (
	"math"
	"math/rand/v2"
)

// A scenario is a made-up population of cases.
type scenario struct {
	name       string
	candidates int  // beyond the first
	unbounded  bool // scores have no declared range
	// draw fills in one campaign, in which each candidate's true mean is its effect above the baseline's.
	draw func(*rand.Rand, *campaign)
}

// A campaign holds simulated scores.
type campaign struct {
	baseline   []float64
	candidates [][]float64
	effects    []float64
	clusters   []int32
	lengths    []float64 // if set, the metric is a corpus ratio: scores weighted by length
}

var scenarios = []scenario{
	{name: "base rate 0.5", draw: passRate(0.5)},
	{name: "base rate 0.9", draw: passRate(0.9)},
	{name: "base rate 0.99", draw: passRate(0.99)},
	{name: "arms that mostly agree", draw: agreeing},
	{name: "skewed: rare zeros", draw: rareZeros},
	{name: "unequal clusters", draw: unequalClusters},
	{name: "20 candidates", draw: passRate(0.9), candidates: 19},
	{name: "half the losses go missing", draw: missingLosses},
	{name: "corpus ratio, uneven lengths", draw: unevenLengths},
	{name: "unbounded, log-normal", draw: logNormal, unbounded: true},
	{name: "unbounded, rare zeros", draw: rareZeros, unbounded: true},
}

func pass(rng *rand.Rand, chance float64) float64 {
	if rng.Float64() < chance {
		return 1
	}
	return 0
}

// passRate has arms that pass independently. The baseline's rate gives way
// where a candidate's would exceed it, so that no rate goes past 1.
func passRate(rate float64) func(*rand.Rand, *campaign) {
	return func(rng *rand.Rand, c *campaign) {
		base := rate - max(0, c.effects[0])
		for i := range c.baseline {
			c.baseline[i] = pass(rng, base)
			for k, scores := range c.candidates {
				scores[i] = pass(rng, base+c.effects[k])
			}
		}
	}
}

// agreeing is a small change to one system: nine cases in ten share their luck.
func agreeing(rng *rand.Rand, c *campaign) {
	for i := range c.baseline {
		luck := rng.Float64()
		c.baseline[i] = math.Floor(luck + 0.7)
		if rng.IntN(10) == 0 {
			luck = rng.Float64()
		}
		c.candidates[0][i] = math.Floor(luck + 0.7 + c.effects[0])
	}
}

// rareZeros has a candidate that gains a little on most cases, and loses all on 3%.
func rareZeros(rng *rand.Rand, c *campaign) {
	const survives = 0.97
	for i := range c.baseline {
		c.baseline[i] = 0.6 + 0.2*rng.Float64()
		c.candidates[0][i] = pass(rng, survives) * (c.baseline[i] + c.effects[0]) / survives
	}
}

// unequalClusters has from 1 to 30 cases in a cluster, most of them small, and
// gives each arm its own pass rate in each.
func unequalClusters(rng *rand.Rand, c *campaign) {
	c.clusters = c.clusters[:0]
	var cluster int32
	var left int
	var base, candidate float64
	for i := range c.baseline {
		if left == 0 {
			cluster, left = cluster+1, int(math.Pow(31, rng.Float64()*rng.Float64()))
			base, candidate = 0.1+0.7*rng.Float64(), 0.1+0.7*rng.Float64()+c.effects[0]
		}
		left--
		c.clusters = append(c.clusters, cluster-1)
		c.baseline[i], c.candidates[0][i] = pass(rng, base), pass(rng, candidate)
	}
}

// missingLosses has a candidate that often crashes where it would have lost.
func missingLosses(rng *rand.Rand, c *campaign) {
	passRate(0.9)(rng, c)
	for i, score := range c.candidates[0] {
		if score < c.baseline[i] && rng.IntN(2) == 0 {
			c.candidates[0][i] = math.NaN()
		}
	}
}

// unevenLengths is rareZeros as a corpus metric, on cases of length 1 to 100.
func unevenLengths(rng *rand.Rand, c *campaign) {
	rareZeros(rng, c)
	c.lengths = c.lengths[:0]
	for range c.baseline {
		c.lengths = append(c.lengths, math.Floor(math.Pow(101, rng.Float64())))
	}
}

// logNormal has a long-tailed loss, as with latency.
func logNormal(rng *rand.Rand, c *campaign) {
	for i := range c.baseline {
		c.baseline[i] = rng.NormFloat64()
		c.candidates[0][i] = c.baseline[i] + c.effects[0] - 0.1*(math.Exp(rng.NormFloat64())-math.Sqrt(math.E))
	}
}
