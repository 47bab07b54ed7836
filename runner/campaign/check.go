package campaign

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/spell"
	"github.com/gradebox/gradebox/reports"
)

// StandardFields are the fields that have a meaning of their own.
var StandardFields = []string{"id", "input", "expected", "cluster", "group", "split", "output", "repeat"}

// labels are the fields that organise records, which no grader is given.
var labels = []string{"id", "cluster", "group", "split", "repeat"}

// Limits on a campaign, far above real use.
const (
	maxArms     = 10_000
	maxGraders  = 256
	maxNameSize = 200
)

// Check fills in the default names, and returns the first fault that shows
// without reading any other file.
func (c *Campaign) Check() error {
	c.Name = cmp.Or(c.Name, "campaign")
	switch {
	case len(c.Arms) == 0:
		return c.Errorf(nil, "no arm; add [[arm]] with the path of a system's outputs")
	case len(c.Graders) == 0:
		return c.Errorf(nil, "no grader; add [[grader]] with use = \"exact\", or another from `gradebox graders`")
	case len(c.Arms) > maxArms || len(c.Graders) > maxGraders:
		return c.Errorf(nil, "more than %d arms or %d graders; split the campaign", maxArms, maxGraders)
	}
	for _, check := range []func() error{c.checkPacked, c.checkCases, c.checkArms, c.checkGraders, c.checkFieldNames, c.checkGates} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Campaign) checkCases() error {
	for i, cases := range c.Cases {
		if cases.Path == "" {
			return c.Errorf(Key{"cases", i}, "[[cases]] has no path; add path = \"cases.jsonl\"")
		}
	}
	return nil
}

func (c *Campaign) checkArms() error {
	names := map[string]bool{}
	for i := range c.Arms {
		arm, at := &c.Arms[i], Key{"arm", i}
		readsFile := arm.Format != "" || arm.Records != "" || len(arm.Where)+len(arm.Fields) > 0
		switch {
		case arm.Path == "" && arm.Program == "" && !arm.Incumbent:
			return c.Errorf(at, "this arm has no outputs; add path = \"outputs.jsonl\"")
		case arm.Path != "" && arm.Program != "":
			return c.Errorf(at, "an arm has either a path or a program; remove one")
		case arm.Incumbent && i > 0:
			return c.Errorf(at.with("incumbent"), "the incumbent is the baseline; make this the first arm")
		case arm.Path == "" && (readsFile || arm.Repeats > 0 || len(arm.Command) > 0):
			return c.Errorf(at, "format, records, where, fields, repeats and command need a path; remove them from this arm")
		case arm.GitRef != "" && len(arm.Command) == 0:
			return c.Errorf(at.with("git_ref"), "git_ref says where a command runs; add command = […] or remove it")
		case len(arm.Include) > 0 && arm.Program == "":
			return c.Errorf(at.with("include"), "include is for a program; remove it")
		case arm.Incumbent:
			arm.Name = cmp.Or(arm.Name, "incumbent")
		}
		arm.Name = cmp.Or(arm.Name, Stem(arm.Path+arm.Program))
		if err := c.checkCommand(at, arm); err != nil {
			return err
		}
		if err := c.checkName(at, arm.Name, names); err != nil {
			return err
		}
	}
	return nil
}

// checkCommand points an arm that has a command at the keys that recording
// writes, whatever [fields] says of the other sources.
func (c *Campaign) checkCommand(at Key, arm *Arm) error {
	if len(arm.Command) == 0 {
		return nil
	}
	if !strings.HasSuffix(arm.Path, ".jsonl") || strings.ContainsAny(arm.Path, "*?") || arm.Records != "" || len(arm.Where) > 0 {
		return c.Errorf(at.with("path"), "an arm with a command is recorded into one plain .jsonl file; name one, with no records or where")
	}
	fields := map[string]string{"id": "id", "output": "output", "repeat": "repeat"}
	for name, path := range arm.Fields {
		if key := fields[name]; key != "" && key != path {
			return c.Errorf(at.with("fields", name), "recording writes the field %q under that very key; remove this path", name)
		}
		fields[name] = path
	}
	arm.Fields = fields
	return nil
}

func (c *Campaign) checkGraders() error {
	names := map[string]bool{}
	for i := range c.Graders {
		grader, at := &c.Graders[i], Key{"grader", i}
		grader.Name = cmp.Or(grader.Name, Stem(grader.Use))
		switch {
		case grader.Use == "":
			return c.Errorf(at, "[[grader]] has no use; add use = \"exact\", another from `gradebox graders`, or a file")
		case !slices.Contains([]string{"", "higher", "lower"}, grader.Better):
			return c.Errorf(at.with("better"), "better is %q; write \"higher\" or \"lower\"", grader.Better)
		case !slices.Contains([]string{"", "missing", "worst"}, grader.OnFailure):
			return c.Errorf(at.with("on_failure"), "on_failure is %q; write \"missing\" or \"worst\"", grader.OnFailure)
		}
		for _, field := range []string{grader.Output, grader.Expected, grader.Input} {
			if slices.Contains(labels, field) {
				return c.Errorf(at, "a grader cannot be given the field %q; give that key a second name, as in [fields] key = %[1]q, and choose that", field)
			}
		}
		if err := c.checkName(at, grader.Name, names); err != nil {
			return err
		}
	}
	return nil
}

func (c *Campaign) checkName(at Key, name string, taken map[string]bool) error {
	switch {
	case name == "" || len(name) > maxNameSize:
		return c.Errorf(at.with("name"), "this %s needs a name of 1 to %d bytes; add name = \"…\"", at[0], maxNameSize)
	case taken[name]:
		return c.Errorf(at.with("name"), "a second %s is named %q; give each its own, with name = \"…\"", at[0], name)
	}
	taken[name] = true
	return nil
}

// checkFieldNames catches a misspelt field, which would otherwise pass as a new one.
func (c *Campaign) checkFieldNames() error {
	known := slices.Clone(StandardFields)
	for _, grader := range c.Graders {
		known = append(known, grader.Output, grader.Expected, grader.Input)
	}
	known = slices.DeleteFunc(known, func(name string) bool { return name == "" })
	check := func(at Key, fields map[string]string) error {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if fields[name] == "" {
				return c.Errorf(at.with("fields", name), "the path of the field %q is empty; write the key that holds it", name)
			}
			if near := spell.Closest(name, known); near != "" && !slices.Contains(known, name) {
				return c.Errorf(at.with("fields", name), "nothing uses a field named %q; did you mean %q?", name, near)
			}
		}
		return nil
	}
	err := check(nil, c.Fields)
	for i, cases := range c.Cases {
		err = cmp.Or(err, check(Key{"cases", i}, cases.Fields))
	}
	for i, arm := range c.Arms {
		err = cmp.Or(err, check(Key{"arm", i}, arm.Fields))
	}
	return err
}

func (c *Campaign) checkGates() error {
	err := c.Stats.Validate()
	for _, metric := range slices.Sorted(maps.Keys(c.Gates)) {
		err = cmp.Or(err, c.Gates[metric].Validate(metric))
	}
	return c.Locate(err)
}

// Locate puts the file and line before an error that blames a setting. It
// returns any other error as it is.
func (c *Campaign) Locate(err error) error {
	var setting *reports.SettingError
	if !errors.As(err, &setting) {
		return err
	}
	var at Key
	for _, step := range setting.Key {
		at = append(at, step)
	}
	if at[0] == "grader" {
		at[1] = max(0, slices.IndexFunc(c.Graders, func(g Grader) bool { return g.Name == at[1] }))
	}
	return c.Errorf(at, "%w", err)
}
