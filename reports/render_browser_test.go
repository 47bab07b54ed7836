//go:build browser

package reports_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gradebox/gradebox/internal/testenv"
	"github.com/gradebox/gradebox/reports"
)

// TestPageInChromium needs `npm ci` in internal/view/web first.
func TestPageInChromium(t *testing.T) {
	usual := madeUp{cases: 200, arms: []string{"old", "new", "newer"}}.results()
	usual.Cases.Group = inGroups(200, "even", "odd")
	dir := t.TempDir()
	for name, results := range map[string]*reports.Results{
		"usual.html":     usual,
		"awkward.html":   awkwardResults(),
		"unchanged.html": madeUp{cases: 30, score: func(int, int) float64 { return 1 }}.results(),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(rendered(t, reports.WriteHTML, results)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	node := exec.CommandContext(t.Context(), testenv.Tool(t, "node"), "--test", filepath.Join("internal", "view", "web", "report.test.js"))
	node.Env = append(os.Environ(), "PAGES="+dir, "CHROMIUM="+testenv.Tool(t, "chromium"))
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
