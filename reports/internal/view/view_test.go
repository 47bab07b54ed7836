package view

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestNumbers(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{ScaleFor(0.39).Format(0.390447), "0.3904"},
		{ScaleFor(41).Format(41.328542), "41.33"},
		{ScaleFor(0.0004).Format(0.00041234), "0.000412"},
		{ScaleFor(1).Format(0.999998), "0.999998"},
		{ScaleFor(1).Signed(-0.000002), "-0.000002"},
		{ScaleFor(1).Signed(0.25), "+0.2500"},
		{ScaleFor(1).Signed(math.Copysign(0, -1)), "0.0000"},
		{ScaleFor(1e300).Format(1e300), "1e+300"},
		{rateScale.Brief(100), "100"},
		{rateScale.Brief(0), "0"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestAxisHoldsEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.Map(rapid.Float64(), func(v float64) float64 { return v - math.Remainder(v, 1e-9) })
		a, b := number.Draw(t, "a"), number.Draw(t, "b")
		axis := newAxis(Plot{Rows: []Interval{{Lower: &a, Upper: &b}}})
		for _, v := range []float64{a, b} {
			if at := axis.place(v); !(0 <= at && at <= 1) {
				t.Fatalf("%v is at %v", v, at)
			}
		}
		if n := len(axis.Ticks); n < 2 || n > 6 {
			t.Fatalf("ticks: %v", axis.Ticks)
		}
	})
}

func TestOnlyCompactJSONIsIndented(t *testing.T) {
	long := strings.Repeat("x", 90)
	for text, want := range map[string]bool{
		`{"a":["` + long + `"]}`: true, `{"a": ["` + long + `"]}`: false, `{"a":["` + long: false, `{"a":1}`: false,
		strings.Repeat("[", 50) + strings.Repeat("]", 50): false,
	} {
		if got := indented(text); (got != text) != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestExcerptsKeepTheFirstDifferenceAndTheEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := strings.Repeat("é", rapid.IntRange(0, 600).Draw(t, "before"))
		after := strings.Repeat("語", rapid.IntRange(0, 600).Draw(t, "after")) + "end"
		a, b := Excerpts(before+"A"+after, before+"B"+after, 300)
		if !strings.Contains(a, "A") || !strings.Contains(b, "B") || !strings.HasSuffix(a, "end") || len(a) > 400 || !utf8.ValidString(a+b) {
			t.Fatalf("%q and %q", a, b)
		}
	})
}
