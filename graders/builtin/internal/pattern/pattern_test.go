package pattern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// agree checks a pattern against package regexp on each text.
func agree(t *testing.T, expression string, prepare bool, texts ...string) {
	t.Helper()
	reference, referenceErr := regexp.Compile(expression)
	p, err := Compile(expression, false)
	if (err == nil) != (referenceErr == nil) {
		t.Fatalf("%q: error %v, but regexp's is %v", expression, err, referenceErr)
	}
	if err != nil || reference.NumSubexp() >= maxGroups+1 {
		return
	}
	if prepare {
		p.Prepare()
	}
	for _, text := range texts {
		want, wantFound := lastByRegexp(reference, text)
		if got, found := p.Last(text); got != want || found != wantFound {
			t.Fatalf("%q on %q: Last is %q, %v; want %q, %v", expression, text, got, found, want, wantFound)
		}
		if got := p.Match(text); got != wantFound {
			t.Fatalf("%q on %q: Match is %v", expression, text, got)
		}
	}
}

func lastByRegexp(re *regexp.Regexp, text string) (string, bool) {
	all := re.FindAllStringSubmatchIndex(text, -1)
	if all == nil {
		return "", false
	}
	last := all[len(all)-1]
	if len(last) > 2 {
		last = last[2:]
	}
	for ; len(last) > 0; last = last[2:] {
		if last[0] >= 0 {
			return text[last[0]:last[1]], true
		}
	}
	return "", true
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomExpression(random *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(random, "a", "b", "ab", "K", "é", "1", " ", `\n`, ".", "(?s:.)", "[ab]", "[^a]", `\w`, `\s`, `\d`, `\p{Greek}`,
			"^", "$", "(?m:^)", "(?m:$)", `\b`, `\B`, "", "(?i:k)", "(?i:É)", `[^\x00-\x{10FFFF}]`)
	}
	left, right := randomExpression(random, depth-1), randomExpression(random, random.IntN(depth))
	switch random.IntN(6) {
	case 0:
		return left + "|" + right
	case 1:
		return "(" + left + ")" + right
	case 2, 3:
		return pick(random, "(", "(?:") + left + ")" + pick(random, "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,3}?") + right
	}
	return right + left
}

func randomText(random *rand.Rand, length int, pieces ...string) string {
	var text strings.Builder
	for range length {
		text.WriteString(pick(random, pieces...))
	}
	return text.String()
}

func TestAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 4000 {
		var texts []string
		for length := range 14 {
			texts = append(texts, randomText(random, length+length*length/4, "a", "a", "b", "b", " ", "\n", "1", "k", "K", "\u212a", "é", "λ", "\xff"))
		}
		agree(t, randomExpression(random, 1+i%4), i%3 == 0, texts...)
	}
}

func TestExponentialPatternStaysBounded(t *testing.T) {
	const expression = `a([ab]{20})c`
	text := randomText(rand.New(rand.NewPCG(3, 4)), 60_000, "a", "b") + "a" + strings.Repeat("b", 20) + "c"
	agree(t, expression, true, text)
	p, _ := Compile(expression, false)
	if p.Last(text); p.size > maxSize+100 {
		t.Errorf("the automaton grew to %d", p.size)
	}
}

func FuzzAgreesWithRegexp(f *testing.F) {
	f.Add(`(?i)answer is (.*?)\.?$`, "The answer is A.\nSo the ANSWER is (B).", true)
	f.Add(`-?\d[\d,]*(?:\.\d+)?`, "1,000 less 2.5", false)
	f.Add(`(a*)*|\bb`, "aab b", true)
	f.Fuzz(func(t *testing.T, expression, text string, prepare bool) {
		agree(t, expression, prepare, text)
	})
}
