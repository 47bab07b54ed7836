package campaign

import (
	"fmt"
	"slices"
	"sort"
	"strings"
)

// A Key is a place in the campaign file: Key{"arm", 1, "path"} is the path of
// the second arm.
type Key []any

func (k Key) with(steps ...any) Key { return slices.Concat(k, steps) }

func (k Key) names() (names []string) {
	for _, step := range k {
		if name, ok := step.(string); ok {
			names = append(names, name)
		}
	}
	return names
}

func (k Key) name() string  { return k.names()[len(k.names())-1] }
func (k Key) table() string { return strings.Join(k.names(), ".") }

func (k Key) header() string {
	if _, listed := k[len(k)-1].(int); listed {
		return "[[" + k.table() + "]]"
	}
	return "[" + k.table() + "]"
}

// in reports whether a parsed file holds the key.
func (k Key) in(value any) bool {
	for _, step := range k {
		table, _ := value.(map[string]any)
		list := asList(value)
		if name, ok := step.(string); ok {
			value = table[name]
		} else if index := step.(int); index < len(list) {
			value = list[index]
		} else {
			return false
		}
	}
	return value != nil
}

// Errorf returns an error that starts with the file and line of a key, or of the
// nearest table around it that is written.
func (c *Campaign) Errorf(at Key, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if c.File == "" {
		return err
	}
	if line := c.line(at); line > 0 {
		return fmt.Errorf("%s:%d: %w", c.File, line, err)
	}
	return fmt.Errorf("%s: %w", c.File, err)
}

// line finds where a key is written, or returns 0. The TOML library keeps no
// positions, so this searches for the shortest start of the file that holds it.
func (c *Campaign) line(at Key) int {
	whole, _ := parseTree(c.text)
	for len(at) > 0 && !at.in(whole) {
		at = at[:len(at)-1]
	}
	if len(at) == 0 {
		return 0
	}
	lines := strings.SplitAfter(c.text, "\n")
	budget := 32 << 20 // bytes to parse at most, after which the line is only near
	return 1 + sort.Search(len(lines)-1, func(last int) bool {
		// A start that ends inside a long value does not parse: go on to its end.
		for ; last < len(lines) && budget > 0; last++ {
			start := strings.Join(lines[:last+1], "")
			budget -= len(start)
			if tree, err := parseTree(start); err == nil {
				return at.in(tree)
			}
		}
		return true
	})
}
