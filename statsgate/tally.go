package statsgate

import "math"

// A tally is a multiset of units. Scores mostly take a few values, which are
// counted, so that a million passes and failures cost two terms.
type tally struct {
	n      int
	common []term    // the first values seen
	rest   []float64 // all others, in order
	room   int       // the most units that can come
}

type term struct{ value, count float64 }

const maxCommon = 12

func (t *tally) add(x float64) {
	t.n++
	for i := range t.common {
		if t.common[i].value == x {
			t.common[i].count++
			return
		}
	}
	if len(t.common) < maxCommon {
		t.common = append(t.common, term{x, 1})
		return
	}
	if t.rest == nil {
		t.rest = make([]float64, 0, t.room)
	}
	t.rest = append(t.rest, x)
}

// all yields each value with the number of times that it counts.
func (t *tally) all(yield func(value, count float64) bool) {
	for _, c := range t.common {
		if !yield(c.value, c.count) {
			return
		}
	}
	for _, x := range t.rest {
		if !yield(x, 1) {
			return
		}
	}
}

func (t *tally) sum() (sum float64) {
	for x, count := range t.all {
		sum += float64(x * count)
	}
	return sum
}

// mean is NaN for no units.
func (t *tally) mean() float64 { return t.sum() / float64(t.n) }

// sd is the sample standard deviation, or NaN for fewer than two units.
func (t *tally) sd() float64 {
	if t.n < 2 {
		return math.NaN()
	}
	mean, squares := t.mean(), 0.0
	for x, count := range t.all {
		squares += float64(float64((x-mean)*(x-mean)) * count)
	}
	return math.Sqrt(squares / float64(t.n-1))
}

// extent is the range from the least unit to the greatest.
func (t *tally) extent() Range {
	r := Range{math.Inf(1), math.Inf(-1)}
	for x := range t.all {
		r.Min, r.Max = min(r.Min, x), max(r.Max, x)
	}
	return r
}

func (t *tally) binary() bool {
	for x := range t.all {
		if x != 0 && x != 1 {
			return false
		}
	}
	return true
}
