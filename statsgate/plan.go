package statsgate

import (
	"math"
	"sort"
)

// DefaultPower is the usual chance with which a plan is to detect an effect.
const DefaultPower = 0.8

// maxUnits is more units than any campaign will have.
const maxUnits = math.MaxInt32

// A Plan predicts the width of the default interval from a pilot or a guess.
type Plan struct {
	SD   float64 // of the units; NaN, as from a single unit, counts as 0
	Span float64 // the greatest possible score minus the least
	Tail float64
}

// HalfWidth is the expected half-width of the interval on n units.
func (p Plan) HalfWidth(n int) float64 {
	step := p.Span / float64(n) // how far one unit can move the mean
	noise, unseen := critical(p.Tail)*p.stderr(n), (-ln(p.Tail)-1)*step
	return step + math.Sqrt(float64(noise*noise)+float64(unseen*unseen))
}

// Detectable is the smallest effect beyond a threshold that n units show with chance power.
func (p Plan) Detectable(n int, power float64) float64 {
	return p.HalfWidth(n) + float64(critical(1-power)*p.stderr(n))
}

// UnitsForHalfWidth returns the fewest units that reach a half-width, or 0 if
// that takes billions.
func (p Plan) UnitsForHalfWidth(halfWidth float64) int {
	return fewest(p.HalfWidth, halfWidth)
}

// UnitsForEffect returns the fewest units that show an effect with chance
// power, which is at least a half, or 0 if that takes billions.
func (p Plan) UnitsForEffect(effect, power float64) int {
	return fewest(func(n int) float64 { return p.Detectable(n, power) }, effect)
}

func (p Plan) stderr(n int) float64 {
	if math.IsNaN(p.SD) {
		return 0
	}
	return p.SD / math.Sqrt(float64(n))
}

func fewest(size func(n int) float64, target float64) int {
	i := sort.Search(maxUnits, func(i int) bool { return size(i+1) <= target })
	if i == maxUnits || !(target > 0) {
		return 0
	}
	return i + 1
}
