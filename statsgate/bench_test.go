package statsgate

import (
	"math"
	"math/rand/v2"
	"testing"
)

// BenchmarkGateMillion gates a million paired scores.
func BenchmarkGateMillion(b *testing.B) {
	for _, kind := range []struct {
		name  string
		score func(float64) float64
	}{{"binary", math.Round}, {"distinct", math.Sqrt}} {
		b.Run(kind.name, func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 1))
			candidate, baseline := make([]float64, 1e6), make([]float64, 1e6)
			for i := range candidate {
				candidate[i], baseline[i] = kind.score(rng.Float64()), kind.score(rng.Float64())
			}
			sample := Sample{Cases: len(candidate), Scores: Each(candidate), Baseline: Each(baseline), Range: &Range{0, 1}}
			for b.Loop() {
				e, _ := sample.Estimate("", 0.025)
				if verdict, _ := Margin(0.01).Judge(e, false); verdict != Nominated {
					b.Fatal(verdict)
				}
			}
		})
	}
}
