package replay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/builtin/internal/gradertest"
)

// calls writes a list of calls from words such as find:1, which is a call to
// find with {"x":1}. A capital letter after the colon stands for a UUID.
func calls(words string) string {
	var list []string
	for word := range strings.FieldsSeq(words) {
		name, x, _ := strings.Cut(word, ":")
		if x == "" {
			x = "0"
		}
		for letter := 'A'; letter <= 'Z'; letter++ {
			x = strings.ReplaceAll(x, string(letter), `"`+uuid(letter)+`"`)
		}
		list = append(list, fmt.Sprintf(`{"name":%q,"arguments":{"x":%s}}`, name, x))
	}
	return "[" + strings.Join(list, ",") + "]"
}

func uuid(letter rune) string { return fmt.Sprintf("%08x-aaaa-4bbb-8ccc-0123456789ab", letter) }

func TestOrder(t *testing.T) {
	const anyOrder, subset, superset = `{"order":"any"}`, `{"order":"subset"}`, `{"order":"superset"}`
	gradertest.Run(t, Graders, "replay", []gradertest.Row{
		{"", calls("a a"), calls("a a"), "1"},
		{"", calls(""), calls(""), "1"},
		{"", calls("a b:2"), calls("a b:1"), "0: step 2 (b) at x: got 2, expected 1"},
		{"", calls("a c"), calls("a b c"), `0: step 2 (b): missing call with {"x":0}`},
		{"", calls("a"), calls("a a"), `0: step 2 (a): missing call with {"x":0}`},
		{"", calls("a b c"), calls("a c"), `0: step 2 (b): unexpected call with {"x":0}`},
		{"", calls("a c b"), calls("a b c"), "0: step 2 (c): swapped with step 3 (b)"},
		{"", calls("a d"), calls("a b"), "0: step 2 (d): expected a call to b"},

		{anyOrder, calls("b a a"), calls("a a b"), "1"},
		{anyOrder, calls("b a"), calls("a a b"), "0: step 2 (a): missing call..."},
		{anyOrder, calls("b a a"), calls("a b"), "0: step 3 (a): unexpected call..."},
		{anyOrder, calls("a:2 b a:9"), calls("a:1 a:2 b"), "0: step 3 (a) at x: got 9, expected 1"},
		{subset, calls("c a"), calls("a b c"), "1"},
		{subset, calls("a a"), calls("a b c"), "0: step 2 (a): unexpected call..."},
		{superset, calls("c d a"), calls("a c"), "1"},
		{superset, calls("c d a"), calls("a c c"), "0: step 3 (c): missing call..."},
		// The first call that fits is the wrong one to take.
		{`{"order":"any","arguments":"subset"}`, calls(`a:{"y":1} a:{"z":1}`), calls(`a:{} a:{"y":1}`), "1"},
	})
}

func TestWhatIsCompared(t *testing.T) {
	said := func(text string) string { return `[{"role":"assistant","content":"` + text + `"}]` }
	gradertest.Run(t, Graders, "replay", []gradertest.Row{
		{`{"arguments":"ignore"}`, calls("a:1"), calls("a:2"), "1"},
		{`{"arguments":"subset"}`, calls(`a:{"y":1}`), calls(`a:{"z":1}`), "0: step 1 (a) at x.z: missing 1"},
		{`{"tools":["b"]}`, calls("a b:1 c"), calls("b:1 d"), "1"},
		{`{"tools":["typo"]}`, calls("a"), calls("b"), "1: tools and ignore_tools leave none of the golden's calls to compare"},
		{`{"ignore_tools":["log"]}`, calls("log log b:2"), calls("b:1 log"), "0: step 3 (b) at x: got 2, expected 1"},
		{`{"ignore":["x"]}`, calls("a:1 b:1"), calls("a:2 b:2"), "1"},
		{`{"ignore":["a.x"]}`, calls("a:1 b:1"), calls("a:2 b:2"), "0: step 2 (b) at x: got 1, expected 2"},
		{"", said("Done."), said("All done."), "1"},
		{`{"final_answer":true}`, said("Done.\\n"), said("Done."), "1"},
		{`{"final_answer":true}`, said("Done."), said("All done."), `0: final answer: got "Done.", expected "All done."`},
		{"", `{"status":"failed","toolCalls":["a"]}`, `{"status":"ok","toolCalls":["a"]}`, `0: status: got "failed", expected "ok"`},
		{"", calls("a"), `{"status":"ok","toolCalls":["a"]}`, `0: status: got null, expected "ok"`},
		{"", calls("a:5"), `["a"]`, "1"},
		{"", `["a"]`, calls("a:5"), "0: step 1 (a) at x: missing 5"},

		{"", calls("a"), "", "0: the case has no golden: if its output is right, run gradebox bless"},
		{"", `"I would call a."`, calls(""), "0: the output is not a transcript, nor JSON: ..."},
		{"", calls("a"), `42`, "missing: the golden is unusable: 42 is not a list of messages or calls"},
		{`{"tools":[]}`, "", "", "refused: option tools is empty..."},
		{`{"order":"loose"}`, "", "", "refused: option order must be one of ..."},
	})
}

func TestVolatile(t *testing.T) {
	const uuids, anyOrder = `{"volatile":["uuid"]}`, `{"volatile":"uuid","order":"any"}`
	with := func(x string) string { return `[{"name":"a","input":{"x":` + x + `}}]` }
	ending := func(argument, answer rune) string {
		return `{"golden":1,"calls":` + calls("a:"+string(argument)) + `,"answer":"It is ` + uuid(answer) + `."}`
	}
	gradertest.Run(t, Graders, "replay", []gradertest.Row{
		{"", calls("a:X"), calls("a:A"), "0: step 1 (a) at x: got ..."},
		{uuids, calls("a:X b:Y c:X"), calls("a:A b:B c:A"), "1"},
		{uuids, calls("a:B b:A"), calls("a:A b:B"), "1"},
		{uuids, calls("a:X b:Y"), calls("a:A b:A"), fmt.Sprintf("0: step 2 (b) at x: got the id %q, expected %q as before", uuid('Y'), uuid('X'))},
		{uuids, calls("a:X b:A"), calls("a:A b:A"), "0: step 2 (b) at x: got the id ..."},
		{uuids, calls("a:X b:X"), calls("a:A b:B"), fmt.Sprintf("0: step 2 (b) at x: got the id %q again, where the golden has a different one", uuid('X'))},
		{uuids, with(`"/old/` + uuid('X') + `"`), with(`"/new/` + uuid('A') + `"`), `0: step 1 (a) at x: got "/old/<uuid>", expected "/new/<uuid>"`},
		{uuids, with(`"<uuid>"`), calls("a:A"), "0: step 1 (a) at x: ..."},
		{`{"volatile":"uuid","final_answer":true}`, ending('X', 'X'), ending('A', 'A'), "1"},
		{`{"volatile":"uuid","final_answer":true,"order":"any"}`, ending('X', 'Y'), ending('A', 'A'), "0: step 1 (a): however ..."},
		{anyOrder, calls("new:Y new:X use:X"), calls("new:A new:B use:A"), "1"},
		{anyOrder, calls("new:Y new:X use:Z"), calls("new:A new:B use:A"), "0: step 1 (new): however the calls are paired, an id does not differ consistently"},
		// Twelve interchangeable ids must not be tried in every order.
		{anyOrder, calls(strings.Repeat("n:M n:N n:O n:P n:Q n:R n:S n:T n:U n:V n:W n:X ", 2) + "u:Z"),
			calls(strings.Repeat("n:A n:B n:C n:D n:E n:F n:G n:H n:I n:J n:K n:L ", 2) + "u:L"), "0: step ..."},

		{`{"volatile":"timestamp"}`, with(`["2031-01-02T03:04:05.678+01:00","at 2031-01-02 03:05!"]`), with(`["2030-06-07T08:09:10Z","at 2030-06-07T08:09:10Z!"]`), "1"},
		{`{"volatile":"timestamp"}`, with(`"2031-01-02"`), with(`"2030-06-07"`), "0: ..."},
		{`{"volatile":"r-\\d+"}`, with(`["r-1","r-1 r-2"]`), with(`["r-8","r-8 r-9"]`), "1"},
		{`{"volatile":"r-\\d+"}`, with(`["r-1","r-2"]`), with(`["r-8","r-8"]`), "0: step 1 (a) at x.1: got the id ..."},
		{`{"volatile":[{"pattern":"\\d{10}","id":false}]}`, with(`[1900000001,1900000002]`), with(`[1800000000,1800000000]`), "1"},
		{`{"volatile":"\\d{10}"}`, with(`"1900000001"`), with(`1800000000`), "0: ..."},

		{`{"volatile":"uuids"}`, "", "", `refused: option volatile: no preset "uuids": did you mean "uuid"?...`},
		{`{"volatile":"("}`, "", "", "refused: option volatile: error parsing regexp..."},
		{`{"volatile":"\\d*"}`, "", "", `refused: option volatile: "\\d*" matches the empty text...`},
		{`{"volatile":[{"regex":"a+"}]}`, "", "", "refused: option volatile: a table takes ..."},
	})
}

func TestManyIDsInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	shuffled := func(first rune) string {
		var list []string
		for _, i := range random.Perm(600) {
			list = append(list, fmt.Sprintf(`{"name":"tool%d","input":{"id":%q}}`, i%2, uuid(first+rune(i/2))))
		}
		return "[" + strings.Join(list, ",") + "]"
	}
	gradertest.Run(t, Graders, "replay", []gradertest.Row{{`{"volatile":"uuid","order":"any"}`, shuffled(0), shuffled(1000), "1"}})
}

// Calls match in any order just when some choice and order of them matches strictly.
func TestUnorderedAgreesWithTryingEveryOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	words := func(n int) (words []string) {
		for range n {
			words = append(words, fmt.Sprintf("%c:[%c,%c]", "aab"[random.IntN(3)], "ABCD1"[random.IntN(5)], "AB1"[random.IntN(3)]))
		}
		return words
	}
	passes := func(order string) func(got, want []string) bool {
		grader, err := Graders["replay"].Configure(gradertest.Value(t, `{"volatile":"uuid","order":"`+order+`"}`))
		if err != nil {
			t.Fatal(err)
		}
		return func(got, want []string) bool {
			return grader.Grade(record(calls(strings.Join(got, " ")), calls(strings.Join(want, " ")))).Score == 1
		}
	}
	strict, anyOrder, subset, superset := passes("strict"), passes("any"), passes("subset"), passes("superset")
	var someOrder func(chosen, rest, fewer []string) bool
	someOrder = func(chosen, rest, fewer []string) bool {
		if !strict(chosen, fewer[:len(chosen)]) {
			return false
		}
		for i := 0; i < len(rest) && len(chosen) < len(fewer); i++ {
			if someOrder(append(chosen, rest[i]), slices.Delete(slices.Clone(rest), i, i+1), fewer) {
				return true
			}
		}
		return len(chosen) == len(fewer)
	}
	rename, passed := strings.NewReplacer("A", "B", "B", "C", "C", "A"), 0
	for range 600 {
		fewer := words(1 + random.IntN(5))
		more := strings.Fields(rename.Replace(strings.Join(slices.Concat(fewer[random.IntN(2):], words(1+random.IntN(2))), " ")))
		random.Shuffle(len(more), func(i, j int) { more[i], more[j] = more[j], more[i] })
		want := someOrder(nil, more, fewer)
		if superset(more, fewer) != want || subset(fewer, more) != want || anyOrder(more, fewer) != (want && len(more) == len(fewer)) {
			t.Fatalf("%v within %v should be %v", fewer, more, want)
		}
		if want {
			passed++
		}
	}
	if passed < 100 || passed > 500 {
		t.Errorf("%d of 600 pass: the cases test only one outcome", passed)
	}
}
