package ledger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func trialOf(outputs ...string) *Trial {
	trial := &Trial{Baseline: Arm{Outputs: "base"}}
	for _, o := range outputs {
		trial.Candidates = append(trial.Candidates, Candidate{Arm: Arm{Outputs: o}})
	}
	return trial
}

func add(t *testing.T, dir string, row *Row) *Ledger {
	t.Helper()
	l, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	if row.Trial != nil {
		l.Charge(row.Trial)
	}
	if err := l.Append(row); err != nil {
		t.Fatal(err)
	}
	return l
}

// history returns a folder with a seal that allows two looks, and some runs.
func history(t *testing.T, runs int) string {
	dir := t.TempDir()
	add(t, dir, &Row{Kind: Sealed, Seal: &Seal{Looks: 2}, Incumbent: &Incumbent{}})
	for i := range runs {
		add(t, dir, &Row{Kind: Ran, Trial: trialOf(fmt.Sprint("arm", i, "."))})
	}
	return dir
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyANewCandidateSpendsALook(t *testing.T) {
	dir := history(t, 0)
	for _, step := range []struct {
		trial     *Trial
		look      int
		overdrawn bool
	}{
		{trialOf("a", "b"), 1, false}, {trialOf("b"), 0, false}, {trialOf("base"), 0, false},
		{trialOf("a", "c"), 2, false}, {trialOf("d"), 3, true}, {trialOf("a"), 0, true},
		{&Trial{Baseline: Arm{Outputs: "other"}, Candidates: trialOf("a").Candidates}, 1, false},
	} {
		add(t, dir, &Row{Kind: Ran, Trial: step.trial})
		if step.trial.Look != step.look || step.trial.Overdrawn != step.overdrawn {
			t.Errorf("%+v, want look %d, overdrawn %v", step.trial, step.look, step.overdrawn)
		}
	}
	if _, err := Replay(dir, nil); err != nil {
		t.Error(err)
	}
}

func TestEveryEditRemovalAndSwapIsDamage(t *testing.T) {
	dir := history(t, 3)
	sound, head := read(t, dir, RowsFile), read(t, dir, headFile)
	lines := slices.Collect(strings.Lines(sound))
	var forgeries []string
	for i := range lines {
		forgeries = append(forgeries, strings.Join(slices.Delete(slices.Clone(lines), i, i+1), ""))
		swapped := slices.Clone(lines)
		swapped[i], swapped[(i+1)%len(lines)] = swapped[(i+1)%len(lines)], swapped[i]
		forgeries = append(forgeries, strings.Join(swapped, ""))
	}
	for i := range len(sound) {
		forgeries = append(forgeries, sound[:i], sound[:i]+string(sound[i]^1)+sound[i+1:])
	}
	var damage *Damage
	for _, forged := range forgeries {
		write(t, dir, RowsFile, forged)
		if _, err := Replay(dir, nil); !errors.As(err, &damage) {
			t.Fatalf("got %v for:\n%s", err, forged)
		}
	}
	write(t, dir, RowsFile, sound)
	write(t, dir, headFile, strings.Replace(head, `"spent":3`, `"spent":1`, 1))
	if _, err := Replay(dir, nil); !errors.As(err, &damage) {
		t.Errorf("a head with looks given back: %v", err)
	}
}

func TestACrashAtAnyByteKeepsAcknowledgedRows(t *testing.T) {
	dir := history(t, 1)
	before, head := read(t, dir, RowsFile), read(t, dir, headFile)
	add(t, dir, &Row{Kind: Ran, Trial: trialOf("late")})
	after := read(t, dir, RowsFile)
	for size := len(after); size >= len(before); size -= 13 {
		write(t, dir, RowsFile, after[:size])
		write(t, dir, headFile, head)
		want := 3
		if size == len(after) {
			want++ // whole, though not acknowledged
		}
		add(t, dir, &Row{Kind: Ran, Trial: trialOf("next")})
		if l, err := Replay(dir, nil); err != nil || l.Rows != want || l.Budget("base").Spent != want-1 {
			t.Fatalf("cut at %d of %d: %+v, %v", size, len(after), l, err)
		}
	}
}
