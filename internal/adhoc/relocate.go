package adhoc

import (
	"path/filepath"
	"slices"

	"github.com/gradebox/gradebox/runner/campaign"
)

// Relocate returns a copy of c whose relative paths start from dir.
func Relocate(c *campaign.Campaign, dir string) *campaign.Campaign {
	move := func(path string) string {
		from, _ := filepath.Abs(dir)
		to, _ := filepath.Abs(path)
		relative, err := filepath.Rel(from, to)
		if path == "-" || filepath.IsAbs(path) || err != nil {
			return path
		}
		return filepath.ToSlash(relative)
	}
	moved := *c
	moved.Cases, moved.Arms, moved.Graders = slices.Clone(c.Cases), slices.Clone(c.Arms), slices.Clone(c.Graders)
	for i, cases := range c.Cases {
		moved.Cases[i].Path = move(cases.Path)
	}
	for i, arm := range c.Arms {
		moved.Arms[i].Path = move(arm.Path)
	}
	for i, grader := range c.Graders {
		if filepath.Ext(grader.Use) != "" {
			moved.Graders[i].Use = move(grader.Use)
		}
		moved.Graders[i].Include = nil
		for _, folder := range grader.Include {
			moved.Graders[i].Include = append(moved.Graders[i].Include, move(folder))
		}
	}
	return &moved
}
