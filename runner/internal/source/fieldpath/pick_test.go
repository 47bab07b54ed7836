package fieldpath

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/canon"
)

// lookup follows steps the plain way, decoding each level in full.
func lookup(text json.RawMessage, steps []string) json.RawMessage {
	for _, step := range steps {
		var object map[string]json.RawMessage
		var array []json.RawMessage
		index, isIndex := Index(step)
		if json.Unmarshal(text, &array) == nil && index < 0 {
			index += len(array)
		}
		switch {
		case json.Unmarshal(text, &object) == nil:
			text = object[step]
		case isIndex && index >= 0 && index < len(array):
			text = array[index]
		default:
			return nil
		}
	}
	return text
}

func FuzzPick(f *testing.F) {
	f.Add(`{"a": [[1, {"b": 2}], [3, {"b": [4, 5]}]], "c": null}`, "a.-1.-1.b.-2 a.1.1 a.0 a.-1.0 . c c.d a.-3")
	f.Add(`{"\u0061.b": {"-1": "x", "#": 1}}`, `a\.b.-1 a\.b.# \#`)
	f.Fuzz(func(t *testing.T, text, pathList string) {
		var set Set
		var paths [][]string
		for _, word := range strings.Fields(pathList) {
			if path, err := Parse(word); err == nil && path.Root == Record {
				if again, err := Parse(Join(path.Steps...)); err != nil || again.Root != Record || !slices.Equal(again.Steps, path.Steps) {
					t.Fatalf("%q is joined as %q", path.Steps, Join(path.Steps...))
				}
				set.Add(path.Steps, len(paths))
				paths = append(paths, path.Steps)
			}
		}
		cells := make([]Cell, len(paths))
		err := new(Picker).Pick(&set, []byte(text), cells)
		if _, nonFinite := canon.NullNonFinite(nil, []byte(text)); nonFinite || !utf8.ValidString(text) || err != nil && strings.Contains(err.Error(), "appears twice") {
			return
		}
		if json.Valid([]byte(text)) != (err == nil) {
			t.Fatalf("Pick and encoding/json disagree: %v", err)
		}
		rewritten := make([]Cell, len(paths))
		if again := (&Picker{Arena: new([]byte)}).Pick(&set, []byte(text), rewritten); (again == nil) != (err == nil) {
			t.Fatalf("%v without an arena, and %v with one", err, again)
		}
		for i := 0; i < len(paths) && err == nil; i++ {
			want := canon.Value(cells[i])
			if rewritten[i].Kind&Rewritten != 0 {
				want, _ = canon.Parse(want.Data)
			}
			if got := rewritten[i]; got.Kind&^Rewritten != want.Kind || string(got.Data) != string(want.Data) {
				t.Fatalf("%q is rewritten as %s, want %s", paths[i], got.Data, want.Data)
			}
			if want := lookup([]byte(strings.TrimSpace(text)), paths[i]); string(cells[i].Data) != string(want) {
				t.Fatalf("%q is %s, want %s", paths[i], cells[i].Data, want)
			}
		}
	})
}
