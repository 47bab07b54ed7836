package statsgate

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/gradebox/gradebox/internal/testenv"
)

// A vector is one entry of the shared statistics.json.
type vector struct {
	Name, Function string
	Method         Method
	Input          struct {
		Candidate, Baseline               []any
		Bounds                            *[2]float64
		Clusters                          []string
		Method                            Method
		Metric                            string
		Q, Alpha, SD, Span, Effect, Power float64
		Lower, Upper                      float64
		HalfWidth                         float64  `json:"half_width"`
		MinEffect                         float64  `json:"min_effect"`
		CaseMean                          *float64 `json:"case_mean"`
		Margin                            *float64
		Candidates, Metrics, Looks        int
		N, Missing                        int
		Identical                         bool
	}
	Expected any
}

func TestVectors(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "cases/statistics.json"))
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Cases []vector }
	if err := json.Unmarshal(data, &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("%d vectors, error %v", len(file.Cases), err)
	}
	for _, v := range file.Cases {
		t.Run(v.Name, func(t *testing.T) {
			switch got := v.run().(type) {
			case Estimate:
				fields := map[string]float64{"estimate": got.Value, "lower": got.Lower, "upper": got.Upper,
					"missing": float64(got.Missing), "case_mean": got.CaseLower}
				for name, want := range v.Expected.(map[string]any) {
					wantNear(t, name, fields[name], numbers(want)[0], 1e-9)
				}
				if got.Method != v.Method {
					t.Errorf("method = %s, want %s", got.Method, v.Method)
				}
			case float64:
				wantNear(t, v.Function, got, v.Expected.(float64), 1e-9)
			default:
				if got != v.Expected {
					t.Errorf("got %v, want %v", got, v.Expected)
				}
			}
		})
	}
}

func (v vector) run() any {
	in := v.Input
	var limits *Range
	if in.Bounds != nil {
		limits = &Range{in.Bounds[0], in.Bounds[1]}
	}
	var clusters []int32
	for _, name := range in.Clusters {
		clusters = append(clusters, int32(slices.Index(in.Clusters, name)))
	}
	plan := Plan{in.SD, in.Span, in.Q}
	switch v.Function {
	case "interval":
		sample := Sample{Cases: len(in.Candidate), Scores: scoresOf(in.Candidate), Baseline: scoresOf(in.Baseline), Range: limits, Clusters: clusters}
		e, _ := sample.Estimate(in.Method, cmp.Or(in.Q, 0.025))
		return e
	case "corpus":
		// These vectors give BLEU from 0 to 1, and have no order without a match to smooth.
		formulas := map[string]Formula{"ratio": Ratio, "bleu": func(c []float64) float64 { return BLEU(c) / 100 }}
		return Corpus{Cases: len(in.Candidate), Formula: formulas[in.Metric], Width: len(numbers(in.Candidate[0])),
			Counts: countsOf(in.Candidate), Baseline: countsOf(in.Baseline), Range: limits, Clusters: clusters}.Estimate(in.Method, in.Q)
	case "tail":
		return Tail(in.Alpha, in.Candidates, in.Metrics, in.Looks)
	case "critical":
		return critical(in.Q)
	case "detectable":
		return plan.Detectable(in.N, in.Power)
	case "plan":
		if in.Effect > 0 {
			return float64(plan.UnitsForEffect(in.Effect, in.Power))
		}
		return float64(plan.UnitsForHalfWidth(in.HalfWidth))
	case "verdict":
		rule, e := MinEffect(in.MinEffect), newEstimate(Bounded, 0.025)
		if in.Margin != nil {
			rule = Margin(*in.Margin)
		}
		if in.CaseMean != nil {
			e.CaseLower = *in.CaseMean
		}
		rule.HalfWidth, e.Lower, e.Upper, e.Missing, e.Complete = in.HalfWidth, in.Lower, in.Upper, in.Missing, 1
		verdict, _ := rule.Judge(e, in.Identical)
		return string(verdict)
	}
	return "unknown function " + v.Function
}

// numbers flattens a JSON number, null or list of those.
func numbers(v any) (list []float64) {
	switch v := v.(type) {
	case float64:
		return []float64{v}
	case []any:
		for _, item := range v {
			list = append(list, numbers(item)...)
		}
		return list
	}
	return []float64{math.NaN()}
}

func scoresOf(cases []any) Scores {
	if cases == nil {
		return nil
	}
	return func(i int) []float64 { return numbers(cases[i]) }
}

func countsOf(cases []any) Counts {
	if cases == nil {
		return nil
	}
	return func(i int, sum []float64) int {
		if cases[i] == nil {
			return 1
		}
		for j, n := range numbers(cases[i]) {
			sum[j] += n
		}
		return 0
	}
}

func wantNear(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > tolerance {
		t.Errorf("%s = %.13g, want %.13g", name, got, want)
	}
}
