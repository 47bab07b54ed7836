package jsondoc

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// Members passes the array or object at the cursor, calling visit to pass each
// of its values. The key is nil in an array, and valid during the call.
func (c *Cursor) Members(visit func(key []byte) error) error {
	open, err := c.Peek()
	if err != nil {
		return err
	}
	if c.depth++; c.depth > canon.MaxDepth {
		return c.Errorf(c.Line, "the JSON nests deeper than the limit of %d levels", canon.MaxDepth)
	}
	defer func() { c.depth-- }()
	c.Skip(1)
	closing := open + 2 // in ASCII, ] and } lie two after [ and {
	next, err := c.Peek()
	var key []byte
	for more := next != closing; more && err == nil; {
		if open == '{' {
			if key, err = c.key(key[:0]); err != nil {
				return err
			}
		}
		if err := visit(key); err != nil {
			return err
		}
		if next, err = c.Peek(); err == nil && next != ',' && next != closing {
			return c.unexpected(next, "a comma or "+string(closing))
		}
		if more = next == ','; more {
			c.Skip(1)
		}
	}
	if err == nil {
		c.Skip(1)
	}
	return err
}

// key passes `"key":` and appends the key to dst. The result is never nil.
func (c *Cursor) key(dst []byte) ([]byte, error) {
	if err := c.expect('"', "a key in quotes"); err != nil {
		return nil, err
	}
	quoted, line, err := c.Value()
	if err != nil {
		return nil, err
	}
	plain := len(quoted) > 1 && quoted[len(quoted)-1] == '"' &&
		!bytes.ContainsFunc(quoted, func(r rune) bool { return r < ' ' || r == '\\' || r == utf8.RuneError })
	if !plain {
		if err := c.Check(quoted, line); err != nil {
			return nil, err
		}
	}
	dst = canon.AppendText(slices.Grow(dst, 1), quoted)
	if err := c.expect(':', "a colon"); err != nil {
		return nil, err
	}
	c.Skip(1)
	return dst, nil
}

func (c *Cursor) expect(wanted byte, name string) error {
	next, err := c.Peek()
	if err == nil && next != wanted {
		return c.unexpected(next, name)
	}
	return err
}

// Pass passes and checks the next value, however long it is.
func (c *Cursor) Pass() error { return c.pass(true) }

func (c *Cursor) pass(check bool) error {
	first, err := c.Peek()
	if err != nil {
		return err
	}
	limit := input.MaxRecord
	if first == '[' || first == '{' {
		limit = input.BlockSize / 2
	}
	text, line, err := c.value(limit)
	switch {
	case errors.Is(err, errLong) && limit < input.MaxRecord:
		return c.Members(func([]byte) error { return c.pass(check) })
	case errors.Is(err, errLong):
		return c.TooLong(line, "shorten it")
	case err == nil && check:
		return c.Check(text, line)
	}
	return err
}

// Walk reads a whole document, and calls visit to pass the value at steps, if
// there is one. Everything else is checked.
func Walk(file *input.File, steps []string, visit func(*Cursor) error) error {
	return walk(file, steps, true, visit)
}

// Find returns the value at steps, wherever in the document it lies.
func Find(file *input.File, steps []string) (found fieldpath.Cell, err error) {
	err = walk(file, steps, false, func(c *Cursor) error {
		text, line, err := c.Value()
		if err != nil {
			return err
		}
		var whole fieldpath.Set
		whole.Add(nil, 0)
		cells := make([]fieldpath.Cell, 1)
		err = Pick(&c.picker, &whole, cells, file, text, line)
		found = fieldpath.Cell{Kind: canon.JSON, Data: bytes.Clone(cells[0].Data)}
		return err
	})
	return found, err
}

func walk(file *input.File, steps []string, check bool, visit func(*Cursor) error) error {
	c, err := Open(file)
	if err != nil {
		return err
	}
	defer c.Close()
	if first, err := c.Peek(); first == 0 {
		return err
	}
	if err = c.seek(steps, 0, check, visit); err != nil {
		if !check { // a fault that was passed over unchecked may be the real cause
			if cause := walk(file, nil, true, (*Cursor).Pass); cause != nil {
				return cause
			}
		}
		return err
	}
	if next, err := c.Peek(); next == 0 {
		return err
	}
	return c.Errorf(c.Line, "more text follows the JSON document; if each line is a record, set format = \"jsonl\" and no `records`")
}

// seek passes the value at steps[:done], looking for the next step within it.
func (c *Cursor) seek(steps []string, done int, check bool, visit func(*Cursor) error) error {
	if done == len(steps) {
		return visit(c)
	}
	first, err := c.Peek()
	if err != nil {
		return err
	}
	if first != '[' && first != '{' {
		return c.pass(check)
	}
	index, isIndex := fieldpath.Index(steps[done])
	if first == '[' && isIndex && index < 0 {
		// Only a pass of its own can tell how long the array is.
		err := walk(c.File, steps[:done], false, func(ahead *Cursor) error {
			return ahead.Members(func([]byte) error { index++; return ahead.pass(false) })
		})
		if err != nil {
			return err
		}
		steps = slices.Clone(steps)
		steps[done] = strconv.Itoa(index)
	}
	position, found := -1, false
	return c.Members(func(key []byte) error {
		position++
		if key == nil && (!isIndex || position != index) || key != nil && string(key) != steps[done] {
			return c.pass(check)
		}
		if found {
			return c.Errorf(c.Line, "the key %q appears twice; keep one", fieldpath.Join(steps[:done+1]...))
		}
		found = true
		return c.seek(steps, done+1, check, visit)
	})
}
