package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/gradebox/gradebox/internal/testenv"
)

type tauRun struct {
	Task     int `json:"task_id"`
	Trial    int `json:"trial"`
	Messages []struct {
		Role    string    `json:"role"`
		Content any       `json:"content"`
		Calls   []tauCall `json:"tool_calls,omitempty"`
	} `json:"traj"`
}

type tauCall struct {
	ID       string            `json:"id"`
	Function map[string]string `json:"function"`
}

// calling returns the calls of each message that has some.
func (r tauRun) calling() (calls []*[]tauCall) {
	for i := range r.Messages {
		if len(r.Messages[i].Calls) > 0 {
			calls = append(calls, &r.Messages[i].Calls)
		}
	}
	return calls
}

func TestReplayGateOnTauBench(t *testing.T) {
	must := func(data []byte, err error) []byte {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	published := must(zstd.DecodeTo(nil, must(os.ReadFile(testenv.Shared(t, "data/tau-bench/gpt-4o-airline.json.zst")))))
	// Each transcript as a case, and each task as a case with four repeats.
	for fields, firstCase := range map[string]string{`id = "#"`: "1", `id = "task_id", repeat = "trial"`: "0"} {
		dir := t.TempDir()
		write := func(name string, content []byte) { must(nil, os.WriteFile(filepath.Join(dir, name), content, 0o666)) }
		gradebox := func(command string, wantExit int, wantText string, flags ...string) {
			t.Helper()
			var printed strings.Builder
			exit := execute(t.Context(), append([]string{command, filepath.Join(dir, "campaign.toml")}, flags...), nil, &printed, &printed)
			if exit != wantExit || !strings.Contains(printed.String(), wantText) {
				t.Fatalf("with %s, %s exits %d, want %d and %q:\n%s", fields, command, exit, wantExit, wantText, &printed)
			}
		}
		write("campaign.toml", fmt.Appendf(nil, "fields = { %s, output = 'traj' }\ncases = [{ path = 'golden.json' }]\n"+
			"arm = [{ path = 'runs.json' }]\ngrader = [{ use = 'replay', options.final_answer = true }]\n", fields))
		write("runs.json", published)
		gradebox("bless", 0, "0 changed")

		for note, change := range map[string]func(calls []*[]tauCall){
			"": func([]*[]tauCall) {},
			`step 2 (search_direct_flight) at origin: got "EWR", expected "JFK"`: func(calls []*[]tauCall) {
				function := (*calls[1])[0].Function
				function["arguments"] = strings.Replace(function["arguments"], "JFK", "EWR", 1)
			},
			"step 2 (search_direct_flight): missing call":                                func(calls []*[]tauCall) { *calls[1] = nil },
			"step 2 (search_onestop_flight): swapped with step 3 (search_direct_flight)": func(calls []*[]tauCall) { *calls[1], *calls[2] = *calls[2], *calls[1] },
		} {
			var runs []tauRun
			must(nil, json.Unmarshal(published, &runs))
			for _, run := range runs {
				for _, calls := range run.calling() {
					(*calls)[0].ID += "-new"
				}
			}
			change(runs[0].calling())
			write("runs.json", must(json.Marshal(runs)))
			gradebox("run", min(len(note), 1), note, "--out", filepath.Join(dir, "out"))
			rows := strings.Split(string(must(os.ReadFile(filepath.Join(dir, "out", "results.jsonl")))), "\n")
			failed := slices.DeleteFunc(rows[:200], func(row string) bool { return strings.Contains(row, `"score":1`) })
			if len(failed) != min(len(note), 1) || note != "" && !strings.HasPrefix(failed[0], `{"id":"`+firstCase+`"`) {
				t.Errorf("with %s, these fail: %q", fields, failed)
			}
		}
	}
}
