package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/internal/adhoc"
	"github.com/gradebox/gradebox/runner"
)

// A sample is one of the user's files, with where its first records seem to keep each field.
type sample struct {
	*runner.Preview
	name, path string
	guesses    map[string]string
}

// survey drafts a campaign from the first records of the user's files.
func survey(ctx context.Context, r Request, use string) (*draft, error) {
	arms, cases, err := readSamples(ctx, r)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(r.Dir)
	if err != nil {
		return nil, err
	}
	d := &draft{name: filepath.Base(dir), heading: "The fields and the grader were guessed from the first records: check them."}
	d.use = cmp.Or(use, guessGrader(arms[0], cases))
	all := arms
	if cases != nil {
		all = append(slices.Clip(arms), cases)
	}
	d.chooseID(all)
	if cases != nil {
		d.cases = new(d.source(cases, dir, true, "expected"))
	}
	needed := []string{"output"}
	if d.use == "value" {
		needed = []string{"score"}
	} else if cases == nil {
		needed = append(needed, "expected")
	}
	for _, arm := range arms {
		s := d.source(arm, dir, cases == nil, needed...)
		if path := arm.guesses["repeat"]; path != "" && arm.Supplied == nil {
			s.fields = append(s.fields, field{name: "repeat", path: path, remark: "tells a case's tries apart"})
		}
		d.arms = append(d.arms, splitLog(s, arm.Arms)...)
	}
	return d, nil
}

// readSamples also picks out a file of cases that was given among the arms.
func readSamples(ctx context.Context, r Request) (arms []*sample, cases *sample, err error) {
	named, err := adhoc.Campaign(r.Arms, adhoc.Flags{"grader": {"exact"}}) // the names that compare would give
	if err != nil {
		return nil, nil, err
	}
	for _, from := range named.Arms {
		arm, err := readSample(ctx, from.Name, from.Path)
		if err != nil {
			return nil, nil, err
		}
		arms = append(arms, arm)
	}
	holdsCases := func(s *sample) bool {
		output, expected := s.guesses["output"], s.guesses["expected"]
		return expected != "" && s.guesses["score"] == "" && (output == "" || output == expected)
	}
	if others := slices.DeleteFunc(slices.Clone(arms), holdsCases); r.Cases != "" {
		cases, err = readSample(ctx, "", r.Cases)
	} else if len(others) == len(arms)-1 && len(others) > 0 {
		arms, cases = others, arms[slices.IndexFunc(arms, holdsCases)]
	}
	for _, arm := range arms {
		// A key such as "answer" could be either, and an output would always match itself.
		if arm.guesses["expected"] == arm.guesses["output"] {
			arm.guesses["expected"] = ""
		}
	}
	return arms, cases, err
}

func readSample(ctx context.Context, name, path string) (*sample, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name the files of outputs, or give --out %[1]s to write the campaign there", path)
	}
	preview, err := runner.Peek(ctx, path)
	if err != nil {
		return nil, err
	}
	s := &sample{preview, name, path, map[string]string{}}
	for _, name := range strings.Fields("id input output expected score repeat group cluster split") {
		if slices.Contains(preview.Supplied, name) {
			s.guesses[name] = name
		} else if preview.Supplied == nil && preview.Format != "text" {
			s.guesses[name] = preview.Guess(name)
		}
	}
	if preview.Keyed {
		s.guesses["id"] = "id"
	}
	return s, nil
}

// chooseID finds what to join on where some file has no ids: the input, or else the position.
func (d *draft) chooseID(all []*sample) {
	lacking := func(name string) bool {
		return slices.ContainsFunc(all, func(s *sample) bool { return s.guesses[name] == "" })
	}
	if !lacking("id") {
		return
	}
	byPosition := lacking("input")
	for _, s := range all {
		if s.guesses["id"] = s.guesses["input"]; byPosition {
			s.guesses["id"] = "#"
		}
	}
	if byPosition && len(all) > 1 {
		d.notes = append(d.notes, "no ids were found, so records are joined by position; check that every file is in the same order")
	}
}

var offeredFields = []field{
	{name: "group", remark: "would break the report down"},
	{name: "cluster", remark: "would mark cases that are not independent"},
	{name: "split", remark: "would let only the val cases decide"},
}

func (d *draft) source(from *sample, dir string, describesCases bool, needed ...string) source {
	s := source{name: from.name, path: from.path, records: from.Records}
	if absolute, err := filepath.Abs(from.path); err == nil && !filepath.IsAbs(from.path) && from.path != "-" {
		if relative, err := filepath.Rel(dir, absolute); err == nil {
			s.path = filepath.ToSlash(relative)
		}
	}
	if from.Format == "text" && describesCases && len(needed) > 1 {
		d.notes = append(d.notes, from.path+" is plain text, which holds only outputs; name a file of expected lines under [[cases]]")
	}
	if from.Format == "text" {
		s.fields = []field{{name: "id", path: "#"}}
		return s
	}
	for _, key := range from.Keys {
		if key.Depth == 1 && from.Supplied == nil {
			s.keys = append(s.keys, key.Path)
		}
	}
	for _, name := range append([]string{"id"}, needed...) {
		if path := from.guesses[name]; path == "" {
			s.fields = append(s.fields, field{name: name, path: "KEY", remark: "not found: name its key", offered: true})
			d.notes = append(d.notes, fmt.Sprintf("%s has no key that looks like %q; set fields.%[2]s in %s", from.path, name, campaignFile))
		} else if from.Supplied == nil && (name != "id" || !from.Keyed) {
			s.fields = append(s.fields, field{name: name, path: path})
		}
	}
	for _, f := range offeredFields {
		if f.path, f.offered = from.guesses[f.name], true; f.path != "" && describesCases {
			s.fields = append(s.fields, f)
		}
	}
	return s
}

// splitLog makes an arm of each system in a tool's log that holds several.
func splitLog(s source, selections []map[string]any) []source {
	if len(selections) == 0 {
		return []source{s}
	}
	arms := make([]source, len(selections))
	for i, where := range selections {
		arms[i] = s
		arms[i].name, arms[i].where = fmt.Sprintf("%s-%d", s.name, i+1), where
	}
	return arms
}

// guessGrader goes by what the expected values look like, or else takes a recorded score.
func guessGrader(arm, cases *sample) string {
	from := cmp.Or(cases, arm)
	path := from.guesses["expected"]
	if cases == nil && arm.guesses["score"] != "" && (path == "" || arm.guesses["output"] == "" || arm.Supplied != nil) {
		return "value"
	}
	i := slices.IndexFunc(from.Keys, func(key runner.PreviewKey) bool { return key.Path == path })
	for _, kind := range []struct{ use, pattern string }{
		{"number", `^-?[\d,]*\.?\d+$|(^|\n)#### -?[\d,.]+$`},
		{"choice", `^\(?[A-J]\)?$`},
		{"json_match", `^\{`},
	} {
		matches := regexp.MustCompile(kind.pattern).Match
		if i >= 0 && !slices.ContainsFunc(from.Keys[i].Values, func(v canon.Value) bool { return !matches(v.Data) }) {
			return kind.use
		}
	}
	return "exact"
}
