package jsondoc

import (
	"errors"
	"slices"

	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// An Outline is what a file's first JSON value shows of the file's layout.
type Outline struct {
	Opens    byte     // the value's first byte, or 0 if the file is blank
	Keys     []string // of an object
	Inner    []string // the keys of its first member
	Objects  int      // how many members are objects or null
	Arrays   int      // and how many are arrays
	Complete bool     // the value's end was reached, so the rest is known
	Lines    int      // that it spans
	More     bool     // other values follow it
}

// maxKeys bounds the keys that are kept for an outline or a message.
const maxKeys = 10000

var errEnough = errors.New("enough")

// Sketch outlines a file, stopping early when enough says so of the keys seen.
// Invalid JSON just leaves the outline incomplete: reading the file reports it.
func Sketch(file *input.File, enough func(keys []string) bool) (o Outline, err error) {
	c, err := Open(file)
	if err != nil {
		return o, err
	}
	defer c.Close()
	if o.Opens, err = c.Peek(); err != nil {
		return o, err
	}
	firstLine := c.Line
	switch o.Opens {
	case '{':
		err = c.Members(func(key []byte) error {
			if o.Keys = append(o.Keys, string(key)); len(o.Keys) < 100 && enough(o.Keys) || len(o.Keys) > maxKeys || c.Offset > input.MaxRecord {
				return errEnough
			}
			return o.member(c)
		})
	default:
		_, _, err = c.value(4 * input.BlockSize) // a longer array is taken for the whole document
	}
	if o.Complete = err == nil; o.Complete {
		o.Lines = c.Line - firstLine + 1
		next, err := c.Peek()
		o.More = next != 0 || err != nil
	}
	return o, nil
}

func (o *Outline) member(c *Cursor) (err error) {
	first, err := c.Peek()
	if err != nil {
		return err
	}
	switch first {
	case '{', 'n':
		o.Objects++
	case '[':
		o.Arrays++
	}
	if first == '{' && len(o.Keys) == 1 {
		o.Inner, err = c.keys()
		return err
	}
	return c.pass(false)
}

// keys passes a value and returns its keys, if it is an object.
func (c *Cursor) keys() (keys []string, err error) {
	if first, _ := c.Peek(); first != '{' {
		return nil, c.pass(false)
	}
	err = c.Members(func(key []byte) error {
		if len(keys) < maxKeys {
			keys = append(keys, string(key))
		}
		return c.pass(false)
	})
	return keys, err
}

// Nearest returns the longest start of steps that the document has, with the
// line and the keys of the value there.
func Nearest(file *input.File, steps []string) (found []string, line int, keys []string) {
	for n := len(steps); n >= 0 && line == 0; n-- {
		found = steps[:n]
		_ = walk(file, found, false, func(c *Cursor) (err error) { // only a message depends on it
			_, _ = c.Peek()
			line = c.Line
			keys, err = c.keys()
			return err
		})
	}
	return found, line, keys
}

// LikelyRecords returns the path, below the root, of the document's largest
// array of objects or object of objects, or nil if it has none.
func LikelyRecords(file *input.File) (steps []string) {
	const maxSteps = 4
	largest := 0
	var search func(c *Cursor, path []string) error
	search = func(c *Cursor, path []string) error {
		open, _ := c.Peek()
		if open != '[' && open != '{' || len(path) > maxSteps {
			return c.pass(false)
		}
		start, members, objects := c.Offset, 0, 0
		err := c.Members(func(key []byte) error {
			members++
			if first, _ := c.Peek(); first == '{' {
				objects++
			}
			if key == nil {
				return c.pass(false)
			}
			return search(c, append(slices.Clip(path), string(key)))
		})
		size := c.Offset - start
		// An object that is little more than a wrapper must not displace what it wraps.
		if len(path) > 0 && objects == members && (open == '[' && size > largest || members > 1 && size > largest*3/2) {
			steps, largest = path, size
		}
		return err
	}
	_ = walk(file, nil, false, func(c *Cursor) error { return search(c, nil) }) // only a suggestion depends on it
	return steps
}

// HoldsObjects reports whether a file starts with an object that has a key, or
// an array of such, as prose that happens to open with a bracket does not.
func HoldsObjects(file *input.File) bool {
	c, err := Open(file)
	if err != nil {
		return false
	}
	defer c.Close()
	if first, _ := c.Peek(); first == '[' {
		c.Skip(1)
	}
	first, _ := c.Peek()
	return first == '{' && errors.Is(c.Members(func([]byte) error { return errEnough }), errEnough)
}
