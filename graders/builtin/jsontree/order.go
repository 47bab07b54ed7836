package jsontree

// Compare is a total order on trees that is 0 just when they are equal by
// value. It skips what is ignored.
func Compare(a, b *Value) int {
	switch {
	case a.Kind != b.Kind:
		return int(a.Kind) - int(b.Kind)
	case a.Kind == Number:
		return compareNumbers(a.text, b.text)
	case a.Kind < Array:
		return compareText(a.Text(), b.Text())
	}
	x, y := compared(a.First), compared(b.First)
	for ; x != nil && y != nil; x, y = compared(x.Next), compared(y.Next) {
		if order := compareText(x.Key, y.Key); order != 0 {
			return order
		}
		if order := Compare(x, y); order != 0 {
			return order
		}
	}
	switch {
	case x != nil:
		return 1
	case y != nil:
		return -1
	}
	return 0
}

// compared returns the first of v and its later siblings that is not ignored.
func compared(v *Value) *Value {
	for v != nil && v.Kind == Ignored {
		v = v.Next
	}
	return v
}

// SortSet sorts an array by Compare, and keeps one of each run of equal items.
func (p *Parser) SortSet(array *Value) {
	// Strings alone can take the quicker way of an object's keys.
	item, count := array.First, 0
	for ; item.Is(String); item, count = item.Next, count+1 {
		item.Key = item.Text()
	}
	if item == nil && count > 0 {
		p.sortMembers(array, count)
		return
	}
	p.members = sortChildren(array, p.members, Compare)
	for item := array.First; item != nil; item = item.Next {
		for item.Next != nil && Compare(item, item.Next) == 0 {
			item.Next = item.Next.Next
		}
	}
}

// SortArrays sorts every array in a tree, innermost first. Items keep their Index.
func (p *Parser) SortArrays(v *Value) {
	for child := v.First; child != nil; child = child.Next {
		if child.First != nil {
			p.SortArrays(child)
		}
	}
	if v.Kind == Array {
		p.members = sortChildren(v, p.members, Compare)
	}
}
