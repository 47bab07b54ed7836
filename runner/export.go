package runner

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/campaign"
)

// Resolve returns a packed campaign with the same fingerprint, digests and report,
// which names nothing outside its own folder. Its sources are the tables that
// [Dataset.WriteCases] and [Dataset.WriteArm] write, and files holds, by path, the
// graders and programs. With withholdVal, the tables must leave the val cases out.
func (d *Dataset) Resolve(withholdVal bool) (resolved *campaign.Campaign, files map[string][]byte) {
	c := d.Campaign
	resolved = &campaign.Campaign{
		Name: c.Name, CaseCount: d.cases.Count, Gates: c.Gates, Stats: c.Stats, Limits: c.Limits,
		Cases:  []campaign.Source{{Path: "cases.jsonl", Fields: map[string]string{}}},
		Packed: &campaign.Packed{Engine: graders.Engine},
	}
	for _, column := range d.cases.columns {
		resolved.Cases[0].Fields[column.name] = keyFor(column.name)
	}
	files = map[string][]byte{}
	export := func(entry string, exported map[string][]byte) string {
		for name, content := range exported {
			files["graders/"+name] = content
		}
		return "graders/" + entry
	}
	for i, settings := range c.Graders {
		settings.Use, settings.Include = export(d.graders[i].Export()), nil
		resolved.Graders = append(resolved.Graders, settings)
	}
	taken := map[string]bool{}
	for i, arm := range d.arms {
		if arm.program != nil {
			resolved.Arms = append(resolved.Arms, campaign.Arm{Name: arm.name, Program: export(arm.program.Export())})
			continue
		}
		name := arm.name
		if !portableName().MatchString(name) || reservedName().MatchString(name) || taken[strings.ToLower(name)] {
			name = fmt.Sprint("_", i)
		}
		taken[strings.ToLower(name)] = true
		table := d.armReading(arm, nil, arm.repeats > 1)
		table.Name, table.Path = arm.name, "arms/"+name+".jsonl"
		resolved.Arms = append(resolved.Arms, table)
	}
	if packed := resolved.Packed; withholdVal && d.cases.Val != nil {
		packed.ValCases = d.cases.halves.val
		for _, isVal := range d.cases.Val {
			if isVal {
				packed.Withheld++
			}
		}
		for _, arm := range d.arms {
			packed.ValArms = append(packed.ValArms, arm.halves.val)
		}
	}
	return resolved, files
}

// TimedOut returns the name of a program arm that ran out of wall-clock time on
// some case, and whose digest therefore holds for this run alone; or else "".
func (d *Dataset) TimedOut() (string, error) {
	reader := d.records.Reader()
	for _, arm := range d.arms {
		for i := 0; arm.program != nil && i < len(arm.refs); i++ {
			record, err := reader.Read(arm.refs[i], arm.end)
			if err != nil || noOutput(record.Values[len(d.armFields):]).Status == reports.Timeout {
				return arm.name, err
			}
		}
	}
	return "", nil
}

// Names that every file system keeps as they are, and those that Windows will not.
var (
	portableName = lazyPattern(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)
	reservedName = lazyPattern(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// keyFor returns the key that a field has in a table. A name that would mean
// something else as a path is spelt in hexadecimal.
func keyFor(name string) string {
	if portableName().MatchString(name) {
		return name
	}
	return fmt.Sprintf("_%x", name)
}
