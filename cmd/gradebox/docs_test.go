package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/internal/testenv"
)

// TestDocs runs each page from top to bottom, in a folder that holds a copy of fixtures and docs.
//
// In a "console" block, a line that starts with "$ " is a command for sh. It must exit 0, unless
// it ends with "# exit N". Any lines after it are its output, in which spacing does not matter
// and "..." stands for anything. A block marked "file=NAME" is written to that file. A block
// marked "needs=A,B" skips the rest of the page without those tools or script conditions.
// No other block is run.
func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(testenv.Root(), "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			checkLinks(t, page, string(text))
			if strings.Contains(string(text), "```console") {
				runPage(t, string(text))
			}
		})
	}
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$")
	localLink   = regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]*)?\)`)
	shownStep   = regexp.MustCompile(`(?m)^ *\$ ((?:.*\\\n)*.*)\n`)
	shownExit   = regexp.MustCompile(`# exit (\d)$`)
)

func checkLinks(t *testing.T, page, text string) {
	for _, link := range localLink.FindAllStringSubmatch(fencedBlock.ReplaceAllString(text, ""), -1) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
			t.Errorf("a link is broken: %v", err)
		}
	}
}

func runPage(t *testing.T, text string) {
	dir := t.TempDir()
	for _, name := range []string{"fixtures", "docs"} {
		if err := os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(testenv.Root(), name))); err != nil {
			t.Fatal(err)
		}
	}
	for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
		info, body := block[1], block[2]
		for _, mark := range strings.Fields(info) {
			if name, ok := strings.CutPrefix(mark, "file="); ok {
				path := filepath.Join(dir, name)
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(body), 0o666)); err != nil {
					t.Fatal(err)
				}
			} else if needs, ok := strings.CutPrefix(mark, "needs="); ok {
				require(t, strings.Split(needs, ","))
			}
		}
		if strings.HasPrefix(info, "console") {
			outputs := shownStep.Split(body, -1)
			for i, step := range shownStep.FindAllStringSubmatch(body, -1) {
				dir = runStep(t, dir, step[1], outputs[i+1])
			}
		}
	}
}

func require(t *testing.T, needs []string) {
	for _, need := range needs {
		if holds := scriptConditions[need]; holds == nil {
			testenv.Tool(t, need)
		} else if !holds() {
			t.Skipf("the rest of the page needs %s", need)
		}
	}
}

// runStep runs one command, and returns the folder that it ended in.
func runStep(t *testing.T, dir, command, shown string) string {
	wantExit := 0
	if match := shownExit.FindStringSubmatch(command); match != nil {
		wantExit, _ = strconv.Atoi(match[1])
	}
	endedIn := filepath.Join(t.TempDir(), "pwd")
	sh := exec.CommandContext(t.Context(), testenv.Tool(t, "sh"), "-c", `trap 'pwd >"$0"' EXIT; `+command, endedIn)
	sh.Dir = dir
	output, err := sh.CombinedOutput()
	if sh.ProcessState.ExitCode() != wantExit {
		t.Fatalf("$ %s\n%s\nwant exit %d, got %v", command, output, wantExit, err)
	}
	if !matchesShown(string(output), shown) {
		t.Errorf("$ %s\n%s\nbut the page shows:\n%s", command, output, shown)
	}
	pwd, err := os.ReadFile(endedIn)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(pwd))
}

func matchesShown(output, shown string) bool {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	pieces := strings.Split(shown, "...")
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(oneLine(piece))
	}
	return oneLine(shown) == "" || regexp.MustCompile("^"+strings.Join(pieces, ".*")+"$").MatchString(oneLine(output))
}

func TestMatchesShown(t *testing.T) {
	const output = "first  line\nsecond line\nlast\n"
	for shown, want := range map[string]bool{
		"": true, "first line\nsecond line\nlast": true, "...\nlast": true, "first ...\nlast": true,
		"last": false, "first line": false, "...\nsecond line": false, "first ... third": false,
	} {
		if matchesShown(output, shown) != want {
			t.Errorf("%q: want %v", shown, want)
		}
	}
}
