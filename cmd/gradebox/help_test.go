package main

import (
	"bytes"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/internal/testenv"
)

func printed(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if code := execute(t.Context(), args, nil, &stdout, &stderr); code != 0 || stderr.Len() > 0 {
		t.Fatalf("%q exits %d: %s", args, code, &stderr)
	}
	return stdout.String()
}

func TestEveryHelpHasAnExampleAndTheExitCodes(t *testing.T) {
	overview := printed(t, "--help")
	app := newApp(nil, nil, nil)
	app.Setup()
	for _, command := range commands {
		t.Run(command.Name, func(t *testing.T) {
			help := printed(t, command.Name, "--help")
			for _, want := range []string{`Examples?:\n.*gradebox ` + command.Name, `Exit codes:\n +0  \S`, `\n +2  \S`} {
				if !regexp.MustCompile(want).MatchString(help) {
					t.Errorf("nothing matches %s in:\n%s", want, help)
				}
			}
			for _, example := range regexp.MustCompile(`(?m)^ +gradebox (.*)`).FindAllStringSubmatch(command.Description, -1) {
				if _, err := flagsFirst(app, strings.Fields(example[1])); err != nil {
					t.Errorf("the example %q is refused: %v", example[1], err)
				}
			}
			if !slices.Contains(helpOrder, command.Name) || !strings.Contains(overview, command.Usage) {
				t.Errorf("it has no place in:\n%s", overview)
			}
		})
	}
}

func TestBashCompletion(t *testing.T) {
	bash, script := testenv.Tool(t, "bash"), printed(t, "completion", "bash")
	for typed, want := range map[string]string{
		"sh":                      "show",
		"show --l":                "--losses --limit",
		"compare a b --grader nu": "number",
		"try exa":                 "exact",
		"run camp":                "", // left to the shell, which completes files
	} {
		probe := "COMP_WORDS=(gradebox " + typed + `); COMP_CWORD=$((${#COMP_WORDS[@]}-1)); _gradebox; echo "${COMPREPLY[*]}"`
		got, err := exec.Command(bash, "-c", script+probe).CombinedOutput()
		if err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%q completes to %q (%v), want %q", typed, got, err, want)
		}
	}
}
