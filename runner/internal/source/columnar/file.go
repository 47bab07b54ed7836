// Package columnar reads chosen columns of a Parquet file row by row, nested
// ones as JSON. It never touches the other columns.
package columnar

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// A File is an open Parquet file.
type File struct {
	file   *parquet.File
	leaves []*leaf
}

// A damage is an error in the file, not in what the caller did with it.
type damage struct{ cause any }

func (d damage) Error() string {
	return fmt.Sprintf("this is not a complete, readable Parquet file (%.200q); copy or write it again", fmt.Sprint(d.cause))
}

// IsDamage reports whether Read failed because of the file.
func IsDamage(err error) bool { return errors.As(err, new(damage)) }

// Read opens a file and calls use, within which its columns can be read. A fault
// in the file ends use by a panic, as some do within parquet-go, and is returned.
func Read(r io.ReaderAt, size int64, use func(*File) error) (err error) {
	f := new(File)
	defer func() {
		if cause := recover(); cause != nil {
			err = damage{cause}
		}
		for _, l := range f.leaves {
			l.close()
		}
	}()
	f.file, err = parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
	if err != nil {
		return damage{err}
	}
	return use(f)
}

// Rows returns the number of rows.
func (f *File) Rows() (rows int) {
	for _, group := range f.file.RowGroups() {
		rows += int(group.NumRows())
	}
	return rows
}

// Column follows steps through the file's structs. It returns a reader of the
// column that it reaches, or nil, and the steps that lead on into its lists or maps.
func (f *File) Column(steps []string) (_ *Column, rest []string) {
	schema := f.file.Root()
	if flat := schema.Column(strings.Join(steps, ".")); flat != nil && len(steps) > 0 {
		schema, steps = flat, nil
	}
	for len(steps) > 0 && shapeOf(schema) == structShape && !repeats(schema) {
		if schema, steps = schema.Column(steps[0]), steps[1:]; schema == nil {
			return nil, nil
		}
	}
	return f.newColumn(schema), slices.Clone(steps)
}

func (f *File) newColumn(schema *parquet.Column) *Column {
	c := &Column{
		name:       schema.Name(),
		shape:      shapeOf(schema),
		repeated:   repeats(schema),
		definition: schema.MaxDefinitionLevel(),
		repetition: schema.MaxRepetitionLevel(),
	}
	firstLeaf := len(f.leaves)
	if schema.Leaf() {
		f.leaves = append(f.leaves, newLeaf(schema))
	}
	for _, child := range schema.Columns() {
		c.children = append(c.children, f.newColumn(child))
	}
	c.leaves = f.leaves[firstLeaf:]
	if c.shape == listShape {
		// A list wraps each item in a group of one, but for the forms of older writers.
		if items := c.children[0]; len(items.children) == 1 && items.name != "array" && items.name != c.name+"_tuple" {
			items.shape = listShape
		}
	}
	return c
}
