package statsgate_test

import (
	"fmt"
	"slices"

	"github.com/gradebox/gradebox/statsgate"
)

// Is the candidate better? On 100 made-up cases it wins 20 and loses 10.
func Example() {
	baseline := slices.Repeat([]float64{0, 0, 1, 1, 1, 1, 1, 1, 0, 0}, 10)
	candidate := slices.Repeat([]float64{1, 1, 0, 1, 1, 1, 1, 1, 0, 0}, 10)
	sample := statsgate.Sample{
		Cases:    len(candidate),
		Scores:   statsgate.Each(candidate),
		Baseline: statsgate.Each(baseline),
		Range:    &statsgate.Range{Min: 0, Max: 1},
	}
	estimate, changes := sample.Estimate("", statsgate.Tail(0.05, 1, 1, 1))
	rule := statsgate.MinEffect(0)
	verdict, _ := rule.Judge(estimate, false)

	fmt.Printf("%+.3f (%+.3f to %+.3f), %d wins\n", estimate.Value, estimate.Lower, estimate.Upper, changes.Above)
	fmt.Println(verdict, "until about", rule.UnitsToDecide(estimate), "cases")
	// Output:
	// +0.100 (-0.017 to +0.215), 20 wins
	// indeterminate until about 257 cases
}

func ExamplePlan() {
	plan := statsgate.Plan{SD: 0.45, Span: 1, Tail: 0.025}
	fmt.Println(plan.UnitsForHalfWidth(0.05))
	// Output: 359
}
