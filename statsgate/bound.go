package statsgate

import "math"

// bound returns Gaffke's bound on the mean of the units, on the side of edge,
// the most extreme value that a unit could have had. One imaginary unit is put
// at the edge, and the bound is the tail quantile of the mean under flat
// Dirichlet weights, by saddlepoint approximation; z is the tail's critical value.
//
// The textbook form nests two searches: for each trial bound, the tilt of the
// weights that centres them on it. But each tilt centres them on one known
// value, so a single search over the tilt is enough.
func bound(units *tally, edge, z float64) float64 {
	n := float64(units.n + 1)
	s := saddle{units: units, centre: (units.sum() + edge) / n}
	s.reach = s.centre - edge
	if !(math.Abs(s.reach) > 1e-13*math.Abs(edge)) {
		return edge // every unit is at the edge
	}

	// The evidence grows from 0 without limit as the tilt goes from 0 to 1, at
	// first in proportion. Take secant steps, and bisect when one leaves the bracket.
	squares := 1.0
	for x, count := range units.all {
		e := (x - s.centre) / s.reach
		squares += float64(float64(e*e) * count)
	}
	tilt := min(z/math.Sqrt(squares), 0.75)
	low, high := 0.0, 1.0
	lastTilt, lastMiss := 0.0, -z
	tolerance := 1e-13 * math.Sqrt(n) // the rounding noise in a sum of n terms
	var mean float64
	for step := range 200 {
		var evidence float64
		mean, evidence = s.at(tilt)
		miss := evidence - z
		if miss > 0 {
			high = tilt
		} else {
			low = tilt
		}
		if !(math.Abs(miss) > tolerance) || high-low <= 1e-15*high {
			break
		}
		next := tilt - float64(miss*(tilt-lastTilt))/(miss-lastMiss)
		if !(next > low && next < high) || (step > 8 && step%2 == 1) {
			next = (low + high) / 2
		}
		lastTilt, lastMiss, tilt = tilt, miss, next
	}
	return mean
}

// A saddle measures units in steps of reach from centre, which puts the edge at -1.
type saddle struct {
	units         *tally
	centre, reach float64
}

// at weights each unit e by 1/(1 + tilt·e). It returns their weighted mean,
// and the evidence, as a z-score, that the true mean is on the far side of that from the edge.
func (s saddle) at(tilt float64) (mean, evidence float64) {
	var logs, sum, squares float64 // of ln(1+t), v and v², where t = tilt·e and v = t/(1+t)
	addTerm := func(t, count float64) {
		v := t / (1 + t)
		logs += float64(count * ln1p(t))
		sum += float64(count * v)
		squares += float64(count * float64(v*v))
	}
	scale := tilt / s.reach
	addTerm(-tilt, 1)
	for _, c := range s.units.common {
		addTerm(max(-tilt, float64(scale*(c.value-s.centre))), c.count)
	}
	// One logarithm of a product stands for the sum of many.
	product, twos := 1.0, 0
	for _, x := range s.units.rest {
		t := float64(scale * (x - s.centre))
		v := t / (1 + t)
		sum += v
		squares += float64(v * v)
		if product *= 1 + t; product > 1e100 || product < 1e-100 {
			fraction, exponent := math.Frexp(product)
			product, twos = fraction, twos+exponent
		}
	}
	logs += ln(product) + float64(float64(twos)*math.Ln2)

	n := float64(s.units.n + 1)
	weight := n - sum
	mean = s.centre + sum/float64(scale*weight)
	r2 := 2 * (logs + float64(n*ln1p(-sum/n)))
	if r2 < 0.01 {
		return mean, 0
	}
	r := math.Sqrt(r2)
	u := float64(n/weight) * math.Sqrt(squares-float64(sum*sum)/n)
	return mean, r + ln(u/r)/r
}
