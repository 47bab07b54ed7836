package runner

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/runner/internal/work"
)

// load writes files into a new folder, and loads the c.toml among them.
func load(t *testing.T, files map[string]string) *campaign.Campaign {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	c, err := campaign.Load(filepath.Join(dir, "c.toml"))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func mustRun(t *testing.T, c *campaign.Campaign, job Job) *Outcome {
	t.Helper()
	outcome, err := Run(t.Context(), c, job)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = outcome.Close() })
	return outcome
}

// Random campaigns, with repeats, gaps and enough text to leave memory, give the rows
// that a plain loop does, whatever the order, the workers and the shards.
func TestRowsMatchAPlainLoop(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		cases, repeats, padding := 1+random.IntN(300), 1+random.IntN(3), strings.Repeat(" ", int(seed%2)*20_000)
		lines := map[string][]string{}
		var want strings.Builder
		for c := range cases {
			lines["cases.jsonl"] = append(lines["cases.jsonl"], fmt.Sprintf(`{"id":"%04d","expected":"%d"}`, c, c%3))
			for _, arm := range []string{"a", "b"} {
				for repeat, present := 0, repeats-random.IntN(10)/9*min(c, 1); repeat < repeats; repeat++ {
					fmt.Fprintf(&want, `{"id":"%04d","arm":%q,"repeat":%d,"grader":"number",`, c, arm, repeat)
					if repeat >= present {
						want.WriteString(`"status":"absent","score":null,"note":"the arm has no record of this case"}` + "\n")
						continue
					}
					answer := random.IntN(3)
					if answer == c%3 {
						want.WriteString(`"status":"ok","score":1}` + "\n")
					} else {
						fmt.Fprintf(&want, `"status":"ok","score":0,"note":"read %d, expected %d"}`+"\n", answer, c%3)
					}
					lines[arm+".jsonl"] = append(lines[arm+".jsonl"], fmt.Sprintf(`{"id":"%04d","repeat":%d,"output":"%s%d"}`, c, 5*repeat, padding, answer))
				}
			}
		}
		var first []byte
		for jobs := 1; jobs <= 3; jobs++ {
			files := map[string]string{"c.toml": fmt.Sprintf(`cases = [{path = "cases.jsonl"}]
				arm = [{path = "a.jsonl", repeats = %d}, {path = "b.jsonl", repeats = %[1]d}]
				grader = [{use = "number"}]
				fields.repeat = "repeat"`, repeats)}
			for name, list := range lines {
				random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
				files[name] = strings.Join(list, "\n")
			}
			c, job := load(t, files), Job{Options: Options{Jobs: jobs}, Out: t.TempDir()}
			for shard := 0; jobs == 3 && shard < 2; shard++ {
				job.Merge = append(job.Merge, t.TempDir())
				mustRun(t, c, Job{Out: job.Merge[shard], Shard: Shard{shard, 2}})
			}
			mustRun(t, c, job)
			rows, _ := os.ReadFile(filepath.Join(job.Out, "results.jsonl"))
			report, _ := os.ReadFile(filepath.Join(job.Out, "report.json"))
			if first == nil {
				first = report
			}
			if string(rows) != want.String() || !bytes.Equal(report, first) {
				t.Fatalf("seed %d, %d jobs: the rows or the report differ; the rows start:\n%.500s", seed, jobs, rows)
			}
		}
	}
}

func TestIdentityCoversWhatIsMeasuredAndNoMore(t *testing.T) {
	const settings = "arm = [{path = 'a.jsonl'}]\nfields.split = 'split'\n[[grader]]\nuse = 'number'\n"
	const records = `{"id":1,"output":"1","expected":"1","split":"train","other":1}` + "\n" + `{"id":2,"output":"2","expected":"2","split":"val"}`
	identify := func(old, changed string) (fingerprint, digest string) {
		d, err := Open(t.Context(), load(t, map[string]string{"c.toml": strings.Replace(settings, old, changed, 1), "a.jsonl": strings.Replace(records, old, changed, 1)}), Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer d.Close()
		return d.Fingerprint(), d.Results().Arms[0].Digest
	}
	fingerprint, digest := identify("", "")
	const use = "use = 'number'"
	for _, test := range []struct {
		old, changed        string
		fingerprint, digest bool
	}{
		{`"other":1`, `"other":2`, false, false},
		{`"val"`, `"Holdout"`, false, false},
		{use, use + "\nrange = [0, 1]\nreduce = 'mean'\nlimits = { memory = '256MiB', timeout = '9s' }\n[stats]\nalpha = 0.05", false, false},
		{`"output":"2"`, `"output":2`, false, true},
		{`"expected":"2"`, `"expected":"3"`, true, false},
		{`"train"`, `"val"`, true, true},
		{`"id":2`, `"id":3`, true, true},
		{use, "name = 'number'\nuse = 'exact'", true, false},
		{use, use + "\noptions.tolerance = 1", true, false},
		{use, use + "\nbetter = 'lower'", true, false},
		{use, use + "\non_failure = 'worst'", true, false},
		{use, use + "\nlimits.fuel = 1000000", true, false},
		{use, use + "\n[limits]\nmemory = '100MiB'", true, false},
		{use, use + "\n[stats]\nlooks = 2", true, false},
		{use, use + "\n[gate.number]\nat_least = 0.5", true, false},
	} {
		if f, d := identify(test.old, test.changed); (f != fingerprint) != test.fingerprint || (d != digest) != test.digest {
			t.Errorf("%s: the fingerprint changed: %v; the digest: %v", test.changed, f != fingerprint, d != digest)
		}
	}
}

func valuesCampaign(t *testing.T, cases int, settings string, value func(c int) string) *campaign.Campaign {
	var records strings.Builder
	for c := range cases {
		fmt.Fprintf(&records, `{"id":"%03d","output":%s}`+"\n", c, value(c))
	}
	return load(t, map[string]string{"a.jsonl": records.String(), "c.toml": "[[arm]]\npath = 'a.jsonl'\n[[grader]]\nuse = 'value'\n" + settings})
}

func TestOnlyAGraderThatAlwaysFailsStopsTheRun(t *testing.T) {
	broken := func(int) string { return `"words"` }
	_, err := Run(t.Context(), valuesCampaign(t, 100, "", broken), Job{Out: t.TempDir()})
	if err == nil || !strings.Contains(err.Error(), `c.toml:3: grader "value" failed on each of the first 20 records`) {
		t.Errorf("got %v", err)
	}
	metric := func(c *campaign.Campaign) reports.Estimate {
		return mustRun(t, c, Job{Out: t.TempDir()}).Report.Arms[0].Metrics["value"]
	}
	if few := metric(valuesCampaign(t, probeCases, "", broken)); few.Estimate != nil || few.Missing != probeCases {
		t.Errorf("a few failures: %+v", few)
	}
	if late := metric(valuesCampaign(t, 100, "", func(c int) string { return []string{`"words"`, "1"}[c/50] })); *late.Estimate != 1 || late.Missing != 50 {
		t.Errorf("a hard first half: %+v", late)
	}
	if worst := metric(valuesCampaign(t, 100, "on_failure = 'worst'\nrange = [1, 5]\nbetter = 'lower'", broken)); *worst.Estimate != 5 || worst.ScoredWorst != 100 {
		t.Errorf("scored worst: %+v", worst)
	}
}

func TestSavedTimeoutsAreTriedAgainAndConflictsRefused(t *testing.T) {
	c, sound, odd := valuesCampaign(t, 3, "", func(int) string { return "1" }), t.TempDir(), t.TempDir()
	mustRun(t, c, Job{Out: sound})
	plant := func(row reports.Row) {
		outcome := mustRun(t, c, Job{Out: odd, Fresh: true})
		arm := outcome.Rows.Arms[0]
		arm.Columns[0].Set(1, &row)
		if err := work.Write(workFile(odd, 0), work.Header{Fingerprint: outcome.Fingerprint(), Digest: arm.Digest}, arm.Columns); err != nil {
			t.Fatal(err)
		}
	}
	plant(reports.Row{Status: reports.Timeout})
	for _, dirs := range [][]string{{odd, sound}, {sound, odd}} {
		if merged := mustRun(t, c, Job{Out: t.TempDir(), Merge: dirs}); merged.Report.ExitCode() != 0 {
			t.Errorf("a timeout hid a score: %s", merged.Report.Reason)
		}
	}
	if again := mustRun(t, c, Job{Out: odd}); again.Graded != 1 || again.Report.ExitCode() != 0 {
		t.Errorf("graded %d rows again: %s", again.Graded, again.Report.Reason)
	}
	plant(reports.Row{Status: reports.OK, Score: 0})
	if _, err := Run(t.Context(), c, Job{Out: t.TempDir(), Merge: []string{sound, odd}}); err == nil || !strings.Contains(err.Error(), `conflicts with an earlier shard on case "001"`) {
		t.Errorf("got %v", err)
	}
}

func TestMaxMemoryLowersTheWorkers(t *testing.T) {
	for budget, want := range map[campaign.Size]int{1: 1, 3<<30 + 1<<29: 3, 1 << 40: 8} {
		d := Dataset{options: Options{Jobs: 8, MaxMemory: budget}}
		if got := d.workersFor(1 << 30); got != want {
			t.Errorf("%v gives %d workers, want %d", budget, got, want)
		}
	}
}

func TestAFailedBookingPublishesNothing(t *testing.T) {
	out, refusal := t.TempDir(), errors.New("no")
	book := func(_ *Outcome, summarize func() error) error { return errors.Join(summarize(), refusal) }
	_, err := Run(t.Context(), valuesCampaign(t, 3, "", func(int) string { return "1" }), Job{Out: out, Book: book})
	if left, _ := filepath.Glob(filepath.Join(out, "re*")); !errors.Is(err, refusal) || len(left) > 0 {
		t.Errorf("got %v, and left %v", err, left)
	}
}
