package runner

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/runner/campaign"
)

// A runLog is run.json, which holds all that may differ between two runs.
type runLog struct {
	Started time.Time          `json:"started"`
	Seconds map[string]float64 `json:"seconds"`
	Jobs    int                `json:"jobs"`
	Shard   Shard              `json:"shard,omitzero"`
	Graded  int                `json:"graded"`
	// Dir is the campaign's folder: relative if it holds the output folder, so that the two can move together.
	Dir      string `json:"dir"`
	Campaign string `json:"campaign"`
	// Stored names the arms that read a stored table, which a campaign file cannot say.
	Stored []string `json:"stored,omitempty"`

	lapped time.Duration
}

func (l *runLog) lap(name string) {
	if l.Seconds == nil {
		l.Seconds = map[string]float64{}
	}
	now := time.Since(l.Started).Round(time.Millisecond)
	l.Seconds[name], l.lapped = float64((now-l.lapped).Milliseconds())/1000, now
}

func (l *runLog) write(folder *Folder, outcome *Outcome) (err error) {
	// run.json ends up in CI artifacts, and mask literals and commands may hold secrets.
	public := *outcome.Campaign
	public.Bundle, public.Arms = campaign.Bundle{}, nil
	for _, arm := range outcome.Campaign.Arms {
		arm.Command, arm.GitRef = nil, ""
		if public.Arms = append(public.Arms, arm); arm.Stored {
			l.Stored = append(l.Stored, arm.Name)
		}
	}
	text, err := public.Encode()
	if err != nil {
		return err
	}
	l.Jobs, l.Graded, l.Campaign = outcome.options.Jobs, outcome.Graded, string(text)
	if l.Dir, err = filepath.Abs(public.Dir); err != nil {
		return err
	}
	out, _ := filepath.Abs(folder.dir)
	if down, err := filepath.Rel(l.Dir, out); err == nil && filepath.IsLocal(down) {
		l.Dir, _ = filepath.Rel(out, l.Dir)
	}
	return folder.write("run.json", func(w io.Writer) error {
		return json.MarshalWrite(w, l, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	})
}

// CampaignOf returns the campaign that was run into an output folder, as it was then.
func CampaignOf(dir string) (*campaign.Campaign, error) {
	path := filepath.Join(dir, "run.json")
	text, err := os.ReadFile(path)
	var log runLog
	if err == nil {
		err = json.Unmarshal(text, &log)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not the output folder of a finished run; give the folder that --out named: %w", dir, err)
	}
	c, err := campaign.Parse([]byte(log.Campaign), path)
	if err != nil {
		return nil, err
	}
	for i, arm := range c.Arms {
		c.Arms[i].Stored = slices.Contains(log.Stored, arm.Name)
	}
	if c.File, c.Dir = "", log.Dir; !filepath.IsAbs(c.Dir) {
		c.Dir = filepath.Join(dir, c.Dir)
	}
	return c, nil
}
