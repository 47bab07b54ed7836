package statsgate

import (
	"math"
	"testing"
)

func TestFormulas(t *testing.T) {
	for _, test := range []struct {
		name    string
		formula Formula
		counts  []float64
		want    float64
	}{
		{"BLEU, perfect", BLEU, []float64{5, 4, 3, 2, 5, 4, 3, 2, 5, 5}, 100},
		{"BLEU, short", BLEU, []float64{5, 4, 3, 2, 5, 4, 3, 2, 5, 10}, 100 / math.E},
		{"BLEU, two orders smoothed", BLEU, []float64{4, 2, 0, 0, 5, 4, 3, 2, 5, 5}, 100 * math.Pow(4.0/5*2/4*0.5/3*0.25/2, 0.25)},
		{"BLEU, no match", BLEU, []float64{0, 0, 0, 0, 5, 4, 3, 2, 5, 5}, 0},
		{"BLEU, no 4-gram", BLEU, []float64{3, 2, 1, 0, 3, 2, 1, 0, 3, 3}, 0},
		{"chrF ignores an empty order", ChrF, []float64{2, 4, 2, 0, 3, 0}, 100 * 5 * 0.5 / 4.5},
		{"chrF, empty", ChrF, []float64{0, 4, 0}, 0},
		{"ratio, undefined", Ratio, []float64{1, 0}, math.NaN()},
	} {
		wantNear(t, test.name, test.formula(test.counts), test.want, 1e-12)
	}
}

func TestReduce(t *testing.T) {
	for text, want := range map[string]float64{"mean": 0.4, "pass@1": 0.4, "pass@2": 0.7, "pass@4": 1, "pass^2": 0.1, "pass^3": 0} {
		reduce, err := ParseReduce(text)
		if err != nil || reduce.String() != text {
			t.Fatalf("%s read as %v, %v", text, reduce, err)
		}
		wantNear(t, text+" of 2 passes in 5", reduce.Of(2, 5), want, 1e-15)
	}
}
