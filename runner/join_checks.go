package runner

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/runner/internal/source"
)

// A scan is what reading one source showed.
type scan struct {
	*request
	*source.Summary
	records   int
	hasIDs    bool
	withoutID *origin // the first record that has none
}

// positional reports whether the records are numbered by position, asked or not.
func (s *scan) positional() bool { return s.withoutID != nil || s.spec.Fields[0].Path == "#" }

// locate puts the campaign's file and line before a fault in a source's settings.
func (j *join) locate(r *request, err error) error {
	var fault *source.SpecError
	if !errors.As(err, &fault) {
		return err
	}
	at := slices.Clone(r.at)
	if len(fault.Key) == 2 && fault.Key[0] == "fields" && r.source.Fields[fault.Key[1]] == "" {
		at = nil // it is in [fields]
	}
	for _, step := range fault.Key {
		at = append(at, step)
	}
	return j.Campaign.Errorf(at, "%w", err)
}

// checkScan refuses a source that lacks a field, or that cannot be joined to those before it.
func (j *join) checkScan(s *scan) error {
	c := j.Campaign
	if s.records == 0 && c.Packed != nil {
		return nil // every case was withheld
	} else if s.records == 0 {
		return c.Errorf(append(s.at, "path"), "%s has no records; check that it was written whole", s.source.Path)
	}
	if err := j.checkPositions(s); err != nil {
		return err
	}
	for i, field := range s.spec.Fields {
		if column := s.columns[i]; column != nil && s.Seen[i] {
			column.seen, column.fromCases = true, column.fromCases || s.spec.Cases
		}
		needed := s.source.Fields[field.Name] != "" || slices.Contains(s.outputs, i) || field.Name == "repeat" && !field.IfNamed
		if needed && !s.Seen[i] {
			return s.NotFound(i)
		}
	}
	return nil
}

// checkPositions allows a join by position where it was asked for or is the only
// reading, and then only between sources of one length.
func (j *join) checkPositions(last *scan) error {
	for _, s := range j.scans {
		if s.withoutID == nil {
			continue
		}
		alone := !slices.ContainsFunc(j.scans, func(other *scan) bool { return !other.positional() && !other.stored })
		repeated := j.path(s.source, "repeat") != "" && !s.spec.Cases
		switch {
		case s.Text && !alone:
			return j.Campaign.Errorf(s.at, "%s is plain text, with no ids, and another source has them; to join line by line, add [fields] id = \"#\", or --field 'id=#'", s.source.Path)
		case s.Text:
		case s.Seen[0]:
			return j.errorAt(*s.withoutID, "the id is empty; give each record one, or join by position with [fields] id = \"#\"")
		case !alone || repeated || !j.inputs.oneFile(j.Campaign) || s.spec.Fields[0].Path != "":
			return fmt.Errorf("%w\nIf the records have no ids and are in the same order in every file, join them by position: [fields] id = \"#\", or --field 'id=#'", s.NotFound(0))
		}
	}
	if first := j.scans[max(0, slices.IndexFunc(j.scans, (*scan).positional))]; last.positional() && first.records != last.records {
		return j.Campaign.Errorf(last.at, "%s has %d records, but %s has %d, and they are joined by position; restore the lost ones, or give the records ids",
			last.source.Path, last.records, first.source.Path, first.records)
	}
	return nil
}

// checkFieldsFound refuses a field that is needed or named, and that no source has.
func (j *join) checkFieldsFound() error {
	found, unnamed := map[string]bool{}, map[string]bool{}
	for _, s := range j.scans {
		for i, field := range s.spec.Fields {
			found[field.Name] = found[field.Name] || s.Seen[i] || s.records == 0
		}
	}
	for _, s := range j.scans {
		for i, field := range s.spec.Fields {
			switch column := s.columns[i]; {
			case found[field.Name]:
			case column != nil && column.needed && len(j.Campaign.Cases) == 0:
				return fmt.Errorf("%w\nIf it is in a file of its own, name that in [[cases]], or with --cases FILE", s.NotFound(i))
			case column != nil && column.needed || field.Path != "":
				return s.NotFound(i)
			}
		}
		for _, name := range s.Unnamed {
			if !found[name] && !unnamed[name] {
				unnamed[name] = true
				j.options.Note(fmt.Sprintf("%s has a key %q, which is not read; to use it, add [fields] %[2]s = %[2]q, or --field %[2]s=%[2]s", s.source.Path, name))
			}
		}
	}
	return nil
}

// checkArmsMeet refuses a candidate that has no case in common with the baseline,
// where no [[cases]] can say which of the two has the right ids.
func (j *join) checkArmsMeet() error {
	baseline := j.arms[0]
	if len(j.Campaign.Cases) > 0 || len(baseline.slotOf) == 0 {
		return nil
	}
	baselineCases := slices.Max(baseline.slotOf) + 1 // it was read first, so they have the first numbers
	for _, arm := range j.arms[1:] {
		if len(arm.slotOf) > 0 && slices.Min(arm.slotOf) >= baselineCases {
			return j.errorAt(j.originOf(arm, 0), "no id in this arm, such as %s, is one of the baseline's, such as %s; check which field is the id in each, or join them by position with id = \"#\"",
				quote(j.ids.At(int(arm.slotOf[0]))), quote(j.ids.At(0)))
		}
	}
	return nil
}

// checkArmsDiffer refuses an arm that would be compared with itself.
func (j *join) checkArmsDiffer() error {
	type selection struct {
		files  []string
		source campaign.Source
	}
	seen := map[string][]int{} // by first file
	selections := make([]selection, len(j.arms))
	for i, arm := range j.Campaign.Arms {
		files := j.inputs.arms[i]
		if len(files) == 0 || len(j.graders) == 0 {
			continue
		}
		this := selection{files, campaign.Source{Records: arm.Records, Where: arm.Where, Fields: map[string]string{}}}
		for _, name := range append([]string{"id"}, j.armFields...) {
			if path := j.path(arm.Source, name); path != name && path != "" {
				this.source.Fields[name] = path
			}
		}
		for _, other := range seen[files[0]] {
			if reflect.DeepEqual(selections[other], this) {
				return j.Campaign.Errorf(campaign.Key{"arm", i}, "arms %q and %q select the very same records and fields; give one its own path, `where` or `fields`", j.arms[other].name, arm.Name)
			}
		}
		selections[i], seen[files[0]] = this, append(seen[files[0]], i)
	}
	return nil
}
