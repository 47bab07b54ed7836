//go:build long

package graders_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gradebox/gradebox/graders"
)

const longSize = 50 << 20

func filled(piece string) string { return strings.Repeat(piece, longSize/len(piece)) }

// distinct returns made-up words, few of which repeat.
func distinct(size int, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(strconv.FormatUint(random.Uint64N(1<<32), 36) + " ")
	}
	return text.String()
}

// No text grader runs out of its default fuel or memory on a long output.
func TestLongOutputs(t *testing.T) {
	prose, chinese := filled(solution+".\n"), filled("我们的答案是B，共35个。")
	half := distinct(longSize/2, 1)
	for _, c := range []struct{ name, use, options, output, expected string }{
		{"prose", "number", "", prose, "35"},
		{"no number", "number", "", filled("no number here "), "35"},
		{"digits", "number", `{"tolerance":1}`, "0." + filled("3"), "1/3"},
		{"counting", "number", "", filled("1 2 3 "), "3"},
		{"groups", "number", "", filled("123 "), "3"},
		{"LaTeX", "number", "", filled(`\frac{1}{2}+`), "0.5"},
		{"boxes", "number", "", filled(`\boxed{`), "3"},
		{"exponents", "number", "", filled("of x^2 "), "3"},
		{"Chinese", "number", "", chinese, "35"},
		{"prose", "exact", `{"ignore_case":true,"normalize":"squad"}`, prose, "35"},
		{"extract", "exact", `{"extract":"(?s)The(.*)answer is"}`, prose, "35"},
		{"extract nothing", "exact", `{"extract":"(\\w+)!"}`, prose, "35"},
		{"Chinese", "contains", `{"ignore_case":true}`, chinese, "36"},
		{"Chinese", "regex", `{"pattern":"\\pL{9}\\d{3}"}`, chinese, ""},
		{"prose", "choice", "", prose, "B"},
		{"letters", "choice", "", filled("a I (B) "), "B"},
		{"prose", "f1", "", prose, solution},
		{"both long", "f1", "", half, half},
		{"Chinese", "rouge", `{"variant":2}`, chinese, "答案是B"},
		{"prose", "rouge", "", prose, solution},
		{"both long", "rouge", "", distinct(1<<20, 2), distinct(1<<20, 2)},
		{"prose", "levenshtein", `{"ignore_case":true}`, prose, solution},
		{"both long", "levenshtein", "", distinct(100_000, 3), distinct(100_000, 4)},
		{"prose", "rubric", `{"checks":[{"use":"number"},{"use":"f1"},{"use":"rouge"},{"use":"contains","options":{"ignore_case":true}}]}`, prose, "35"},
	} {
		t.Run(c.use+"/"+c.name, func(t *testing.T) {
			// The wall clock depends on the machine, and is not under test.
			_, worker := start(t, graders.Spec{Use: c.use, Options: parse(t, c.options), Limits: graders.Limits{Timeout: time.Hour}})
			result := gradeTexts(t, worker, c.output, c.expected)
			if result.Status != graders.OK {
				t.Errorf("%v: %.200s", result.Status, result.Note)
			}
			t.Logf("%.1e fuel, %d MiB", float64(result.Fuel), result.Memory>>20)
		})
	}
}
