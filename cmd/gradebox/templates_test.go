package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/internal/testenv"
)

func TestGitHubTemplatePassesActionlint(t *testing.T) {
	output, err := exec.Command(testenv.Tool(t, "actionlint"), filepath.Join(testenv.Root(), "docs", "ci", "github-actions.yml")).CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestCITemplatesNameWhatARunWrites(t *testing.T) {
	for _, name := range []string{"github-actions.yml", "gitlab-ci.yml"} {
		template, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "ci", name))
		if err != nil {
			t.Fatal(err)
		}
		dir := runStep(t, t.TempDir(), "gradebox init --out evals", "")
		runStep(t, dir, string(regexp.MustCompile(`gradebox run .*`).Find(template)), "...\nVerdict: ✓ nominated ...")
		written := regexp.MustCompile(`gradebox-out/[\w.]+`).FindAllString(string(template), -1)
		runStep(t, dir, "ls "+strings.Join(written, " "), "... gradebox-out/report.html ...")
	}
}
