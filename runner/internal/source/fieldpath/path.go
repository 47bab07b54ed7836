// Package fieldpath parses paths such as a.b.0.c and picks the values that
// they name out of JSON text, in one pass.
package fieldpath

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Root says where a path starts.
type Root uint8

// The roots of a path. Only Record and Document have steps.
const (
	Record   Root = iota // a.b, or . for the whole record
	Document             // $.a.b
	File                 // @file
	Key                  // @key
	Position             // #
)

// A Path names a value.
type Path struct {
	Root  Root
	Steps []string // keys of objects, or indexes of arrays
}

// Parse reads a path. A backslash makes the next character part of a key.
func Parse(text string) (Path, error) {
	switch text {
	case "":
		return Path{}, errors.New(`the path is empty; write "." for the whole record`)
	case ".":
		return Path{}, nil
	case "$", "$.":
		return Path{Root: Document}, nil
	case "@file":
		return Path{Root: File}, nil
	case "@key":
		return Path{Root: Key}, nil
	case "#":
		return Path{Root: Position}, nil
	}
	var path Path
	rest, inDocument := strings.CutPrefix(text, "$.")
	if inDocument {
		path.Root = Document
	}
	var step []byte
	for i := 0; i <= len(rest); i++ {
		switch {
		case i == len(rest) || rest[i] == '.':
			if len(step) == 0 {
				return Path{}, fmt.Errorf(`the path %q has an empty step; write it like a.b.0.c, with \. for a dot in a key`, text)
			}
			path.Steps, step = append(path.Steps, string(step)), step[:0]
		case rest[i] == '\\' && i+1 < len(rest) && strings.IndexByte(`.\#@$`, rest[i+1]) >= 0:
			i++
			fallthrough
		default:
			step = append(step, rest[i])
		}
	}
	return path, nil
}

var escaper = strings.NewReplacer(`\`, `\\`, ".", `\.`)

// Join returns the path within a record that Parse reads as these steps.
func Join(steps ...string) string {
	if len(steps) == 0 {
		return "."
	}
	escaped := make([]string, len(steps))
	for i, step := range steps {
		escaped[i] = escaper.Replace(step)
	}
	if first := steps[0]; first == "#" || first == "@file" || first == "@key" || first == "$" {
		escaped[0] = `\` + first
	}
	return strings.Join(escaped, ".")
}

// Index returns the array index that a step spells; -1 is the last item.
func Index(step string) (index int, ok bool) {
	index, err := strconv.Atoi(step)
	return index, err == nil && strconv.Itoa(index) == step
}
