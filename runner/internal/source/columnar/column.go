package columnar

import (
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gradebox/gradebox/graders/canon"
)

// A Column reassembles one field of each row from the leaf columns below it.
type Column struct {
	name     string
	shape    shape
	repeated bool
	children []*Column
	leaves   []*leaf

	// A leaf's value has at least this definition level where the field is
	// present, and this repetition level where it starts the field's next item.
	definition, repetition int
}

type shape uint8

const (
	leafShape shape = iota
	structShape
	listShape // stands for its only child
	mapShape
)

func shapeOf(schema *parquet.Column) shape {
	if schema.Leaf() {
		return leafShape
	}
	if children := schema.Columns(); len(children) == 1 && children[0].Repeated() {
		switch logicalType(schema).(type) {
		case *format.ListType:
			return listShape
		case *format.MapType:
			if len(children[0].Columns()) == 2 {
				return mapShape
			}
		}
	}
	return structShape
}

// repeats ignores the root, which some writers mark as repeated.
func repeats(schema *parquet.Column) bool { return schema.Depth() > 0 && schema.Repeated() }

func logicalType(schema *parquet.Column) format.LogicalTypeValue {
	if logical := schema.Type().LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

// Append appends the column's value in the next row: text as it is, and
// anything else as JSON. Neither has been checked to be UTF-8.
func (c *Column) Append(dst []byte) ([]byte, canon.Kind) {
	if c.shape == leafShape && !c.repeated {
		return c.leaves[0].append(dst)
	}
	return c.appendField(dst), canon.JSON
}

// present reports whether the field is there. If not, it passes the value that
// stands for the gap in each leaf.
func (c *Column) present() bool {
	if len(c.leaves) > 0 && c.leaves[0].peek().DefinitionLevel() >= c.definition {
		return true
	}
	for _, l := range c.leaves {
		l.next()
	}
	return false
}

func (c *Column) hasNextItem() bool {
	l := c.leaves[0]
	return l.more() && l.peek().RepetitionLevel() >= c.repetition
}

func (c *Column) appendField(dst []byte) []byte {
	switch {
	case c.repeated:
		return append(c.appendItems(append(dst, '['), c.appendOne), ']')
	case c.present():
		return c.appendOne(dst)
	}
	return append(dst, "null"...)
}

func (c *Column) appendItems(dst []byte, appendItem func([]byte) []byte) []byte {
	for more := c.present(); more; {
		// Repeats cost the file almost nothing, so a small one could fill any memory.
		if dst = appendItem(dst); len(dst) > maxValue {
			return dst
		}
		if more = c.hasNextItem(); more {
			dst = append(dst, ',')
		}
	}
	return dst
}

func (c *Column) appendOne(dst []byte) []byte {
	switch c.shape {
	case leafShape:
		return c.leaves[0].appendJSON(dst, false)
	case listShape:
		return c.children[0].appendField(dst)
	case mapShape:
		entries := c.children[0]
		return append(entries.appendItems(append(dst, '{'), entries.appendEntry), '}')
	}
	dst = append(dst, '{')
	for i, child := range c.children {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = child.appendField(append(canon.String(child.name).AppendJSON(dst), ':'))
	}
	return append(dst, '}')
}

func (c *Column) appendEntry(dst []byte) []byte {
	key, value := c.children[0], c.children[1]
	if key.shape == leafShape {
		dst = key.leaves[0].appendJSON(dst, true)
	} else {
		dst = canon.Value{Kind: canon.Text, Data: key.appendField(nil)}.AppendJSON(dst)
	}
	return value.appendField(append(dst, ':'))
}
