//go:build faults && linux

// These tests kill the real command, fill its disk and race it against itself.
// They are slow, and some need unshare(1): run them with `just faults`.

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// A site is a folder with a campaign in it.
type site struct {
	*testing.T
	dir   string
	cases int
}

func newSite(t *testing.T, cases int, campaign string) site {
	s := site{t, t.TempDir(), cases}
	s.write("c.toml", campaign+"\ngrader = [{ use = 'number' }]\n")
	return s
}

func (s site) write(name, text string) {
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o666); err != nil {
		s.Error(err)
	}
}

func (s site) read(name string) []byte {
	text, _ := os.ReadFile(filepath.Join(s.dir, name))
	return text
}

// outputs returns an arm that is right on its first cases.
func (s site) outputs(right int) string {
	var text strings.Builder
	for n := range s.cases {
		answer := n
		if n >= right {
			answer++
		}
		fmt.Fprintf(&text, `{"id":"case-%d","expected":%[1]d,"output":"So it comes to %d."}`+"\n", n, answer)
	}
	return text.String()
}

// run returns the command's exit code and output. A positive life kills it after that long.
func (s site) run(life time.Duration, argv ...string) (int, string) {
	command := exec.Command(argv[0], argv[1:]...)
	var output bytes.Buffer
	command.Dir, command.Stdout, command.Stderr = s.dir, &output, &output
	if err := command.Start(); err != nil {
		s.Error(err)
		return -1, ""
	}
	if life > 0 {
		defer time.AfterFunc(life, func() { _ = command.Process.Kill() }).Stop()
	}
	_ = command.Wait()
	return command.ProcessState.ExitCode(), output.String()
}

// must runs gradebox to its end, and returns how long that took.
func (s site) must(args ...string) time.Duration {
	s.Helper()
	start := time.Now()
	if code, output := s.run(0, append([]string{"gradebox"}, args...)...); code != 0 {
		s.Fatalf("gradebox %v: exit %d\n%s", args, code, output)
	}
	return time.Since(start)
}

var reportFiles = []string{"report.json", "results.jsonl", "report.md", "report.html", "junit.xml", "forest.svg"}

// holds requires a folder to have either no verdict, or all of one of the sound
// folders' reports. It returns that folder, or "".
func (s site) holds(dir string, sound ...string) string {
	s.Helper()
	report := s.read(dir + "/report.json")
	if report == nil {
		return ""
	}
	for _, other := range sound {
		if bytes.Equal(report, s.read(other+"/report.json")) {
			for _, name := range reportFiles {
				if !bytes.Equal(s.read(dir+"/"+name), s.read(other+"/"+name)) {
					s.Fatalf("%s/%s does not belong with its report.json", dir, name)
				}
			}
			return other
		}
	}
	s.Fatalf("%s has a wrong report:\n%s", dir, report)
	return ""
}

// twoVersions returns a site whose candidate has two versions, with the reports of each in v0 and v1.
func twoVersions(t *testing.T) (s site, versions [2]string, took time.Duration) {
	s = newSite(t, 30_000, "arm = [{ path = 'a.jsonl' }, { path = 'b.jsonl' }]")
	s.write("a.jsonl", s.outputs(5_000))
	for i := range versions {
		versions[i] = s.outputs(10_000 * (i + 1))
		s.write("b.jsonl", versions[i])
		took = s.must("run", "c.toml", "--out", fmt.Sprint("v", i))
	}
	return s, versions, took
}

func TestFaultKilledRunsResume(t *testing.T) {
	s, versions, took := twoVersions(t)
	random := rand.New(rand.NewPCG(1, 1))
	kills, resumed := 0, 0
	for round := 0; kills < 50; round++ {
		version := fmt.Sprint("v", round%2)
		s.write("b.jsonl", versions[round%2])
		if code, _ := s.run(1+time.Duration(random.Int64N(int64(took))), "gradebox", "run", "c.toml", "--out", "out"); code < 0 {
			kills++
		}
		s.holds("out", "v0", "v1") // the last round's, if the kill came before this one had started
		if s.must("run", "c.toml", "--out", "out"); s.holds("out", version) == "" {
			t.Fatal("no report after resuming")
		}
		var log struct{ Graded int }
		if err := json.Unmarshal(s.read("out/run.json"), &log); err != nil {
			t.Fatal(err)
		} else if log.Graded > 0 && log.Graded < s.cases {
			resumed++
		}
	}
	t.Logf("%d kills, of which %d were resumed from the middle of an arm", kills, resumed)
	if resumed == 0 {
		t.Error("no kill fell during the grading")
	}
}

func TestFaultAFullDiskLeavesNoVerdict(t *testing.T) {
	s, _, _ := twoVersions(t)
	const script = `mkdir -p disk && mount -t tmpfs -o size=$1 tmpfs disk || exit 9
		mkdir disk/out; cp v0/report.json disk/out
		gradebox run c.toml --out disk/out; code=$?
		rm -rf full freed; cp -r disk/out full
		mount -o remount,size=64m disk && gradebox run c.toml --out disk/out >/dev/null; cp -r disk/out freed
		exit $code`
	rows := len(s.read("v1/results.jsonl")) + 2*len(s.read("v1/work/arm-0.rows"))
	for _, size := range []int{8 << 10, 64 << 10, 200 << 10, 1 << 20, rows, rows + 20<<10} {
		code, output := s.run(0, "unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", fmt.Sprint(size))
		if code != 2 || !strings.Contains(output, "no space left") || s.holds("full", "v1") != "" || s.holds("freed", "v1") == "" {
			t.Errorf("on a disk of %d bytes: exit %d\n%s", size, code, output)
		}
	}
}

func TestFaultAnInputThatChangesIsNeverMixed(t *testing.T) {
	s, versions, took := twoVersions(t)
	random, refused := rand.New(rand.NewPCG(2, 2)), 0
	for range 20 {
		s.write("b.jsonl", versions[0])
		var writer sync.WaitGroup
		delay := time.Duration(random.Int64N(int64(took)))
		writer.Go(func() {
			time.Sleep(delay)
			if file, err := os.OpenFile(filepath.Join(s.dir, "b.jsonl"), os.O_WRONLY, 0); err == nil {
				_, _ = file.WriteString(versions[1]) // in place, and of the same length
				_ = file.Close()
			}
		})
		code, output := s.run(0, "gradebox", "run", "c.toml", "--out", "out")
		if writer.Wait(); (code == 0) != (s.holds("out", "v0", "v1") != "") {
			t.Fatalf("exit %d\n%s", code, output)
		} else if code != 0 {
			refused++
		}
	}
	t.Logf("%d of 20 runs saw the change and refused", refused)
}

func TestFaultTwoRunsIntoOneFolder(t *testing.T) {
	s, versions, _ := twoVersions(t)
	if err := os.Mkdir(filepath.Join(s.dir, "other"), 0o777); err != nil {
		t.Fatal(err)
	}
	s.write("other/c.toml", strings.Replace(string(s.read("c.toml")), "a.jsonl", "../a.jsonl", 1))
	s.write("other/b.jsonl", versions[0])
	for range 10 {
		var runs sync.WaitGroup
		for _, campaign := range []string{"c.toml", "other/c.toml"} {
			runs.Go(func() {
				if code, output := s.run(0, "gradebox", "run", campaign, "--out", "out"); code != 0 && !strings.Contains(output, "in use by another") {
					t.Errorf("exit %d\n%s", code, output)
				}
			})
		}
		if runs.Wait(); s.holds("out", "v0", "v1") == "" {
			t.Fatal("neither run left a report")
		}
	}
}

// rowsOf counts the ledger's rows of a kind, once it has passed its audit.
func (s site) rowsOf(kind string) int {
	s.Helper()
	s.must("audit", ".gradebox")
	_, log := s.run(0, "gradebox", "log", "--json")
	return strings.Count(log, `"kind": "`+kind+`"`)
}

func sealedSite(t *testing.T, arms string) site {
	s := newSite(t, 400, "stats.looks = 1000\narm = [{ incumbent = true, path = 'a.jsonl' }, "+arms+"]")
	s.write("a.jsonl", s.outputs(0))
	s.must("seal", "c.toml")
	return s
}

func TestFaultKillsLoseNoAcknowledgedRow(t *testing.T) {
	s := sealedSite(t, "{ path = 'b.jsonl' }")
	s.write("b.jsonl", s.outputs(30))
	s.must("run", "c.toml")
	took, random := s.must("run", "c.toml", "--fresh"), rand.New(rand.NewPCG(3, 3))
	acknowledged, before, kills := map[string]int{"run": 2, "seal": 1}, s.read(".gradebox/ledger.jsonl"), 0
	for kills < 200 {
		s.write("b.jsonl", s.outputs(min(30*(bytes.Count(before, []byte(`"kind":"promote"`))+1), s.cases)))
		args := [][]string{{"run"}, {"run"}, {"promote", "--reason", "better", "b"}, {"seal", "--reason", "again"}}[random.IntN(4)]
		// Rows are written near the end, so the kills are steered to fall about there.
		life := took/2 + time.Duration(random.Int64N(int64(took)))
		switch code, output := s.run(life, append([]string{"gradebox", args[0], "c.toml"}, args[1:]...)...); {
		case code < 0:
			kills, took = kills+1, took*21/20
		case code == 0 || code == 1 && args[0] == "run":
			acknowledged[args[0]]++
			before, took = s.read(".gradebox/ledger.jsonl"), took*9/10
		case code != 1:
			t.Fatalf("%v: exit %d\n%s", args, code, output)
		}
		if !bytes.HasPrefix(s.read(".gradebox/ledger.jsonl"), before) {
			t.Fatal("an acknowledged row is gone")
		}
	}
	s.must("audit", "c.toml")
	for kind, count := range acknowledged {
		if rows := s.rowsOf(kind); rows < count {
			t.Errorf("%d rows of %d acknowledged, for %s", rows, count, kind)
		}
	}
	t.Logf("%d kills; acknowledged: %v", kills, acknowledged)
}

func TestFaultConcurrentRunsAndPromotionsLeaveOneIncumbent(t *testing.T) {
	s := sealedSite(t, "{ path = 'b0.jsonl' }, { path = 'b1.jsonl' }, { path = 'b2.jsonl' }, { path = 'b3.jsonl' }")
	const rounds = 5
	for round := range rounds {
		for i := range 4 {
			s.write(fmt.Sprintf("b%d.jsonl", i), s.outputs(60*(round+1)+i))
		}
		s.must("run", "c.toml")
		var all sync.WaitGroup
		for i := range 4 {
			all.Go(func() {
				if code, output := s.run(0, "gradebox", "run", "c.toml", "--out", fmt.Sprint("out", i)); code > 1 {
					t.Errorf("run: exit %d\n%s", code, output)
				}
			})
			all.Go(func() {
				if code, output := s.run(0, "gradebox", "promote", "c.toml", fmt.Sprint("b", i), "--reason", "first"); code > 1 {
					t.Errorf("promote: exit %d\n%s", code, output)
				}
			})
		}
		if all.Wait(); s.rowsOf("promote") != round+1 || s.rowsOf("run") != 5*(round+1) {
			t.Fatalf("round %d:\n%s", round, s.read(".gradebox/ledger.jsonl"))
		}
	}
	s.must("audit", "c.toml")
}
