package runner

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/internal/ids"
	"github.com/gradebox/gradebox/runner/internal/large"
	"github.com/gradebox/gradebox/runner/internal/spool"
)

// A caseTable holds the cases: in the order met while joining, and by id afterwards.
type caseTable struct {
	reports.Cases
	columns []*caseColumn
	values  *spool.Spool
	halves  halves
}

// A caseColumn holds one field of every case.
type caseColumn struct {
	name      string
	needed    bool        // some record must have it
	ungraded  bool        // only programs read it, so it is no part of what is measured
	seen      bool        // some record has it, if only as null
	fromCases bool        // that record is in [[cases]]
	refs      []spool.Ref // by case; zero, or past the end, where the case has none
}

func (t *caseTable) find(name string) *caseColumn {
	for _, column := range t.columns {
		if column.name == name {
			return column
		}
	}
	return nil
}

func (t *caseTable) column(name string) *caseColumn {
	if t.find(name) == nil {
		t.columns = append(t.columns, &caseColumn{name: name})
		slices.SortFunc(t.columns, func(a, b *caseColumn) int { return strings.Compare(a.name, b.name) })
	}
	return t.find(name)
}

func (c *caseColumn) ref(i int) spool.Ref {
	if c == nil || i >= len(c.refs) {
		return 0
	}
	return c.refs[i]
}

// value returns a case's field, valid until the reader's next use.
func (c *caseColumn) value(reader *spool.Reader, i int) (canon.Value, error) {
	ref := c.ref(i)
	if ref == 0 {
		return canon.Value{}, nil
	}
	record, err := reader.Read(ref, 0)
	if err != nil {
		return canon.Value{}, err
	}
	if len(record.Values) == 1 {
		return record.Values[0], nil
	}
	list := []byte{'['} // several [[cases]] gave it
	for _, value := range record.Values {
		list = append(value.AppendJSON(list), ',')
	}
	list[len(list)-1] = ']'
	return canon.Value{Kind: canon.JSON, Data: list}, nil
}

var train, val = canon.String("train"), canon.String("val")

var splits = map[string]canon.Value{"train": train, "dev": train, "val": val, "validation": val, "holdout": val, "test": val}

// setField gives a case a field, or checks it against the one that it has.
func (j *join) setField(column *caseColumn, number int, value canon.Value, at origin, fromCases bool) (err error) {
	if column.name == "split" {
		written := value.Data
		if value = splits[strings.ToLower(strings.TrimSpace(string(written)))]; value.Empty() {
			return j.errorAt(at, "the split is %s; write train (or dev), or val (or validation, holdout, test)", quote(written))
		}
	}
	record := spool.Record{File: int(at.file), Line: int(at.line), Values: append(j.scratch[:0], value)}
	if ref := column.ref(number); ref != 0 {
		held, err := j.caseReader.Read(ref, 0)
		switch {
		case err != nil:
			return err
		case fromCases && column.name == "expected":
			record.Values = append(held.Values, value)
		case len(held.Values) == 1 && bytes.Equal(held.Values[0].Data, value.Data):
			return nil
		default:
			before := j.origins[number]
			if ref > 0 {
				before = originOf(held)
			}
			return j.errorAt(at, "case %s has %s %s here, but %s at %s; the records of a case must agree on it, so check that the ids match, or give it once, in [[cases]]",
				quote(j.ids.At(number)), column.name, quote(value.Data), quote(held.Values[0].Data), j.place(before))
		}
	}
	for len(column.refs) <= number {
		column.refs = append(column.refs, 0)
	}
	// A value can do without its place if that will stay the case's own.
	if ref, ok := spool.Inline(value); ok && len(j.Campaign.Cases) < 2 && at == j.origins[number] {
		column.refs[number] = ref
		return nil
	}
	column.refs[number], err = j.cases.values.Append(record)
	return err
}

// sortCases puts the cases in order of id, and returns each one's new number.
func (j *join) sortCases() (renumbered []int32) {
	list := j.ids.List
	j.ids = ids.Table{}
	order := list.Order()
	large.Reclaim(len(order))
	var picking sync.WaitGroup
	picking.Go(func() {
		sorted := list.Pick(order)
		j.cases.Count, j.cases.ID = sorted.Len(), sorted.At
	})
	j.cases.columns = slices.DeleteFunc(j.cases.columns, func(column *caseColumn) bool { return !column.seen })
	for _, column := range j.cases.columns {
		refs := large.Make[spool.Ref](len(order))
		for i, number := range order {
			refs[i] = column.ref(int(number))
		}
		column.refs = refs
	}
	renumbered = large.Make[int32](len(order))
	origins := large.Make[origin](len(order))
	for i, number := range order {
		renumbered[number], origins[i] = int32(i), j.origins[number]
	}
	j.origins = origins
	picking.Wait()
	return renumbered
}

// noGroup is the group of a case that has none.
const noGroup = "(none)"

// labelCases reads each case's cluster, group and split.
func (j *join) labelCases() (err error) {
	cases := &j.cases.Cases
	if cases.Cluster, err = j.labels("cluster"); err != nil {
		return err
	}
	if cases.Group, err = j.labels("group"); err != nil {
		return err
	}
	split, err := j.labels("split")
	if err != nil || !slices.Contains(split.Names, "val") {
		return err
	}
	cases.Val = make([]bool, cases.Count)
	firstOf := make([]int, len(cases.Cluster.Names)) // a case of each cluster, plus one
	for i := range cases.Val {
		cases.Val[i] = split.Names[split.Index[i]] == "val"
		if cases.Cluster.Index == nil {
			continue
		}
		cluster := cases.Cluster.Index[i]
		if first := firstOf[cluster] - 1; first < 0 {
			firstOf[cluster] = i + 1
		} else if cases.Val[first] != cases.Val[i] {
			return j.errorAt(j.origins[i], "cluster %s has both train and val cases, here and at %s; put all of a cluster in one split",
				quote([]byte(cases.Cluster.Names[cluster])), j.place(j.origins[first]))
		}
	}
	return nil
}

func (j *join) labels(name string) (labels reports.Labels, err error) {
	column := j.cases.find(name)
	if column == nil {
		return labels, nil
	}
	var names ids.Table
	labels.Index = make([]int32, j.cases.Count)
	for i := range labels.Index {
		value, err := column.value(j.caseReader, i)
		if err != nil {
			return labels, err
		}
		if len(value.Data) == 0 && name != "group" {
			return labels, j.errorAt(j.origins[i], "case %s has no %s; give every case one", quote(j.cases.ID(i)), name)
		} else if len(value.Data) == 0 {
			value = canon.String(noGroup)
		}
		number, _ := names.Add(value.Data)
		labels.Index[i] = int32(number)
	}
	rank := make([]int32, names.Len())
	for i, number := range names.Order() {
		rank[number], labels.Names = int32(i), append(labels.Names, string(names.At(int(number))))
	}
	for i, number := range labels.Index {
		labels.Index[i] = rank[number]
	}
	return labels, nil
}

// quote shows the start of a value in a message.
func quote(text []byte) string {
	const most = 80
	if len(text) > most {
		return fmt.Sprintf("%q…", strings.ToValidUTF8(string(text[:most]), ""))
	}
	return fmt.Sprintf("%q", text)
}
