package graders_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
)

// misbehave builds the test grader.
func misbehave(t *testing.T, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "misbehave.wasm")
	build := exec.Command("go", append([]string{"build", "-C", "testdata/misbehave", "-trimpath", "-buildvcs=false", "-o", path}, flags...)...)
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}

// testFailures checks that each failure costs its own record and no other.
func testFailures(t *testing.T, module string) {
	_, worker := start(t, graders.Spec{Use: module, Limits: graders.Limits{Fuel: 200_000_000, Memory: 32 << 20}})
	fuel := gradeTexts(t, worker, "count", "").Fuel
	for _, c := range []struct {
		order  string
		status graders.Status
		notes  []string
	}{
		{"loop", graders.Fuel, []string{"fuel"}},
		{"allocate", graders.Memory, []string{"memory"}},
		{"panic", graders.Error, []string{"\npanic: the grader gave up"}},
		{"exit", graders.Error, []string{"exit code 3\n…", "chatter\nlast words"}},
		{"trap", graders.Error, []string{"trap", "out of bounds"}},
		{strings.Repeat("x", 33<<20), graders.Memory, []string{"memory"}},
	} {
		result := gradeTexts(t, worker, c.order, "")
		if result.Status != c.status || result.Score != 0 || len(result.Parts) > 0 || len(result.Note) > 2200 {
			t.Errorf("%.9s: status %v, score %v, note %q", c.order, result.Status, result.Score, result.Note)
		}
		for _, note := range c.notes {
			if !strings.Contains(string(result.Note), note) {
				t.Errorf("%.9s: the note %q lacks %q", c.order, result.Note, note)
			}
		}
		if next := gradeTexts(t, worker, "count", ""); next.Status != graders.OK || next.Score != 1 || next.Fuel != fuel || len(next.Printed) > 0 {
			t.Errorf("after %.9s: %+v, want a score of 1 for %d fuel", c.order, next, fuel)
		}
	}
	if printed := gradeTexts(t, worker, "print", "").Printed; string(printed) != "a remark" {
		t.Errorf("printed %q", printed)
	}

	_, worker = start(t, graders.Spec{Use: module, Limits: graders.Limits{Timeout: 20 * time.Millisecond}})
	if status := gradeTexts(t, worker, "loop", "").Status; status != graders.Timeout {
		t.Errorf("a slow record is %v", status)
	}
	_, worker = start(t, graders.Spec{Use: module})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := worker.Grade(ctx, graders.Input{Output: canon.String("loop")}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("cancelling gives %v", err)
	}
}

func TestCommand(t *testing.T) {
	module := misbehave(t)
	testFailures(t, module)

	grader, worker := start(t, graders.Spec{Use: module, Options: parse(t, `{"b": 1, "a": 2}`)})
	if info := grader.Info(); !reflect.DeepEqual(info, graders.Info{Name: "command", TakesExpected: true, TakesInput: true}) {
		t.Errorf("Info is %+v", info)
	}
	result := gradeInput(t, worker, graders.Input{Output: canon.String("echo"), Expected: parse(t, `[9007199254740993, "é\n"]`)})
	if want := `{"expected":[9007199254740993,"é\n"],"input":null,"options":{"a":2,"b":1},"output":"echo"}` + "\n"; string(result.Note) != want {
		t.Errorf("stdin is %q, want %q", result.Note, want)
	}
	if result := gradeTexts(t, worker, "flood", ""); result.Status != graders.Error || !strings.Contains(string(result.Note), "printed more than") {
		t.Errorf("a flood is %v: %.80q", result.Status, result.Note)
	}
}

func TestReactor(t *testing.T) {
	module := misbehave(t, "-tags=reactor", "-buildmode=c-shared")
	testFailures(t, module)

	grader, worker := start(t, graders.Spec{Use: module, Options: parse(t, `{"label": "kept"}`)})
	want := graders.Info{Name: "reactor", TakesExpected: true, NeedsExpected: true, OnFailureWorst: true, Range: &[2]float64{0, 10}, Parts: []string{`a "part"`}}
	if !reflect.DeepEqual(grader.Info(), want) {
		t.Errorf("Info is %+v", grader.Info())
	}
	// The options outlast requests on either side of the buffer's size, and an
	// input that the grader does not take is kept from it.
	for _, size := range []int{0, 1000, 64<<10 - 41, 64<<10 - 40, 64<<10 - 39, 1 << 20} {
		result := gradeInput(t, worker, graders.Input{Output: canon.String("x"), Expected: canon.String(strings.Repeat("y", size)), Input: canon.String("input")})
		if string(result.Note) != "kept" || !reflect.DeepEqual(result.Parts, []graders.Part{{`a "part"`, float64(size)}}) {
			t.Errorf("with %d bytes: %+v", size, result)
		}
	}
	in := graders.Input{Output: canon.String("x")}
	if allocations := testing.AllocsPerRun(100, func() { _, _ = worker.Grade(t.Context(), in) }); allocations > 0 {
		t.Errorf("a record makes %v allocations", allocations)
	}

	for options, message := range map[string]string{
		`{"label": "refuse"}`: "misbehave.wasm: that label will not do",
		`{"label": "panic"}`:  "panic: the grader gave up",
		`{"label": 5}`:        "option label must be text",
		`{"lable": "x"}`:      `did you mean "label"?`,
	} {
		if _, err := graders.Load(t.Context(), graders.Spec{Use: module, Options: parse(t, options)}); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s: error %v, want %q", options, err, message)
		}
	}
}

func TestGradersOfOneModuleAreIndependent(t *testing.T) {
	var group sync.WaitGroup
	for use, want := range map[string]float64{"exact": 0, "number": 1, "contains": 1, "levenshtein": 0.25} {
		group.Go(func() {
			t.Run(use, func(t *testing.T) {
				_, worker := start(t, graders.Spec{Use: use})
				for range 200 {
					if score := gradeTexts(t, worker, "is 7", "7").Score; score != want {
						t.Fatalf("score %v, want %v", score, want)
					}
				}
			})
		})
	}
	group.Wait()
}
