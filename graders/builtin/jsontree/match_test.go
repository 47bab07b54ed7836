package jsontree

import (
	"cmp"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"
)

func Example() {
	var parser Parser
	got, _ := parser.Parse(`{"total": 3.0, "items": [{"size": "S"}]}`)
	want, _ := parser.Parse(`{"items": [{"size": "M"}], "total": 3}`)
	var matcher Matcher
	if !matcher.Match(got, want) {
		fmt.Printf("%s\n", matcher.AppendReason(matcher.AppendPlace([]byte("differs"))))
	}
	// Output: differs at items.0.size: got "S", expected "M"
}

func TestNumbersCompareAsRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	literal := func() string {
		return pick("", "-") + pick("0", "1", "10", "15", "100", "9007199254740992", "9007199254740993") +
			pick("", "", ".0", ".5", ".50", ".01", ".15") + pick("", "", "e0", "E1", "e-1", "e+2", "e-02")
	}
	for range 50_000 {
		a, b := literal(), literal()
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		if got, want := cmp.Compare(compareNumbers(a, b), 0), x.Cmp(y); got != want {
			t.Fatalf("%s against %s: got %d, want %d", a, b, got, want)
		}
		if got, want := within(a, b, 0.5), x.Abs(x.Sub(x, y)).Cmp(big.NewRat(1, 2)) <= 0; got != want {
			t.Fatalf("%s within 0.5 of %s: got %v", a, b, got)
		}
	}
}

func TestPairingFindsAMatchingWheneverThereIsOne(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var pairing Pairing
	for range 5000 {
		lefts, rights, edges := random.IntN(7), random.IntN(7), random.Uint64()&(random.Uint64()|random.Uint64())
		fits := func(left, right int) bool { return edges>>(left*8+right)&1 == 1 }
		// furthest tries every assignment, and returns how many lefts in a row it can pair.
		var furthest func(left int, taken uint) int
		furthest = func(left int, taken uint) int {
			best := left
			for right := 0; left < lefts && right < rights; right++ {
				if taken>>right&1 == 0 && fits(left, right) {
					best = max(best, furthest(left+1, taken|1<<right))
				}
			}
			return best
		}
		paired := pairing.Pair(lefts, rights, fits)
		if paired < 0 {
			paired = lefts
		}
		if want := furthest(0, 0); paired != want {
			t.Fatalf("%d by %d with edges %x: paired %d, want %d", lefts, rights, edges, paired, want)
		}
		taken := map[int]bool{}
		for left := range paired {
			right := pairing.Partner(left)
			if taken[right] || !fits(left, right) || !pairing.Paired(right) {
				t.Fatalf("%d by %d with edges %x: %d may not have %d", lefts, rights, edges, left, right)
			}
			taken[right] = true
		}
	}
}

func TestPaths(t *testing.T) {
	const document = `{"*":1,"0":2,"a":[{"id":3},{"b":{"id":4},"id":5}],"a.b":6,"id":7}`
	for text, want := range map[string]string{
		`$.id`:    `{"*":1,"0":2,"a":[{"id":3},{"b":{"id":4},"id":5}],"a.b":6,"id":null}`,
		`0`:       `{"*":1,"0":null,"a":[{"id":3},{"b":{"id":4},"id":5}],"a.b":6,"id":7}`,
		`\*`:      `{"*":null,"0":2,"a":[{"id":3},{"b":{"id":4},"id":5}],"a.b":6,"id":7}`,
		`a\.b`:    `{"*":1,"0":2,"a":[{"id":3},{"b":{"id":4},"id":5}],"a.b":null,"id":7}`,
		`a.-1`:    `{"*":1,"0":2,"a":[{"id":3},null],"a.b":6,"id":7}`,
		`a.*.id`:  `{"*":1,"0":2,"a":[{"id":null},{"b":{"id":4},"id":null}],"a.b":6,"id":7}`,
		`**.id`:   `{"*":1,"0":2,"a":[{"id":null},{"b":{"id":null},"id":null}],"a.b":6,"id":null}`,
		`a.9.x.y`: document,
	} {
		path, err := ParsePath(text)
		if err != nil {
			t.Fatal(err)
		}
		v := parse(t, document)
		if path.Ignore(v); string(v.AppendJSON(nil)) != want {
			t.Errorf("%s leaves %s", text, v.AppendJSON(nil))
		}
	}
	for _, text := range []string{"", ".", "a..b", "a.", "a[0]"} {
		if _, err := ParsePath(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
