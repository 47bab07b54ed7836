package ids

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTableAgreesWithAMapAndSort(t *testing.T) {
	for trial := range uint64(40) {
		random := rand.New(rand.NewPCG(trial, 7))
		var table Table
		want := map[string]int{}
		for range random.IntN(5000) + int(trial/39)*200_000 { // the last is sorted on several cores
			id := []byte("case-")[:random.IntN(6)]
			for range random.IntN(9) {
				id = append(id, "\x00019a\xff"[random.IntN(6)])
			}
			known, had := want[string(id)]
			if number, found := table.Find(id); found != had || found && number != known {
				t.Fatalf("Find(%q) = %d, %v; want %d, %v", id, number, found, known, had)
			}
			if !had {
				want[string(id)] = len(want)
			}
			if number, added := table.Add(id); added == had || number != want[string(id)] {
				t.Fatalf("Add(%q) = %d, %v", id, number, added)
			}
		}
		sorted := table.Pick(table.Order())
		if sorted.Len() != len(want) {
			t.Fatalf("%d ids, want %d", sorted.Len(), len(want))
		}
		for i, id := range slices.Sorted(maps.Keys(want)) {
			if string(sorted.At(i)) != id {
				t.Fatalf("trial %d: id %d is %q, want %q", trial, i, sorted.At(i), id)
			}
		}
	}
}
