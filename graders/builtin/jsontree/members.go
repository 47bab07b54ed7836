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
	link(&tail.Next, nil)
	for next != nil {
		member := next
		next = member.Next
		link(&member.Next, nil)
		order := compareText(tail.Key, member.Key)
		if order < 0 {
			link(&tail.Next, member)
			tail = member
			continue
		}
		if order == 0 {
			*tail = *member
			continue
		}
		place, later := &object.First, object.First
		for order = compareText(later.Key, member.Key); order < 0; order = compareText(later.Key, member.Key) {
			place, later = &later.Next, later.Next
		}
		if order == 0 {
			later = later.Next
		}
		link(&member.Next, later)
		link(place, member)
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
	place := &parent.First
	for _, child := range scratch {
		*place, place = child, &child.Next
	}
	*place = nil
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
