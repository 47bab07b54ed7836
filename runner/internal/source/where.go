package source

import (
	"bytes"
	"errors"
	"maps"
	"math/big"
	"slices"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
)

// A condition is one entry of `where`.
type condition struct {
	path    string
	value   canon.Value
	label   []byte
	boolean bool
	number  *big.Rat
}

// parseWhere returns the conditions sorted by path. TOML reads the key a.b as
// a table within a table, so inner tables continue the path.
func parseWhere(where map[string]any, prefix string) (conditions []condition, err error) {
	for _, key := range slices.Sorted(maps.Keys(where)) {
		c := condition{path: prefix + key}
		if inner, ok := where[key].(map[string]any); ok && len(inner) > 0 {
			more, err := parseWhere(inner, c.path+".")
			if err != nil {
				return nil, err
			}
			conditions = append(conditions, more...)
			continue
		}
		path, err := fieldpath.Parse(c.path)
		if err == nil && path.Root == fieldpath.Position {
			err = errors.New("positions are counted after `where`; select by a value in the record")
		}
		if err == nil {
			c.value, err = canon.From(where[key])
		}
		if err != nil {
			return nil, &SpecError{[]string{"where", c.path}, err}
		}
		c.label = asLabel(c.value).Data
		c.boolean = string(c.label) == "true" || string(c.label) == "false"
		if c.value.Kind == canon.JSON {
			c.number = exactly(c.value.Data)
		}
		conditions = append(conditions, c)
	}
	return conditions, nil
}

// holds compares as ids are compared, since a CSV cell or a flag has no type.
// Besides, true matches TRUE, and the number 0.5 matches 0.50.
func (c *condition) holds(v canon.Value) bool {
	if v.Empty() || c.value.Empty() {
		return v.Empty() && c.value.Empty()
	}
	label := asLabel(v).Data
	switch {
	case bytes.Equal(label, c.label):
		return true
	case c.boolean:
		return bytes.EqualFold(bytes.TrimSpace(label), c.label)
	case c.number != nil && bytes.ContainsAny(label, ".eE"):
		n := exactly(label)
		return n != nil && n.Cmp(c.number) == 0
	}
	return false
}
