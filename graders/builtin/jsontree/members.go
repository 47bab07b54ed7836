package jsontree

import (
	"slices"
	"strings"
)

// sortMembers orders an object by key, keeping the last member of each key.
func (p *Parser) sortMembers(object *Value, count int) {
	if count > 24 { // sorted beforehand, they take linear time below
		p.members = sortChildren(object, p.members, func(a, b *Value) int { return strings.Compare(a.Key, b.Key) })
	}
	tail := object.First
	next := tail.Next
	tail.Next = nil
	for next != nil {
		member := next
		next, member.Next = member.Next, nil
		order := compareText(tail.Key, member.Key)
		if order < 0 {
			tail.Next, tail = member, member
			continue
		}
		if order == 0 {
			*tail = *member
			continue
		}
		link := &object.First
		for order = compareText((*link).Key, member.Key); order < 0; order = compareText((*link).Key, member.Key) {
			link = &(*link).Next
		}
		if member.Next = *link; order == 0 {
			member.Next = member.Next.Next
		}
		*link = member
	}
}

// sortChildren relinks a container's children in order, equal ones as they were
// written. It uses and returns scratch.
func sortChildren(parent *Value, scratch []*Value, compare func(a, b *Value) int) []*Value {
	scratch = parent.appendChildren(scratch[:0])
	slices.SortFunc(scratch, func(a, b *Value) int {
		if order := compare(a, b); order != 0 {
			return order
		}
		return a.Index - b.Index
	})
	link := &parent.First
	for _, child := range scratch {
		*link, link = child, &child.Next
	}
	*link = nil
	return scratch
}

func (v *Value) appendChildren(dst []*Value) []*Value {
	for child := v.First; child != nil; child = child.Next {
		dst = append(dst, child)
	}
	return dst
}

// compareText orders as strings.Compare does, but is inlined.
func compareText(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return int(a[i]) - int(b[i])
		}
	}
	return len(a) - len(b)
}

// equalText is ==, but that it is inlined.
func equalText(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}
