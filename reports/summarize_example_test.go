package reports_test

import (
	"fmt"
	"log"

	"github.com/gradebox/gradebox/reports"
)

// One arm passes 95 of 100 made-up cases. Is its true rate at least 0.85?
func ExampleSummarize() {
	column := reports.NewColumn(100)
	for slot := range column.Len() {
		column.Set(slot, &reports.Row{Status: reports.OK, Score: float64(min(slot%20, 1))})
	}
	report, err := reports.Summarize(&reports.Results{
		Cases:   reports.Cases{Count: 100, ID: func(i int) []byte { return fmt.Appendf(nil, "%03d", i) }},
		Graders: []reports.Grader{{Name: "accuracy"}},
		Arms:    []reports.Arm{{Name: "next", Repeats: 1, Columns: []*reports.Column{column}}},
		Gates:   map[string]reports.Gate{"accuracy": {AtLeast: new(0.85)}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict)
	fmt.Println(report.Arms[0].Gates["accuracy"].Reason)
	// Output:
	// nominated
	// On accuracy, next is at or above 0.85: it scores 0.95 (95% interval 0.8872 to 0.9836).
}
