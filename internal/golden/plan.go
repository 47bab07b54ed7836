package golden

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/spell"
	"github.com/gradebox/gradebox/runner/campaign"
)

// A plan is what a campaign says about its goldens.
type plan struct {
	file    *file
	written string // its path in the campaign
	// reduced has just the arm and the replay graders, and opens without the file.
	reduced *campaign.Campaign
}

func makePlan(c *campaign.Campaign, armName string) (*plan, error) {
	reduced := &campaign.Campaign{Name: c.Name, Limits: c.Limits, Dir: c.Dir, File: c.File}
	var output, expected string
	for i, g := range c.Graders {
		if g.Use != "replay" {
			continue
		}
		if output == "" {
			output, expected = cmp.Or(g.Output, "output"), cmp.Or(g.Expected, "expected")
		} else if output != cmp.Or(g.Output, "output") || expected != cmp.Or(g.Expected, "expected") {
			return nil, c.Errorf(campaign.Key{"grader", i}, "bless needs every replay grader to read the same output and expected fields; move this one to a campaign of its own")
		}
		reduced.Graders = append(reduced.Graders, campaign.Grader{Name: g.Name, Use: g.Use, Output: g.Output, Options: g.Options, Limits: g.Limits})
	}
	if output == "" {
		return nil, c.Errorf(nil, "only a replay grader has goldens to bless; add a [[grader]] with use = \"replay\"")
	}

	arm, err := chooseArm(c, armName)
	if err != nil {
		return nil, err
	}
	reduced.Arms = []campaign.Arm{{Name: arm.Name, Repeats: arm.Repeats, Source: withFields(c, arm.Source, "id", "repeat", output)}}

	golden, err := chooseCases(c, expected)
	if err != nil {
		return nil, err
	}
	for i, cases := range c.Cases {
		if i != golden {
			reduced.Cases = append(reduced.Cases, withFields(c, cases, "id"))
		}
	}
	f, err := openFile(c, golden, expected)
	return &plan{file: f, written: c.Cases[golden].Path, reduced: reduced}, err
}

// withFields returns a source that names only these fields, wherever the campaign named them.
func withFields(c *campaign.Campaign, source campaign.Source, names ...string) campaign.Source {
	fields := map[string]string{}
	for _, name := range names {
		if path := cmp.Or(source.Fields[name], c.Fields[name]); path != "" {
			fields[name] = path
		}
	}
	source.Fields = fields
	return source
}

func chooseArm(c *campaign.Campaign, name string) (campaign.Arm, error) {
	var names []string
	for i, arm := range c.Arms {
		if name != "" && name != arm.Name {
			names = append(names, arm.Name)
		} else if arm.Path == "" {
			return arm, c.Errorf(campaign.Key{"arm", i}, "arm %q has no file of outputs to bless; choose another with --arm", arm.Name)
		} else {
			return arm, nil
		}
	}
	return campaign.Arm{}, c.Errorf(nil, "there is no arm %q: %s", name, spell.Advice(name, names))
}

// chooseCases returns which [[cases]] is the golden file: the only one, or the
// one that names the expected field, or the one that is absent or has goldens.
func chooseCases(c *campaign.Campaign, expected string) (int, error) {
	if len(c.Cases) == 0 {
		return 0, c.Errorf(nil, "there is no golden file to write; add [[cases]] with path = \"golden.json\"")
	}
	for _, isGolden := range []func(i int) bool{
		func(int) bool { return true },
		func(i int) bool { return c.Cases[i].Fields[expected] != "" },
		func(i int) bool {
			f, err := openFile(c, i, expected)
			return err == nil && (len(f.records) == 0 || slices.ContainsFunc(f.ids(), func(id string) bool { return !f.golden(id).Empty() }))
		},
	} {
		var found []int
		for i := range c.Cases {
			if isGolden(i) {
				found = append(found, i)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
	}
	return 0, c.Errorf(campaign.Key{"cases", 0}, "any of several [[cases]] could be the golden file; give that one alone fields = { %s = %[1]q }", expected)
}

// openFile reads one of the [[cases]] as a golden file, if bless could write it.
func openFile(c *campaign.Campaign, i int, expected string) (*file, error) {
	source, at := withFields(c, c.Cases[i], "id", expected), campaign.Key{"cases", i}
	f := &file{path: c.Path(source.Path)}
	format := cmp.Or(source.Format, strings.TrimPrefix(strings.ToLower(path.Ext(source.Path)), "."))
	f.lines = format == "jsonl" || format == "ndjson"
	if !f.lines && format != "json" || source.Path == "-" || strings.ContainsAny(source.Path, "*?") ||
		strings.HasSuffix(source.Path, ".gz") || strings.HasSuffix(source.Path, ".zst") {
		return nil, c.Errorf(append(at, "path"), "bless writes one plain .json or .jsonl file, not %s; add [[cases]] with path = \"golden.json\"", source.Path)
	}
	if source.Records != "" || len(source.Where) > 0 {
		return nil, c.Errorf(at, "bless writes the whole of %s, so it cannot have `records` or `where`; keep the goldens in a file of their own", source.Path)
	}
	info, _ := os.Stat(f.path)
	for _, arm := range c.Arms {
		if outputs, err := os.Stat(c.Path(arm.Path)); err == nil && os.SameFile(info, outputs) {
			return nil, c.Errorf(append(at, "path"), "%s holds the outputs of arm %q; keep the goldens in a file of their own", source.Path, arm.Name)
		}
	}
	idPath := cmp.Or(source.Fields["id"], "id")
	if f.byPosition = idPath == "#"; f.byPosition {
		idPath = "id"
	}
	var err error
	if f.idKeys, err = keysOf(idPath); err == nil {
		f.goldenKeys, err = keysOf(cmp.Or(source.Fields[expected], expected))
	}
	if err != nil {
		return nil, c.Errorf(at, "%w; give this [[cases]] fields = { id = \"id\", %s = %[2]q }", err, expected)
	}
	return f, f.load()
}

// keysOf splits a path that is made of keys alone.
func keysOf(path string) ([]string, error) {
	keys := strings.Split(path, ".")
	for _, key := range keys {
		if strings.Trim(key, "-0123456789") == "" || strings.ContainsAny(key, `\$@#`) {
			return nil, fmt.Errorf("bless cannot write a field at %q", path)
		}
	}
	return keys, nil
}
