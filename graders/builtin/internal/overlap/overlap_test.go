package overlap

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agnivade/levenshtein"
)

// pairs calls check with random lists of symbols, short and past a tile's width.
func pairs(symbols []string, check func(a, b []string)) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 1500 {
		used := symbols[:1+random.IntN(len(symbols))]
		draw := func(most int) []string {
			list := make([]string, random.IntN(most))
			for i := range list {
				list[i] = used[random.IntN(len(used))]
			}
			return list
		}
		if most := []int{4, 70, 200}[i%3]; i%100 == 2 {
			check(draw(3*tileWidth), draw(most))
		} else {
			check(draw(most), draw(most))
		}
	}
}

var words = strings.Fields("a b cat é the 猫 of x y z 1 2 3 4 5 6 7 8")

func TestDistance(t *testing.T) {
	pairs(strings.Split("aéèb猫©😀😁 \x00", ""), func(as, bs []string) {
		a, b := strings.Join(as, ""), strings.Join(bs, "")
		if got, want := Distance(a, b), levenshtein.ComputeDistance(a, b); got != want {
			t.Fatalf("%q to %q is %d, want %d", a, b, got, want)
		}
	})
}

func TestSubsequence(t *testing.T) {
	pairs(words, func(a, b []string) {
		row := make([]int, len(b)+1)
		for _, word := range a {
			diagonal := 0
			for j := range b {
				next := max(row[j], row[j+1])
				if word == b[j] {
					next = diagonal + 1
				}
				diagonal, row[j+1] = row[j+1], next
			}
		}
		if got, want := Subsequence(strings.Join(a, " "), strings.Join(b, " ")), (Count{row[len(b)], len(a), len(b)}); got != want {
			t.Fatalf("%q and %q: %+v, want %+v", a, b, got, want)
		}
	})
}

func TestGrams(t *testing.T) {
	pairs(words, func(a, b []string) {
		for n := 1; n <= 2; n++ {
			want := Count{Output: max(len(a)-n+1, 0), Expected: max(len(b)-n+1, 0)}
			unused := map[string]int{}
			for i := range want.Output {
				unused[strings.Join(a[i:i+n], " ")]++
			}
			for i := range want.Expected {
				if gram := strings.Join(b[i:i+n], " "); unused[gram] > 0 {
					unused[gram]--
					want.Shared++
				}
			}
			if got := Grams(strings.Join(a, " "), strings.Join(b, " "), n); got != want {
				t.Fatalf("%d-grams of %q and %q: %+v, want %+v", n, a, b, got, want)
			}
		}
	})
}

func TestGramsInShares(t *testing.T) {
	const repeats = bytesPerShare / 20
	output, expected := strings.Repeat("alpha beta gamma delta ", repeats)+"x", strings.Repeat("delta alpha epsilon beta ", repeats)+"y"
	if got, want := Grams(output, expected, 1), (Count{3 * repeats, 4*repeats + 1, 4*repeats + 1}); got != want {
		t.Errorf("%+v, want %+v", got, want)
	}
}
