package jsontree

// Rules loosen what counts as a match. The zero Rules ask for equal values.
type Rules struct {
	// Subset lets an object have keys beyond the wanted ones.
	Subset bool
	// Tolerance is how far apart two numbers may be.
	Tolerance float64
	// Unordered lets items pair up in any order. Both trees must have been
	// through SortArrays.
	Unordered bool
	// SameTags, if set, has the last word on equal strings that have a Tag.
	SameTags func(got, want *Value) bool
}

// A Matcher compares trees under its Rules, and can say where they differ.
type Matcher struct {
	Rules
	// got and want are the values that differ, one of them nil where it lacks a
	// counterpart. trail leads from them up to the root.
	got, want *Value
	trail     []descent
	// levels holds scratch memory for each unordered array being compared.
	levels []*level
	depth  int
}

type descent struct{ parent, child *Value }

type level struct {
	Pairing
	got, want []*Value
}

// Match reports whether got matches want.
func (m *Matcher) Match(got, want *Value) bool {
	switch {
	case got.Kind != want.Kind:
		return got.Kind == Ignored || want.Kind == Ignored || m.differ(got, want)
	case got.Kind == Object:
		return m.matchMembers(got, want)
	case got.Kind == Array && m.Unordered:
		return m.matchUnordered(got, want)
	case got.Kind == Array:
		return m.matchItems(got, want)
	case got.Kind == Number:
		return Equal(got.text, want.text) || compareNumbers(got.text, want.text) == 0 ||
			m.Tolerance > 0 && within(got.text, want.text, m.Tolerance) || m.differ(got, want)
	}
	return got.Kind == Ignored ||
		Equal(got.Text(), want.Text()) && (got.Tag|want.Tag == 0 || m.SameTags(got, want)) || m.differ(got, want)
}

// differ starts the record of a difference, and under adds a step to its
// trail. Both return false.
func (m *Matcher) differ(got, want *Value) bool {
	m.got, m.want, m.trail = got, want, m.trail[:0]
	return false
}

func (m *Matcher) under(parent, child *Value) bool {
	m.trail = append(m.trail, descent{parent, child})
	return false
}

func (m *Matcher) matchMembers(got, want *Value) bool {
	for g, w := got.First, want.First; g != nil || w != nil; {
		switch {
		case g != nil && w != nil && Equal(g.Key, w.Key):
			if !m.Match(g, w) {
				return m.under(want, w)
			}
			g, w = g.Next, w.Next
		case w == nil || g != nil && g.Key < w.Key:
			if !m.Subset && g.Kind != Ignored {
				return m.differ(g, nil) || m.under(got, g)
			}
			g = g.Next
		case w.Kind != Ignored:
			return m.differ(nil, w) || m.under(want, w)
		default:
			w = w.Next
		}
	}
	return true
}

func (m *Matcher) matchItems(got, want *Value) bool {
	g, w := compared(got.First), compared(want.First)
	for ; g != nil && w != nil; g, w = compared(g.Next), compared(w.Next) {
		if !m.Match(g, w) {
			return m.under(want, w)
		}
	}
	return m.noneLeft(got, g, want, w)
}

// noneLeft reports the first of a wanted item w and an item g that is left over.
func (m *Matcher) noneLeft(got, g, want, w *Value) bool {
	switch {
	case w != nil:
		return m.differ(nil, w) || m.under(want, w)
	case g != nil:
		return m.differ(g, nil) || m.under(got, g)
	}
	return true
}

func (m *Matcher) matchUnordered(got, want *Value) bool {
	if !m.Subset && m.Tolerance == 0 {
		return m.matchSorted(got, want)
	}
	if m.depth == len(m.levels) {
		m.levels = append(m.levels, new(level))
	}
	l := m.levels[m.depth]
	l.got, l.want = appendCompared(l.got[:0], got), appendCompared(l.want[:0], want)
	m.depth++
	unpaired := l.Pair(len(l.want), len(l.got), func(w, g int) bool { return m.Match(l.got[g], l.want[w]) })
	m.depth--
	if unpaired >= 0 {
		return m.noneLeft(got, nil, want, l.want[unpaired])
	}
	for i, g := range l.got {
		if !l.Paired(i) {
			return m.noneLeft(got, g, want, nil)
		}
	}
	return true
}

func appendCompared(dst []*Value, array *Value) []*Value {
	for item := compared(array.First); item != nil; item = compared(item.Next) {
		dst = append(dst, item)
	}
	return dst
}

// matchSorted merges two sorted arrays, which is enough where only equal items match.
func (m *Matcher) matchSorted(got, want *Value) bool {
	var extra *Value
	g := compared(got.First)
	for w := compared(want.First); w != nil; w = compared(w.Next) {
		for order := -1; order != 0; g = compared(g.Next) {
			if order = 1; g != nil {
				order = Compare(g, w)
			}
			if order > 0 {
				return m.noneLeft(got, nil, want, w)
			}
			if order < 0 && extra == nil {
				extra = g
			}
		}
	}
	if extra == nil {
		extra = g
	}
	return m.noneLeft(got, extra, want, nil)
}
