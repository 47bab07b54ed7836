package reports_test

import (
	"fmt"
	"log"
	"os"

	"github.com/gradebox/gradebox/reports"
)

func ExampleWriteTable() {
	const cases = 40
	column := reports.NewColumn(cases)
	for c := range cases {
		column.Set(c, &reports.Row{Status: reports.OK, Score: float64(min(c%10, 1))})
	}
	results := &reports.Results{
		Name:    "smoke",
		Cases:   reports.Cases{Count: cases, ID: func(c int) []byte { return fmt.Appendf(nil, "%02d", c) }},
		Graders: []reports.Grader{{Name: "accuracy", Range: reports.Range{Kind: reports.Bounded, Max: 1}}},
		Arms:    []reports.Arm{{Name: "bot", Repeats: 1, Columns: []*reports.Column{column}}},
		Gates:   map[string]reports.Gate{"accuracy": {AtLeast: new(0.75)}},
	}
	report, err := reports.Summarize(results)
	if err == nil {
		err = reports.WriteTable(os.Stdout, report, results, reports.Terminal{Width: 72})
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// smoke: 40 cases, 1 arm
	//
	// accuracy, gate: at_least = 0.75
	//   arm   score      95% interval  stderr  verdict
	//   bot  0.9000  0.7634 to 0.9721  0.0480  ✓ nominated
	//
	// ✓ nominated
	//   - On accuracy, bot is at or above 0.75: it scores 0.9 (95% interval
	//     0.7634 to 0.9721).
	//
	// Verdict: ✓ nominated
	// bot is at or above 0.75 on accuracy.
}
