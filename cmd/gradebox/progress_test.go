package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gradebox/gradebox/internal/testenv"
)

func TestStatusLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		line := newStatusLine(&terminal)
		time.Sleep(time.Second)
		line.progress(0, 400)
		time.Sleep(time.Second)
		line.progress(100, 400)
		fmt.Fprintln(line, "a note")
		time.Sleep(time.Second)
		line.progress(200, 400)
		line.progress(400, 400)
		const erased = `\r +\r+`
		want := `^Reading\.\.\.` + erased + `.*100/400, 100 rows/s\) \[1s:3s\] *` + erased + "a note\n.*200/400.*" + erased + `$`
		if !regexp.MustCompile(want).MatchString(terminal.String()) {
			t.Errorf("drew %q", terminal.String())
		}
	})
}

func TestQuickWorkDrawsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		line := newStatusLine(&terminal)
		for done := range 11 {
			line.progress(done, 10)
		}
		time.Sleep(time.Second)
		if drawn := strings.TrimSpace(terminal.String()); drawn != "" {
			t.Errorf("drew %q", drawn)
		}
	})
}

func TestColourOnATerminalUnlessRefused(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs the script of util-linux")
	}
	for noColor, want := range map[string]bool{"": true, "1": false} {
		script := exec.Command(testenv.Tool(t, "script"), "-qec", `gradebox run "$CAMPAIGN"`, "/dev/null")
		script.Dir = t.TempDir()
		script.Env = append(script.Environ(), "TERM=xterm", "NO_COLOR="+noColor, "CAMPAIGN="+filepath.Join(testenv.Root(), "fixtures", "arithmetic", "campaign.toml"))
		output, err := script.CombinedOutput()
		if err != nil || strings.Contains(string(output), "\x1b") != want || !strings.Contains(string(output), "gradebox show gradebox-out") {
			t.Errorf("with NO_COLOR=%s (%v):\n%q", noColor, err, output)
		}
	}
}
