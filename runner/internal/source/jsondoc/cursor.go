// Package jsondoc walks a JSON document of any size and cuts out its records.
// It only finds where a value ends, which is several times quicker than parsing
// it, and leaves the parsing to other cores.
package jsondoc

import (
	"errors"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// A Cursor is a place in a JSON document.
type Cursor struct {
	*input.Window
	Offset int // bytes of values passed so far

	picker fieldpath.Picker
	depth  int
}

// Open returns a Cursor at the start of a file. The caller closes it.
func Open(file *input.File) (*Cursor, error) {
	window, err := file.Text()
	return &Cursor{Window: window}, err
}

// Peek passes white space and returns the next byte, or 0 at the end of the file.
func (c *Cursor) Peek() (byte, error) {
	for {
		text := c.Bytes()
		for i, b := range text {
			if b == ' ' || b == '\n' || b == '\r' || b == '\t' {
				continue
			}
			if i > 0 {
				c.Skip(i)
			}
			if b == 0 {
				return 0, c.Errorf(c.Line, "a zero byte is not JSON; if the file is UTF-16, save it as UTF-8")
			}
			return b, nil
		}
		c.Skip(len(text))
		if c.Ended() {
			return 0, nil
		}
		if err := c.Grow(); err != nil {
			return 0, err
		}
	}
}

// errLong says that a value is longer than was allowed. The cursor is still at its start.
var errLong = errors.New("long value")

// Value passes the next value and returns it, unchecked, with its first line.
// It is valid until the cursor is used again.
func (c *Cursor) Value() (text []byte, line int, err error) {
	text, line, err = c.value(input.MaxRecord)
	if errors.Is(err, errLong) {
		err = c.TooLong(line, "if it holds the records, give its path as `records`")
		// A missing quote or bracket also makes a value run on.
		broken := c.picker.Pick(new(fieldpath.Set), c.Bytes()[:input.MaxRecord], nil)
		if invalid, ok := errors.AsType[*fieldpath.Error](broken); ok && invalid.Cause != fieldpath.CutOff {
			err = c.Errorf(line+invalid.Line, "%w", invalid)
		}
	}
	return text, line, err
}

func (c *Cursor) value(limit int) (text []byte, line int, err error) {
	first, err := c.Peek()
	if err != nil {
		return nil, 0, err
	}
	if first == 0 || delimits[first] {
		return nil, 0, c.unexpected(first, "a value")
	}
	for line = c.Line; ; {
		text = c.Bytes()
		n := length(text[:min(len(text), limit+1)])
		switch {
		case n < 0 && len(text) > limit, n > limit:
			return nil, line, errLong
		case n < 0 && c.Ended():
			n = len(text) // parsing it will tell what is missing
			fallthrough
		case n >= 0:
			c.Skip(n)
			c.Offset += n
			return text[:n], line, nil
		}
		if err := c.Grow(); err != nil {
			return nil, line, err
		}
	}
}

var (
	delimits   = [256]bool{',': true, ':': true, ']': true, '}': true, ' ': true, '\t': true, '\r': true, '\n': true}
	structural = [256]bool{'"': true, '[': true, ']': true, '{': true, '}': true}
)

// length returns the length of the value that opens text, or -1 if it may run on.
func length(text []byte) int {
	if !structural[text[0]] {
		for i, b := range text {
			if delimits[b] {
				return i
			}
		}
		return -1
	}
	for i, depth := 0, 0; i < len(text); i++ {
		if !structural[text[i]] {
			continue
		}
		switch text[i] {
		case '"':
			n := canon.StringLength(text[i:])
			if n < 0 {
				return -1
			}
			i += n - 1
		case '[', '{':
			depth++
		default:
			depth--
		}
		if depth == 0 || depth > fieldpath.MaxDepth { // parsing refuses the latter
			return i + 1
		}
	}
	return -1
}

// Check returns an error unless text, which starts on the given line, is one JSON value.
func (c *Cursor) Check(text []byte, line int) error {
	return Pick(&c.picker, new(fieldpath.Set), nil, c.File, text, line)
}

// Pick is Picker.Pick for text on a given line of a file.
func Pick(picker *fieldpath.Picker, set *fieldpath.Set, cells []fieldpath.Cell, file *input.File, text []byte, line int) error {
	if err := file.CheckText(line, text); err != nil {
		return err
	}
	if err := picker.Pick(set, text, cells); err != nil {
		if invalid, ok := errors.AsType[*fieldpath.Error](err); ok {
			line += invalid.Line
		}
		return file.Errorf(line, "%w", err)
	}
	return nil
}

func (c *Cursor) unexpected(found byte, wanted string) error {
	if found == 0 {
		return c.Errorf(c.Line, "%s", fieldpath.CutOff)
	}
	r, _ := utf8.DecodeRune(c.Bytes())
	return c.Errorf(c.Line, "invalid JSON: %q where %s belongs; mend the file", r, wanted)
}
