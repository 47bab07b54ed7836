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

// A timing is one process's cost.
type timing struct {
	label     string
	wall, cpu time.Duration
	peak      int64 // bytes
}

// time prints and returns the median run of a command that handles some number of
// outputs. The command runs in an empty folder each time, so that no run finds
// another's work, and may exit 0 or, being gradebox's "no", 1.
func (b *bench) time(label string, outputs int, argv ...string) timing {
	var runs []timing
	for range b.runs {
		command := exec.Command(argv[0], argv[1:]...)
		var stderr strings.Builder
		command.Dir, command.Stderr = must(os.MkdirTemp(b.scratch, "run-")), &stderr
		start := time.Now()
		err := command.Run()
		wall, state := time.Since(start), command.ProcessState
		if err != nil && (argv[0] != b.gradebox || state.ExitCode() != 1) {
			panic(fmt.Sprintf("%s: %v\n%s", label, err, &stderr))
		}
		runs = append(runs, timing{label, wall, state.UserTime() + state.SystemTime(), peakMemory(state)})
		check(os.RemoveAll(command.Dir))
	}
	slices.SortFunc(runs, func(a, b timing) int { return cmp.Compare(a.wall, b.wall) })
	t := runs[len(runs)/2]
	fmt.Printf("  %-42s %9.3f %9.3f %9d %12.0f\n", label, t.wall.Seconds(), t.cpu.Seconds(), t.peak>>20, float64(outputs)/t.wall.Seconds())
	return t
}

// timeWarm times gradebox after a run that fills the compilation cache.
func (b *bench) timeWarm(label string, outputs int, args ...string) timing {
	warm := exec.Command(b.gradebox, args...)
	warm.Dir = must(os.MkdirTemp(b.scratch, "warm-"))
	_ = warm.Run() // a fault shows in the timed runs
	check(os.RemoveAll(warm.Dir))
	return b.time(label, outputs, append([]string{b.gradebox}, args...)...)
}

// against prints how a timing compares with another's.
func (t timing) against(other timing) {
	if ratio := other.wall.Seconds() / t.wall.Seconds(); ratio >= 1 {
		fmt.Printf("    %s is %.2f times as fast as %s\n", t.label, ratio, other.label)
	} else {
		fmt.Printf("    %s takes %.2f times as long as %s\n", t.label, 1/ratio, other.label)
	}
}
