package jsontree

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// A Path selects values: keys and indexes between dots. -1 is an array's last
// item, * any one key or index, ** any number of them, and a backslash makes
// the next character plain.
type Path []segment

type segment struct {
	key      string
	index    int
	isIndex  bool
	wildcard int // the number of stars
}

// ParsePath reads a path such as items.*.id.
func ParsePath(text string) (Path, error) {
	var path Path
	var key []byte
	rest := strings.TrimPrefix(text, "$.") + "."
	for i, start := 0, 0; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == '\\' && i+2 < len(rest):
			i++
			key = append(key, rest[i])
		case c == '[':
			return nil, errors.New("path " + strconv.Quote(text) + ` has a bracket; write items.0.id or items.*.id, or \[ for a bracket in a key`)
		case c != '.':
			key = append(key, c)
		case len(key) == 0:
			return nil, errors.New("path " + strconv.Quote(text) + ` has an empty key; write items.*.id, or **.id for any depth`)
		default:
			step := segment{key: string(key)}
			if written := rest[start:i]; written == "*" || written == "**" {
				step.wildcard = len(written)
			} else if index, err := strconv.Atoi(written); err == nil {
				step.index, step.isIndex = index, true
			}
			path, key, start = append(path, step), key[:0], i+1
		}
	}
	return path, nil
}

// Ignore takes the values that the path selects below v out of comparisons.
func (p Path) Ignore(v *Value) {
	if len(p) == 0 {
		v.Kind, v.First = Ignored, nil
		return
	}
	step, rest := &p[0], p[1:]
	if step.wildcard == 2 && len(rest) > 0 {
		rest.Ignore(v)
		rest = p
	}
	if step.wildcard > 0 {
		for child := v.First; child != nil; child = child.Next {
			rest.Ignore(child)
		}
	} else if child := p[:1].Find(v); child != nil {
		rest.Ignore(child)
	}
}

// Find returns the value that a path without wildcards selects below v, or nil.
func (p Path) Find(v *Value) *Value {
	for _, step := range p {
		if !v.Is(Array) || !step.isIndex {
			v = v.Get(step.key)
			continue
		}
		if step.index < 0 {
			step.index += v.Len()
		}
		for v = v.First; v != nil && v.Index != step.index; {
			v = v.Next
		}
	}
	return v
}

// HasWildcard reports whether the path can select several values.
func (p Path) HasWildcard() bool {
	return slices.ContainsFunc(p, func(step segment) bool { return step.wildcard > 0 })
}

// Below returns the rest of a path that starts with key, and otherwise nil.
func (p Path) Below(key string) Path {
	if p[0].wildcard > 0 || p[0].key != key {
		return nil
	}
	return p[1:]
}

// AppendKey appends a key as a Path spells it.
func AppendKey(dst []byte, key string) []byte {
	for i := range len(key) {
		if c := key[i]; c == '.' || c == '\\' || c == '[' || c == '*' {
			dst = append(dst, '\\')
		}
		dst = append(dst, key[i])
	}
	return dst
}
