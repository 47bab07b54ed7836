package substring

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndexAgreesWithStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(length int, alphabet string) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	for i := range 50_000 {
		alphabet := "ab\x00\x01\x80\xff`cdefg"[:2+i%11]
		text, needle := draw(random.IntN(150), alphabet), draw(random.IntN(4), alphabet)
		if i%5 == 0 {
			needle = text[random.IntN(len(text)+1):]
		}
		if got, want := Index(text, needle), strings.Index(text, needle); got != want {
			t.Fatalf("%q in %q: %d, want %d", needle, text, got, want)
		}
	}
}
