package runner

import (
	"bufio"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/spool"
)

// A Filter chooses and changes what a table holds. The zero Filter does neither.
type Filter struct {
	// Keep says whether a case goes in.
	Keep func(c int) bool
	// Edit returns what to write for a field of an arm's record.
	Edit func(c int, value canon.Value) (canon.Value, error)
	// See is shown each field that a grader can be given, in either kind of table.
	See func(c int, value canon.Value)
}

// WriteCases writes the cases' fields that are in use, as canonical JSON Lines
// in order of id. It may run beside other writers.
func (d *Dataset) WriteCases(w io.Writer, filter Filter) error {
	names := []string{"id"}
	for _, column := range d.cases.columns {
		names = append(names, column.name)
	}
	table := newTable(w, names)
	readers := make([]*spool.Reader, len(d.cases.columns))
	for i := range readers {
		readers[i] = d.cases.values.Reader()
	}
	for c := range d.cases.Count {
		if filter.Keep != nil && !filter.Keep(c) {
			continue
		}
		table.values[0] = canon.Value{Kind: canon.Text, Data: d.cases.ID(c)}
		for i, column := range d.cases.columns {
			var err error
			if table.values[1+i], err = column.value(readers[i], c); err != nil {
				return err
			}
			if filter.See != nil && !slices.Contains(caseLabels, column.name) {
				filter.See(c, table.values[1+i])
			}
		}
		if err := table.writeLine(); err != nil {
			return err
		}
	}
	return table.Flush()
}

// WriteArm does the same for an arm's records.
func (d *Dataset) WriteArm(w io.Writer, i int, filter Filter) error {
	arm, reader := d.arms[i], d.records.Reader()
	names := append([]string{"id"}, d.armFields...)
	if arm.repeats > 1 {
		names = append(names, "repeat")
	}
	table := newTable(w, names)
	var digits []byte
	runEnd := 0 // the slots before it hold records that follow one another, so one read fetches many
	for slot, record := range arm.recordOf {
		c := slot / arm.repeats
		if record == 0 || filter.Keep != nil && !filter.Keep(c) {
			continue
		}
		for runEnd = max(runEnd, slot+1); runEnd < len(arm.recordOf) && arm.recordOf[runEnd] == arm.recordOf[runEnd-1]+1; {
			runEnd++
		}
		held, err := reader.Read(arm.refs[record-1], arm.refAt(int(arm.recordOf[runEnd-1])))
		if err != nil {
			return err
		}
		if arm.repeats > 1 {
			digits = strconv.AppendInt(digits[:0], int64(slot%arm.repeats), 10)
			table.values[len(names)-1] = canon.Value{Kind: canon.JSON, Data: digits}
		}
		table.values[0] = canon.Value{Kind: canon.Text, Data: d.cases.ID(c)}
		for f, value := range held.Values[:len(d.armFields)] {
			if filter.Edit != nil && !value.Empty() {
				if value, err = filter.Edit(c, value); err != nil {
					return err
				}
			}
			if table.values[1+f] = value; filter.See != nil {
				filter.See(c, value)
			}
		}
		if err := table.writeLine(); err != nil {
			return err
		}
	}
	return table.Flush()
}

// A table writes objects that all have the same keys.
type table struct {
	*bufio.Writer
	values []canon.Value // the next line's, in the order of the names
	keys   []string      // sorted, each with the punctuation before its value
	order  []int
	line   []byte
}

func newTable(w io.Writer, names []string) *table {
	t := &table{Writer: bufio.NewWriterSize(w, 256<<10), values: make([]canon.Value, len(names))}
	index := map[string]int{}
	for i, name := range names {
		index[keyFor(name)] = i
	}
	for _, key := range slices.Sorted(maps.Keys(index)) {
		t.keys, t.order = append(t.keys, `,"`+key+`":`), append(t.order, index[key])
	}
	t.keys[0] = "{" + t.keys[0][1:]
	return t
}

func (t *table) writeLine() error {
	t.line = t.line[:0]
	for i, key := range t.keys {
		t.line = t.values[t.order[i]].AppendJSON(append(t.line, key...))
	}
	t.line = append(t.line, '}', '\n')
	_, err := t.Write(t.line)
	return err
}
