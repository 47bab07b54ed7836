package manual

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/gradebox/gradebox/graders/builtin"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/internal/testenv"
)

var update = flag.Bool("update", false, "write docs/graders.md")

func TestPageIsCurrent(t *testing.T) {
	path := filepath.Join(testenv.Root(), "docs", "graders.md")
	if *update {
		if err := os.WriteFile(path, []byte(Page()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if page, _ := os.ReadFile(path); string(page) != Page() {
		t.Error("docs/graders.md is stale: run `go test ./internal/manual -update`")
	}
}

func TestTablesHoldTheExamplesOptions(t *testing.T) {
	for _, entry := range builtin.Catalog() {
		var campaign struct {
			Grader [1]struct {
				Use     string
				Options map[string]any
			}
		}
		if _, err := toml.Decode(campaignTable(entry), &campaign); err != nil || campaign.Grader[0].Use != entry.Name {
			t.Fatalf("%v in\n%s", err, campaignTable(entry))
		}
		if entry.Example.Options == "" {
			continue
		}
		got, _ := canon.From(campaign.Grader[0].Options)
		if want, err := canon.Parse([]byte(entry.Example.Options)); err != nil || string(got.Data) != string(want.Data) {
			t.Errorf("%s: options %s, want %s (%v)", entry.Name, got.Data, want.Data, err)
		}
	}
}
