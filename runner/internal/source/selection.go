package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
)

// checkSelection refuses a `where` that keeps nothing, or several arms of a log.
func (s *scan) checkSelection(ctx context.Context) error {
	if s.summary.Records == 0 && s.read > 0 {
		return s.nothingKept(ctx)
	}
	selections := s.armSelections()
	if selections == nil {
		return nil
	}
	var lines strings.Builder
	for _, selection := range selections {
		conditions, _ := parseWhere(selection, "") // its paths and values are sound
		fmt.Fprintf(&lines, "\n  %s", whereLine(append(slices.Clip(s.where), conditions...)))
	}
	return s.first.Errorf(0, "this %s log holds %d sets of results; choose one with one of these lines (or --where PATH=VALUE):%s",
		s.first.log.Name, len(selections), &lines)
}

// armSelections returns a `where` for each arm of a log that has several: by one
// path if one tells them all apart, and else by all the paths.
func (s *scan) armSelections() (selections []map[string]any) {
	if len(s.arms) < 2 {
		return nil
	}
	first, last := 0, len(s.armPaths)-1
	for i := range s.armPaths {
		distinct := map[string]bool{"": true}
		for _, a := range s.arms {
			distinct[a[i]] = true
		}
		if len(distinct) == len(s.arms)+1 {
			first, last = i, i
			break
		}
	}
	for _, a := range s.arms {
		selection := map[string]any{}
		for i := first; i <= last; i++ {
			if number, err := strconv.ParseInt(a[i], 10, 64); err == nil {
				selection[s.armPaths[i]] = number
			} else if cell := (fieldpath.Cell{Kind: canon.JSON, Data: []byte(a[i])}); cell.Opens('"') {
				selection[s.armPaths[i]] = cell.String()
			}
		}
		selections = append(selections, selection)
	}
	return selections
}

// nothingKept reads the source again without `where`, to show what it does hold.
func (s *scan) nothingKept(ctx context.Context) error {
	const maxValues = 12
	spec := s.spec
	spec.Where, spec.Fields = nil, slices.Clone(spec.Fields)
	values := make([]map[string]bool, len(s.where))
	for i, c := range s.where {
		spec.Fields, values[i] = append(spec.Fields, Field{Name: "where", Path: c.path}), map[string]bool{}
	}
	again, err := s.reader.newScan(spec)
	if err != nil {
		return err
	}
	again.peeking = true
	err = again.run(ctx, func(b *Batch) error {
		for i, value := range b.Values {
			if c := i%len(spec.Fields) - len(s.spec.Fields); c >= 0 && value.Kind != canon.Absent && len(values[c]) <= maxValues {
				values[c][showValue(value)] = true
			}
		}
		return nil
	})
	if errors.Is(err, context.Canceled) {
		return err
	}
	var lines strings.Builder
	for i, c := range s.where {
		if len(values[i]) > 0 {
			fmt.Fprintf(&lines, "\n  the values at %q are %s", c.path, list(slices.Sorted(maps.Keys(values[i])), maxValues))
		} else if preview, _, err := s.reader.peek(ctx, spec); err == nil {
			fmt.Fprintf(&lines, "\n  no record has %q; %s", c.path, preview.keysNear(c.path))
		}
	}
	return s.files[0].Errorf(0, "none of the %d records matches %s; change or remove it%s", s.read, whereLine(s.where), &lines)
}

func whereLine(conditions []condition) string {
	var entries []string
	for _, c := range conditions {
		if entry := tomlKey(c.path) + " = " + showValue(c.value); !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return "where = { " + strings.Join(entries, ", ") + " }"
}
