package structured

import (
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
	"github.com/gradebox/gradebox/graders/sdk"
)

type setMatch struct {
	comparer
	ignoreCase bool
	f1         bool
}

func newSetMatch(options *sdk.Options) (sdk.Grader, error) {
	s := &setMatch{ignoreCase: options.Bool("ignore_case", false), f1: options.OneOf("score", "exact", "f1") == "f1"}
	s.Unordered = true
	return newGrader(s.grade), nil
}

func (s *setMatch) grade(record sdk.Record) sdk.Result {
	want, result := s.readExpected(record.Expected)
	if want == nil {
		return result
	}
	if !s.makeSets(want) {
		return sdk.Missing("expected must be a list, or an object of lists")
	}
	got, err := s.Read(record.Output)
	if err != nil {
		return jsontree.NotJSON(err)
	}
	s.makeSets(got)
	if result = s.compare(got, want); s.f1 && result.Score == 0 {
		if shared := overlap(got, want); shared > 0 {
			result.Score = 2 * float64(shared) / float64(size(got)+size(want))
		}
	}
	return result
}

// makeSets turns a list, or each list of an object, into a sorted set, and
// reports whether v holds nothing else.
func (s *setMatch) makeSets(v *jsontree.Value) bool {
	if v.Kind != jsontree.Object {
		return s.makeSet(v)
	}
	ok := true
	for list := v.First; list != nil; list = list.Next {
		ok = s.makeSet(list) && ok
	}
	return ok
}

func (s *setMatch) makeSet(list *jsontree.Value) bool {
	if list.Kind != jsontree.Array {
		return false
	}
	if s.ignoreCase {
		foldCase(list)
	}
	s.SortSet(list)
	return true
}

func foldCase(v *jsontree.Value) {
	if v.Kind == jsontree.String {
		v.SetText(strings.ToLower(strings.ToUpper(v.Text())))
	}
	for child := v.First; child != nil; child = child.Next {
		foldCase(child)
	}
}

// size counts the items of a set, or of named sets. Whatever stands in a set's
// place counts as one item.
func size(v *jsontree.Value) (items int) {
	if v.Kind == jsontree.Array {
		return v.Len()
	}
	for list := v.First; list != nil; list = list.Next {
		if list.Kind == jsontree.Array {
			items += list.Len()
		} else {
			items++
		}
	}
	return items
}

// overlap counts the items that two sets, or the sets of like name, share.
func overlap(got, want *jsontree.Value) (shared int) {
	if got.Kind != want.Kind {
		return 0
	}
	for g, w := got.First, want.First; g != nil && w != nil; {
		order := strings.Compare(g.Key, w.Key)
		if want.Kind == jsontree.Array {
			if order = jsontree.Compare(g, w); order == 0 {
				shared++
			}
		} else if order == 0 {
			shared += overlap(g, w)
		}
		if order <= 0 {
			g = g.Next
		}
		if order >= 0 {
			w = w.Next
		}
	}
	return shared
}
