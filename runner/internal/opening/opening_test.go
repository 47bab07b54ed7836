package opening

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSumsAreSHA256WhateverCameBefore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var h Hasher
	var text []byte
	resumed := 0
	for i := range 5000 {
		// Each text keeps some of the last: none, all, or up to about a step's end.
		kept := min(len(text), max(0, random.IntN(6)*Step+random.IntN(3)-1))
		text = slices.Clone(text[:kept])
		for range random.IntN(3) * random.IntN(2*Step) {
			text = append(text, byte(random.IntN(2)))
		}
		before := len(h.opening)
		if got, want := h.Sum([]byte("x"), text), sha256.Sum256(text); string(got) != "x"+string(want[:]) {
			t.Fatalf("text %d, of %d bytes with %d kept: got %x", i, len(text), kept, got)
		}
		if 0 < before && before <= kept {
			resumed++
		}
	}
	if resumed < 1000 {
		t.Errorf("only %d texts could resume", resumed)
	}
}
