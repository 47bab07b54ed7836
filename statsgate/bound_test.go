package statsgate

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// nestedBound is the lower bound as it is defined, by two nested bisections.
func nestedBound(x []float64, floor, z float64) float64 {
	bisect := func(low, high float64, holds func(float64) bool) float64 {
		for range 50 {
			if middle := (low + high) / 2; holds(middle) {
				low = middle
			} else {
				high = middle
			}
		}
		return low
	}
	return bisect(floor, floats.Sum(x)/float64(len(x)), func(mean float64) bool {
		y := append(slices.Clone(x), floor)
		floats.AddConst(-mean, y)
		if floats.Sum(y) <= 0 {
			return false
		}
		sum := func(f func(y float64) float64) (total float64) {
			for _, v := range y {
				total += f(v)
			}
			return total
		}
		tilt := bisect(0, -1/floats.Min(y), func(tilt float64) bool {
			return sum(func(y float64) float64 { return y / (1 + tilt*y) }) > 0
		})
		r := math.Sqrt(2 * sum(func(y float64) float64 { return math.Log1p(tilt * y) }))
		u := math.Sqrt(sum(func(y float64) float64 { v := tilt * y / (1 + tilt*y); return v * v }))
		return r >= 0.1 && r+math.Log(u/r)/r > z
	})
}

// madeUpScores returns scores from 0 to 1 in one of several shapes, the same on every CPU.
func madeUpScores(rng *rand.Rand, n int) []float64 {
	scores := make([]float64, n)
	shape, rate := rng.IntN(5), rng.Float64()
	for i := range scores {
		switch u := rng.Float64(); {
		case shape == 0:
			scores[i] = u
		case shape == 1:
			scores[i] = u * u * u * u * u * u * u * u * u
		case shape == 2:
			scores[i] = float64(rng.IntN(5)) / 4
		case shape == 3:
			scores[i] = rate
		case u < rate*rate:
			scores[i] = 1
		}
	}
	return scores
}

func TestBoundMatchesItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 600 {
		scores := madeUpScores(rng, 1+rng.IntN(1<<rng.IntN(9)))
		z := critical([]float64{0.1, 0.025, 1e-4, 1e-9}[rng.IntN(4)])
		units, negated := new(tally), make([]float64, len(scores))
		for i, x := range scores {
			units.add(x)
			negated[i] = -x
		}
		name := fmt.Sprintf("%d units, z %v:", len(scores), z)
		wantNear(t, name+" lower", bound(units, 0, z), nestedBound(scores, 0, z), 1e-11)
		wantNear(t, name+" upper", bound(units, 1, z), -nestedBound(negated, -1, z), 1e-11)
	}
}

// On zeros and ones the bound approximates Clopper and Pearson's, so each checks the other.
func TestBoundIsCloseToTheExactBinomial(t *testing.T) {
	for _, n := range []float64{10, 1000, 1e7} {
		for _, k := range []float64{0, 1, 3, n / 2, n - 1, n} {
			for _, tail := range []float64{0.025, 1e-6, 1e-14} {
				units := &tally{n: int(n), common: []term{{1, k}, {0, n - k}}}
				exact := binomialLower(k, n, tail)
				wantNear(t, fmt.Sprint(k, " of ", n, " at ", tail), bound(units, 0, critical(tail)), exact, 0.01*(k/n-exact)+1e-9)
			}
		}
	}
}

func TestStudentCritical(t *testing.T) {
	wantNear(t, "t(19) at 0.025", studentCritical(0.025, 19), 2.093024054, 1e-9)
	for _, df := range []float64{19, 100, 999, 1000, 5000, 1e6} {
		for tail := 0.1; tail > 1e-17; tail /= 7 {
			x := studentCritical(tail, df)
			wantNear(t, fmt.Sprint("t(", df, ") at ", tail), mathext.RegIncBeta(df/2, 0.5, df/(df+x*x))/2/tail, 1, 3e-8)
		}
	}
}

func TestSeriesMatchTheLibrary(t *testing.T) {
	for x := 1e-300; x < 1e300; x *= 1.37 {
		wantNear(t, fmt.Sprint("ln ", x), ln(x)/math.Log(x), 1, 1e-15)
		wantNear(t, fmt.Sprint("ln1p ", x), ln1p(x)/math.Log1p(x), 1, 1e-15)
		if x < 700 {
			wantNear(t, fmt.Sprint("exp -", x), exp(-x)/math.Exp(-x), 1, 1e-15*(1+x))
		}
	}
}

// TestPinnedBits holds on every CPU. It hashes unrounded figures, since nine
// decimals would nearly always hide a fused multiply-add.
func TestPinnedBits(t *testing.T) {
	rng, hash := rand.New(rand.NewPCG(5, 6)), sha256.New()
	record := func(e Estimate) {
		for _, x := range []float64{e.Value, e.Lower, e.Upper, e.Stderr, e.CaseMean, e.Plan.Detectable(e.Units, DefaultPower)} {
			if !math.IsNaN(x) {
				hash.Write(binary.BigEndian.AppendUint64(nil, math.Float64bits(x)))
			}
		}
	}
	for round := range 400 {
		n := 20 + rng.IntN(300)
		scores, tail := madeUpScores(rng, 3*n), Tail(0.05, 1+rng.IntN(20), 1, 1)
		s := Sample{Cases: n, Scores: Each(scores), Range: &Range{0, 1}}
		counts := func(offset int) Counts {
			return func(i int, sum []float64) int {
				for j := range sum {
					sum[j] += math.Round(20*scores[(offset+i+j)%len(scores)]) + float64(5*(j/4))
				}
				return 0
			}
		}
		if round&1 != 0 {
			s.Baseline = func(i int) []float64 { return scores[3*i:][:3] }
		}
		if round&2 != 0 {
			s.Range = nil
		}
		for range n * (round >> 2 & 1) {
			s.Clusters = append(s.Clusters, rng.Int32N(40))
		}
		for _, method := range []Method{"", T} {
			e, _ := s.Estimate(method, tail)
			record(e)
			record(Corpus{Cases: n, Formula: []Formula{BLEU, ChrF, Ratio}[round%3], Width: 10,
				Counts: counts(0), Baseline: counts(n), Clusters: s.Clusters}.Estimate(method, tail))
		}
	}
	if got, want := fmt.Sprintf("%x", hash.Sum(nil)[:12]), "783faa8eadcff3453926af3f"; got != want {
		t.Errorf("the figures hash to %s, want %s; a deliberate change needs a new engine number", got, want)
	}
}
