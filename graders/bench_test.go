package graders_test

import (
	"testing"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
)

// A made-up solution and translation, of the usual length.
const (
	solution = "The bakery makes 12 trays of 24 rolls, so it makes 12 * 24 = <<12*24=288>>288 rolls.\n" +
		"It sells 200 in the morning and 53 in the afternoon, which is 200 + 53 = <<200+53=253>>253 rolls.\n" +
		"That leaves 288 - 253 = <<288-253=35>>35 rolls to give away at the end of the day.\nSo the answer is 35"
	translation = "Le marché ouvre à sept heures, mais les premiers clients guettent déjà devant les étals bien avant le lever du jour."
	reference   = "Le marché n'ouvre qu'à sept heures, pourtant les premiers acheteurs patientent devant les étals avant l'aube."
)

// BenchmarkBuiltins times one record in the sandbox, its reset included.
func BenchmarkBuiltins(b *testing.B) {
	for _, c := range []struct{ name, use, options, output, expected string }{
		{"number", "number", "", solution, "35"},
		{"number-wrong", "number", "", solution, "36"},
		{"number-money", "number", `{"tolerance":0.01}`, solution + " or $1,250.50.", "1250.5"},
		{"number-boxed", "number", "", solution + ` or $\boxed{\frac{3}{4}}$.`, "0.75"},
		{"value", "value", "", "0.25", ""},
		{"exact", "exact", "", "Lima", "Lima"},
		{"squad", "exact", `{"normalize":"squad"}`, "the Eiffel Tower", "Eiffel tower"},
		{"extract", "exact", `{"extract":"So the answer is (.*?)\\.?$"}`, solution, "35"},
		{"extract-number", "exact", `{"extract":"-?\\d[\\d,]*(?:\\.\\d+)?"}`, solution, "35"},
		{"extract-fold", "exact", `{"extract":"answer is (.*)","ignore_case":true}`, solution, "35"},
		{"contains", "contains", "", solution, "is 35"},
		{"regex", "regex", `{"pattern":"(?m)^So .* \\d+$"}`, solution, ""},
		{"regex-expected", "regex", "", solution, `is \d+$`},
		{"choice", "choice", "", solution + ". So the answer is (B).", "(B)"},
		{"f1", "f1", "", translation, reference},
		{"levenshtein", "levenshtein", "", translation, reference},
		{"rouge", "rouge", "", translation, reference},
		{"rubric", "rubric", `{"checks":[{"use":"number"},{"use":"contains"}]}`, solution, "35"},
	} {
		b.Run(c.name, func(b *testing.B) {
			_, worker := start(b, graders.Spec{Use: c.use, Options: parse(b, c.options)})
			in := graders.Input{Output: canon.String(c.output), Expected: canon.String(c.expected)}
			ctx := b.Context()
			b.ReportAllocs()
			for b.Loop() {
				if result, err := worker.Grade(ctx, in); err != nil || result.Status != graders.OK {
					b.Fatal(result, err)
				}
			}
			b.ReportMetric(float64(gradeInput(b, worker, in).Fuel), "fuel")
		})
	}
}

// BenchmarkLoad times a start from a warm compilation cache.
func BenchmarkLoad(b *testing.B) {
	for _, use := range []string{"number", "bleu", "json_match"} {
		b.Run(use, func(b *testing.B) {
			for b.Loop() {
				grader, err := graders.Load(b.Context(), graders.Spec{Use: use})
				if err != nil {
					b.Fatal(err)
				}
				grader.Close()
			}
		})
	}
}
