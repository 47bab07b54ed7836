package runner

import (
	"context"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/campaign"
)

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
	options.KeepInput = true
	d, err := open(ctx, &bare, options, (*Dataset).join)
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
