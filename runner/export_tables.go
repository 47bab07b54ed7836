package runner

import (
	"bufio"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/campaign"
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
	table, cases := newTable(w, names), d.newCaseReader(d.cases.columns)
	for c := range d.cases.Count {
		if filter.Keep != nil && !filter.Keep(c) {
			continue
		}
		table.values[0] = canon.Value{Kind: canon.Text, Data: d.cases.ID(c)}
		if err := cases.read(c, table.values[1:]); err != nil {
			return err
		}
		for i, column := range d.cases.columns {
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
	return d.writeRecords(w, d.arms[i], nil, d.arms[i].repeats > 1, filter)
}

// Store writes an arm's records as JSON Lines that can stand in for its files, and
// returns the arm that reads them, once it is given their path. Where the cases
// come from the arms, the records carry the cases' fields too.
func (d *Dataset) Store(w io.Writer, i int) (campaign.Arm, error) {
	columns := slices.DeleteFunc(slices.Clone(d.cases.columns), func(column *caseColumn) bool { return column.fromCases })
	return d.armReading(d.arms[i], columns, true), d.writeRecords(w, d.arms[i], columns, true, Filter{})
}

// recordNames lists the fields of a table of records, in the order that writeRecords fills them.
func (d *Dataset) recordNames(columns []*caseColumn, numbered bool) []string {
	names := append([]string{"id"}, d.armFields...)
	for _, column := range columns {
		names = append(names, column.name)
	}
	if numbered {
		names = append(names, "repeat")
	}
	return names
}

// armReading returns the arm that reads what writeRecords writes, but for its name and path.
func (d *Dataset) armReading(arm *armTable, columns []*caseColumn, numbered bool) campaign.Arm {
	reading := campaign.Arm{Source: campaign.Source{Fields: map[string]string{}}}
	for _, name := range d.recordNames(columns, numbered) {
		reading.Fields[name] = keyFor(name)
	}
	if numbered {
		reading.Repeats = arm.repeats
	}
	return reading
}

// writeRecords writes an arm's records with these columns of their cases and, if numbered, their repeats.
func (d *Dataset) writeRecords(w io.Writer, arm *armTable, columns []*caseColumn, numbered bool, filter Filter) error {
	names := d.recordNames(columns, numbered)
	table, reader, cases := newTable(w, names), d.records.Reader(), d.newCaseReader(columns)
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
		if err := cases.read(c, table.values[1+len(d.armFields):]); err != nil {
			return err
		}
		if numbered {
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

// A caseReader has a reader for each column, so that a case's values are all valid at once.
type caseReader struct {
	columns []*caseColumn
	readers []*spool.Reader
}

func (d *Dataset) newCaseReader(columns []*caseColumn) caseReader {
	r := caseReader{columns: columns}
	for range columns {
		r.readers = append(r.readers, d.cases.values.Reader())
	}
	return r
}

func (r caseReader) read(c int, values []canon.Value) (err error) {
	for i, column := range r.columns {
		if values[i], err = column.value(r.readers[i], c); err != nil {
			return err
		}
	}
	return nil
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
