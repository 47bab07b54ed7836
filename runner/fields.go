package runner

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/runner/internal/source"
)

// A field is one of the three values that a grader is given.
type field struct {
	name   string // empty if the grader does not take it
	needed bool   // some record must have it

	// Where it is kept, once the records are joined: in a column of the cases,
	// at an index of the arm's record, or, if no record has it, nowhere.
	column *caseColumn
	inArm  bool
	index  int
}

// caseLabels are the fields that organise cases. They are read only when named.
var caseLabels = []string{"cluster", "group", "split"}

func describesCase(name string) bool { return name == "expected" || name == "input" }

// A request lists the fields to read from one source, and what each is for.
type request struct {
	at      campaign.Key
	source  campaign.Source
	spec    source.Spec
	stored  bool          // a stored table, whose ids may once have been positions
	repeat  int           // where the repeat is among the fields, or 0
	columns []*caseColumn // for each field, the column that it fills, if any
	outputs []int         // where each of the dataset's armFields is
}

// newRequest starts a request with the id, which is always the first field.
func (j *join) newRequest(at campaign.Key, from campaign.Source) *request {
	r := &request{at: at, source: from}
	r.spec = source.Spec{Dir: j.Campaign.Dir, Path: from.Path, Format: from.Format, Records: from.Records, Where: from.Where, Cases: at[0] == "cases"}
	j.ask(r, "id", nil)
	return r
}

// path returns where a source's records have a field, or "" if the campaign does not say.
func (j *join) path(from campaign.Source, name string) string {
	return cmp.Or(from.Fields[name], j.Campaign.Fields[name])
}

func (j *join) ask(r *request, name string, column *caseColumn) int {
	optional := name == "repeat" || slices.Contains(caseLabels, name)
	r.spec.Fields = append(r.spec.Fields, source.Field{Name: name, Path: j.path(r.source, name), Label: optional || name == "id", IfNamed: optional})
	r.columns = append(r.columns, column)
	return len(r.columns) - 1
}

// askUnused adds the fields that are named but that nothing uses, to learn if they exist.
func (j *join) askUnused(r *request) {
	named := slices.Collect(maps.Keys(r.source.Fields))
	// One of [fields] may be only in an arm that is left out, or that a stored table stands in for.
	if !slices.ContainsFunc(j.arms, func(arm *armTable) bool { return arm.unread }) &&
		slices.ContainsFunc(j.Campaign.Arms, func(arm campaign.Arm) bool { return arm.Path != "" && !arm.Stored }) {
		named = slices.AppendSeq(named, maps.Keys(j.Campaign.Fields))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(named))) {
		asked := slices.ContainsFunc(r.spec.Fields, func(f source.Field) bool { return f.Name == name })
		if !asked && !slices.Contains(campaign.StandardFields, name) {
			j.ask(r, name, nil)
		}
	}
}

// planColumns makes a column for each field that may describe a case.
func (j *join) planColumns() {
	for _, name := range caseLabels {
		j.cases.column(name)
	}
	for _, g := range j.graders {
		for _, f := range g.fields() {
			if f.name != "" && (f != &g.output || describesCase(f.name)) {
				column := j.cases.column(f.name)
				column.needed = column.needed || f.needed
			}
		}
	}
	if j.needsInput {
		ungraded := j.cases.find("input") == nil
		column := j.cases.column("input")
		column.needed, column.ungraded = true, ungraded
	}
}

// placeFields decides, once the cases are read, where each grader's fields come
// from. A field of another name than expected or input belongs to the arms'
// records, unless [[cases]] has it and it is not what is graded.
func (j *join) placeFields() {
	j.cases.columns = slices.DeleteFunc(j.cases.columns, func(column *caseColumn) bool {
		return !column.seen && !describesCase(column.name) && !slices.Contains(caseLabels, column.name)
	})
	var inArms []*field
	for _, g := range j.graders {
		for _, f := range g.fields() {
			if f != &g.output || describesCase(f.name) {
				f.column = j.cases.find(f.name)
			}
			if f.inArm = f.name != "" && f.column == nil; f.inArm {
				inArms, j.armFields = append(inArms, f), append(j.armFields, f.name)
			}
		}
	}
	slices.Sort(j.armFields)
	j.armFields = slices.Compact(j.armFields)
	for _, f := range inArms {
		f.index = slices.Index(j.armFields, f.name)
	}
}

func (j *join) casesRequest(i int) *request {
	r := j.newRequest(campaign.Key{"cases", i}, j.Campaign.Cases[i])
	for _, column := range j.cases.columns {
		j.ask(r, column.name, column)
	}
	j.askUnused(r)
	return r
}

func (j *join) armRequest(i int) *request {
	arm := j.Campaign.Arms[i]
	r := j.newRequest(campaign.Key{"arm", i}, arm.Source)
	r.stored = arm.Stored
	if j.path(arm.Source, "repeat") != "#" {
		r.repeat = j.ask(r, "repeat", nil)
		r.spec.Fields[r.repeat].IfNamed = arm.Repeats <= 1
	}
	for _, name := range j.armFields {
		r.outputs = append(r.outputs, j.ask(r, name, nil))
	}
	for _, column := range j.cases.columns {
		// What [[cases]] gives is not looked for in an arm, unless the arm names it too.
		if !column.fromCases && !arm.Stored || arm.Fields[column.name] != "" {
			j.ask(r, column.name, column)
		}
	}
	j.askUnused(r)
	return r
}

// wordsOf splits a message into what could be the names of keys.
func wordsOf(message string) []string {
	return strings.FieldsFunc(message, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
