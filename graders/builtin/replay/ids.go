package replay

import (
	"slices"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
	"github.com/gradebox/gradebox/graders/sdk"
)

// ids masks volatile values, and keeps the output's ids and the golden's in a
// one-to-one relation.
type ids struct {
	patterns  []pattern
	got, want *names
	// tags has, for the string with Tag n+1, what each of its placeholders hides:
	// an id, or nil for a value that may differ freely.
	tags [][]*id
	// bindings lists the output's ids in the order in which they were bound.
	bindings []*id
	// lesser, if set, is the side whose ids may not be used more often than their
	// counterparts. That cuts the search for a pairing short.
	lesser   *names
	conflict struct {
		found     bool
		got, want *id
	}
}

type id struct {
	text        string
	uses        int
	counterpart *id
}

// names holds the ids of one transcript.
type names struct{ byText map[string]*id }

func (n *names) reset() { n.byText = nil }

func (n *names) use(text string) *id {
	if n.byText == nil {
		n.byText = map[string]*id{}
	}
	known := n.byText[text]
	if known == nil {
		known = &id{text: text}
		n.byText[text] = known
	}
	known.uses++
	return known
}

func (s *ids) reset() { s.tags, s.bindings = s.tags[:0], s.bindings[:0] }

// mask puts placeholders for the volatile values in a tree's strings and numbers.
func (s *ids) mask(v *jsontree.Value, side *names) {
	if len(s.patterns) == 0 {
		return
	}
	for child := v.First; child != nil; child = child.Next {
		s.mask(child, side)
	}
	if v.Kind != jsontree.String && v.Kind != jsontree.Number {
		return
	}
	type match struct {
		start, end int
		*pattern
	}
	var matches []match
	text := v.Text()
	for i := range s.patterns {
		for _, span := range s.patterns[i].find(text) {
			if v.Kind == jsontree.String && span[0] < span[1] || span[1]-span[0] == len(text) {
				matches = append(matches, match{span[0], span[1], &s.patterns[i]})
			}
		}
	}
	if len(matches) == 0 {
		return
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.start - b.start })
	var masked []byte
	if v.Kind == jsontree.Number {
		masked = append(masked, "the number "...)
	}
	var hidden []*id
	end := 0
	for _, m := range matches {
		if m.start < end {
			continue
		}
		masked, end = append(append(masked, text[end:m.start]...), m.placeholder...), m.end
		if hidden = append(hidden, nil); m.isID {
			hidden[len(hidden)-1] = side.use(text[m.start:m.end])
		}
	}
	v.SetText(string(append(masked, text[end:]...)))
	s.tags = append(s.tags, hidden)
	v.Tag = int32(len(s.tags))
}

// bindTags binds the ids of two strings that are equal when masked.
func (s *ids) bindTags(got, want *jsontree.Value) bool {
	// A text can spell a placeholder, but it then hides nothing.
	if got.Tag == 0 || want.Tag == 0 {
		return false
	}
	return slices.EqualFunc(s.tags[got.Tag-1], s.tags[want.Tag-1], s.bind)
}

func (s *ids) bind(got, want *id) bool {
	switch {
	case got == nil || want == nil:
		return got == want
	case got.counterpart == want:
		return true
	case got.counterpart != nil || want.counterpart != nil:
		s.conflict.found, s.conflict.got, s.conflict.want = true, got, want
		return false
	case s.lesser == s.want && want.uses > got.uses, s.lesser == s.got && got.uses > want.uses:
		return false
	}
	got.counterpart, want.counterpart = want, got
	s.bindings = append(s.bindings, got)
	return true
}

// unbind undoes all but the first n bindings.
func (s *ids) unbind(n int) {
	for _, got := range s.bindings[n:] {
		got.counterpart.counterpart, got.counterpart = nil, nil
	}
	s.bindings = s.bindings[:n]
}

func (s *ids) appendConflict(dst []byte) []byte {
	got, want := s.conflict.got, s.conflict.want
	if want.counterpart != nil {
		return append(dst, "got the id "+sdk.Quote(got.text)+", expected "+sdk.Quote(want.counterpart.text)+" as before"...)
	}
	return append(dst, "got the id "+sdk.Quote(got.text)+" again, where the golden has a different one"...)
}
