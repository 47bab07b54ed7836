package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/runner/internal/source"
)

// inputs are the files that a campaign's sources name, by absolute path.
type inputs struct {
	cases, arms [][]string
	all         []os.FileInfo
}

func (d *Dataset) findInputs() (*inputs, error) {
	c := d.Campaign
	in := new(inputs)
	for i, cases := range c.Cases {
		files, err := in.add(c, campaign.Key{"cases", i, "path"}, cases)
		if err != nil && d.replays() {
			return nil, fmt.Errorf("%w; if it is a golden file still to be made, `gradebox bless` writes it", err)
		} else if err != nil {
			return nil, err
		}
		in.cases = append(in.cases, files)
	}
	for i, arm := range c.Arms {
		if d.arms[i].unread {
			arm.Path = ""
		} else if arm.Path == "" && arm.Program == "" {
			return nil, c.Errorf(campaign.Key{"arm", i, "incumbent"}, "there is no incumbent until the campaign is sealed; give this arm a path, and run `gradebox seal`")
		} else if _, err := os.Stat(c.Path(arm.Path)); err != nil && len(arm.Command) > 0 {
			return nil, c.Errorf(campaign.Key{"arm", i, "path"}, "arm %q has not been recorded; run `gradebox record` with --arm %[1]q", arm.Name)
		}
		files, err := in.add(c, campaign.Key{"arm", i, "path"}, arm.Source)
		if err != nil {
			return nil, err
		}
		in.arms = append(in.arms, files)
	}
	return in, nil
}

func (in *inputs) add(c *campaign.Campaign, at campaign.Key, from campaign.Source) ([]string, error) {
	switch from.Path {
	case "":
		return nil, nil
	case "-":
		return []string{"-"}, nil
	}
	files, err := source.Files(source.Spec{Dir: c.Dir, Path: from.Path})
	if err != nil {
		return nil, c.Errorf(at, "%w", err)
	}
	for i, file := range files {
		if files[i], err = filepath.Abs(file); err != nil {
			return nil, err
		}
		info, err := os.Stat(file)
		if err != nil {
			return nil, c.Errorf(at, "%w", err)
		}
		in.all = append(in.all, info)
	}
	return files, nil
}

// oneFile reports whether every source but the stored tables reads the same files.
func (in *inputs) oneFile(c *campaign.Campaign) bool {
	arms := slices.Clone(in.arms)
	for i := range arms {
		if c.Arms[i].Stored {
			arms[i] = nil
		}
	}
	sources := slices.DeleteFunc(slices.Concat(in.cases, arms), func(files []string) bool { return files == nil })
	return len(slices.CompactFunc(sources, slices.Equal)) <= 1
}

// includes reports whether a path is one of the inputs, under any name.
func (in *inputs) includes(path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(in.all, func(input os.FileInfo) bool { return os.SameFile(info, input) })
}

// Exists reports whether an arm has files to read.
func Exists(c *campaign.Campaign, arm int) bool {
	files, err := new(inputs).add(c, nil, c.Arms[arm].Source)
	return err == nil && len(files) > 0
}
