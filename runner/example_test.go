package runner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// Grade a campaign in memory. [runner.Run] does the same, and writes the reports.
func Example() {
	ctx := context.Background()
	c, err := campaign.Load("../fixtures/arithmetic/campaign.toml")
	if err != nil {
		log.Fatal(err)
	}
	dataset, err := runner.Open(ctx, c, runner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer dataset.Close()
	results, err := dataset.Grade(ctx)
	if err != nil {
		log.Fatal(err)
	}
	report, err := reports.Summarize(results)
	if err != nil {
		log.Fatal(err)
	}
	gain := report.Arms[1].VersusBaseline["accuracy"]
	fmt.Printf("%s: %+.3f, with %d wins and %d losses\n", report.Verdict, *gain.Estimate, gain.Wins, gain.Losses)
	// Output: nominated: +0.267, with 19 wins and 3 losses
}
