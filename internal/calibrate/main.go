// Command calibrate measures by simulation how often gates nominate a candidate
// whose true effect lies exactly on the threshold, and exits 1 if the default
// method does so more often than it promises. The data is made up and seeded.
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"
)

var sizes = []int{5, 20, 50, 200, 1000}

func main() {
	trials := flag.Int("trials", 10_000, "campaigns simulated for each error rate; a fifth as many for power")
	flag.Parse()

	var cells []*cell
	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	for _, g := range gates {
		for _, s := range scenarios {
			for _, cases := range sizes {
				c := &cell{gate: g, scenario: s, cases: cases}
				cells = append(cells, c)
				running.Go(func() error { c.measure(*trials); return nil })
			}
		}
	}
	_ = running.Wait() // no cell fails

	fmt.Printf("Percent of %d campaigns. False nominations may be %.1f, or %.2f with simulation error.\n", *trials, 100*alpha/2, 100*allowed(*trials))
	fmt.Printf("Power is for a true effect %v above the threshold. \"t\" is the textbook paired t test.\n", powerEffect)
	fmt.Println(`"All equal" is the most that passes on identical outputs could add; they have no guarantee.`)
	fmt.Printf("\n%-18s %-30s %6s %8s %8s %10s %8s %8s\n", "gate", "scenario", "cases", "false", "t false", "all equal", "power", "t power")
	failures := 0
	for _, c := range cells {
		equal, flaw := "-", ""
		if !c.gate.rule.Superiority {
			equal = fmt.Sprintf("%.2f", 100*c.null.equal)
		}
		if c.exceeds(*trials) && c.approximate {
			flaw = "  high (approximate method)"
		} else if c.exceeds(*trials) {
			failures, flaw = failures+1, "  TOO HIGH"
		}
		fmt.Printf("%-18s %-30s %6d %8.2f %8.2f %10s %8.1f %8.1f%s\n", c.gate.name, c.scenario.name, c.cases,
			100*c.null.ours, 100*c.null.student, equal, 100*c.power.ours, 100*c.power.student, flaw)
	}
	fmt.Printf("\n%d error rates break the promise, which the approximate methods (corpus, unbounded) do not make.\n", failures)
	if failures > 0 {
		os.Exit(1)
	}
}
