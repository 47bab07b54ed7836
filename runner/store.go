package runner

import (
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/campaign"
)

// Store writes an arm's records as JSON Lines that can stand in for its files, and
// returns the arm that reads them, once it is given their path. Where the cases
// come from the arms, the records carry the cases' fields too.
func (d *Dataset) Store(w io.Writer, i int) (campaign.Arm, error) {
	arm, stored := d.arms[i], campaign.Arm{Repeats: d.arms[i].repeats}
	columns := slices.DeleteFunc(slices.Clone(d.cases.columns), func(column *caseColumn) bool { return column.fromCases })
	names := append([]string{"id", "repeat"}, d.armFields...)
	for _, column := range columns {
		names = append(names, column.name)
	}
	stored.Fields = map[string]string{}
	for _, name := range names {
		stored.Fields[name] = keyFor(name)
	}
	table, records, cases := newTable(w, names), d.records.Reader(), d.cases.values.Reader()
	for slot, record := range arm.recordOf {
		if record == 0 {
			continue
		}
		held, err := records.Read(arm.refs[record-1], 0)
		if err != nil {
			return stored, err
		}
		c, repeat := slot/arm.repeats, strconv.AppendInt(nil, int64(slot%arm.repeats), 10)
		table.values = append(table.values[:0], canon.Value{Kind: canon.Text, Data: d.cases.ID(c)}, canon.Value{Kind: canon.JSON, Data: repeat})
		table.values = append(table.values, held.Values[:len(d.armFields)]...)
		for _, column := range columns {
			value, err := column.value(cases, c)
			if err != nil {
				return stored, err
			}
			table.values = append(table.values, canon.Value{Kind: value.Kind, Data: slices.Clone(value.Data)})
		}
		if err := table.writeLine(); err != nil {
			return stored, err
		}
	}
	return stored, table.Flush()
}

// EachInput gives visit the id and input of every case, in order of id. It loads
// no grader, and reads the arms only where there are no [[cases]].
func EachInput(ctx context.Context, c *campaign.Campaign, options Options, visit func(id string, input canon.Value) error) error {
	if len(c.Cases) > 0 {
		options.Unread = func(int) bool { return true }
	}
	// Only the id and input are of use, so no other field need exist yet.
	bare := *c
	bare.Fields = map[string]string{}
	for _, name := range []string{"id", "input", "repeat"} {
		if path := c.Fields[name]; path != "" {
			bare.Fields[name] = path
		}
	}
	wantInput := func(d *Dataset, _ context.Context) error {
		d.needsInput = true
		return nil
	}
	d, err := open(ctx, &bare, options, wantInput, (*Dataset).join)
	if err != nil {
		return err
	}
	defer d.Close()
	column, reader := d.cases.find("input"), d.cases.values.Reader()
	for i := range d.cases.Count {
		input, err := column.value(reader, i)
		if err == nil {
			err = visit(string(d.cases.ID(i)), input)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
