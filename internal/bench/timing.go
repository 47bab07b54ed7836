package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A job is a command that handles some number of outputs.
type job struct {
	label   string
	outputs int
	argv    []string
}

func newJob(label string, outputs int, argv ...string) job { return job{label, outputs, argv} }

// ours is a job for gradebox.
func (b *bench) ours(label string, outputs int, args ...string) job {
	return newJob(label, outputs, append([]string{b.gradebox}, args...)...)
}

// A cost is that of one process.
type cost struct {
	wall, cpu time.Duration
	peak      int64 // bytes
}

// A timing is a job's cost in each round.
type timing struct {
	job
	rounds []cost
}

func (t timing) median() cost {
	return slices.SortedFunc(slices.Values(t.rounds), func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })[len(t.rounds)/2]
}

// time prints each job's median run. The jobs take turns, so that a change in the machine's
// speed touches them alike. Those of gradebox first run once to fill the compilation cache.
func (b *bench) time(jobs ...job) []timing {
	timings := make([]timing, len(jobs))
	for i, j := range jobs {
		if timings[i].job = j; j.argv[0] == b.gradebox {
			b.run(j)
		}
	}
	for range b.runs {
		for i, j := range jobs {
			timings[i].rounds = append(timings[i].rounds, b.run(j))
		}
	}
	for _, t := range timings {
		c := t.median()
		fmt.Printf("  %-42s %9.3f %9.3f %9d %12.0f\n", t.label, c.wall.Seconds(), c.cpu.Seconds(), c.peak>>20, float64(t.outputs)/c.wall.Seconds())
	}
	return timings
}

// run runs a job in an empty folder, so that it finds no earlier work. It may exit 0 or, being gradebox's "no", 1.
func (b *bench) run(j job) cost {
	command := exec.Command(j.argv[0], j.argv[1:]...)
	var stderr strings.Builder
	command.Dir, command.Stderr = must(os.MkdirTemp(b.scratch, "run-")), &stderr
	start := time.Now()
	err := command.Run()
	wall, state := time.Since(start), command.ProcessState
	if err != nil && (j.argv[0] != b.gradebox || state.ExitCode() != 1) {
		panic(fmt.Sprintf("%s: %v\n%s", j.label, err, &stderr))
	}
	check(os.RemoveAll(command.Dir))
	return cost{wall, state.UserTime() + state.SystemTime(), peakMemory(state)}
}

// compare times some jobs, and prints how each compares with the first.
func (b *bench) compare(jobs ...job) {
	timings := b.time(jobs...)
	for _, t := range timings[1:] {
		var ratios []float64
		for i, c := range t.rounds {
			ratios = append(ratios, c.wall.Seconds()/timings[0].rounds[i].wall.Seconds())
		}
		slices.Sort(ratios)
		fmt.Printf("    %s takes %.2f times as long as %s (%.2f to %.2f)\n", t.label, ratios[len(ratios)/2], jobs[0].label, ratios[0], slices.Max(ratios))
	}
}
