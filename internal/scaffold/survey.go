package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
)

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
	if use == "" {
		d.notes = append(d.notes, fmt.Sprintf("the grader %q is a guess; `gradebox graders` lists the others", d.use))
	}
	if len(d.arms) > 1 {
		d.notes = append(d.notes, fmt.Sprintf("the first arm, %q, is the baseline", d.arms[0].name))
	}
	return d, nil
}

// chooseID finds what to join on where some file has no ids. The position is safe if the files'
// expected values agree in order, since a run checks that for every case. Otherwise the input
// is better, if there is one.
func (d *draft) chooseID(all []*sample) {
	lacking := func(name string) bool {
		return slices.ContainsFunc(all, func(s *sample) bool { return s.guesses[name] == "" })
	}
	if !lacking("id") {
		return
	}
	inStep := !slices.ContainsFunc(all, func(s *sample) bool {
		expected := s.values("expected")
		return expected == nil || !slices.Equal(expected, all[0].values("expected"))
	})
	byPosition := inStep || lacking("input")
	for _, s := range all {
		if s.guesses["id"] = s.guesses["input"]; byPosition {
			s.guesses["id"] = "#"
		}
	}
	if byPosition && !inStep && len(all) > 1 {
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
		s.fields = []field{{name: "id", path: "#", remark: "the line's number"}}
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
