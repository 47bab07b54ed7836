package number

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func exactly(t testing.TB, text string) *Number {
	n, found := Final(text)
	if !found {
		t.Fatalf("no number in %q", text)
	}
	return &n
}

// value returns what Final reads in a form that does not depend on it.
func value(text string) string {
	n, found := Final(text)
	switch {
	case !found:
		return "none"
	case n.Symbolic:
		return "symbolic"
	}
	top, bottom := n.terms()
	return new(big.Rat).Quo(rational(top), rational(bottom)).RatString()
}

func rational(d decimal) *big.Rat {
	r, _ := new(big.Rat).SetString(fmt.Sprintf("0%se%d", d.digits, d.exponent))
	if d.negative {
		r.Neg(r)
	}
	return r
}

func TestFinal(t *testing.T) {
	for want, texts := range map[string][]string{
		"5": {
			"5", "005", "5.", "5.00", "+5", "so 5!", "**5**", "_5_", "__5__", "(5)", "$5", "5%", `5\%`, "5th", "5 eggs", "5eggs", "5e", "5 million",
			"3-5", "3–5", "3 - 5", "3--5", "$3-$5", "3%-5%", "3€-5€", "(1+2)-5", "GPT-5", "café-5", "- 5", "a list:\n- 5", "wait—5", "±5",
			"1,5", "1, 5", "3.5.5", "end.5", "...5", "1/2/5", "٥", "५", "５", "𝟓", "1，5",
			"5 m^2", "5 m²", `5\text{ cm}^{2}`, "5 m/s^2", "5 s^-1", `5^\circ`, `5^{\circ}`, "5^{th}", "5 for x_2", "5 L/100 km", "5\nof x^2", "5 in CO₂",
			`\boxed{5} or 6`, `\boxed{4} no, \boxed{5}`, `\boxed{\boxed{5}} 6`, `\boxed{\text{about {5}}} 6`, `\boxed{x = 5}`, `\boxed {5} 6`,
			`$\boxed 5$ in 2 steps`, `\fbox{5} 6`, `\boxed{5} is in the \boxed{} 6`, `use \boxed{}: 5`, `4 \boxed{5`, `\boxed{\{5\}} 6`,
			`\frac{10}{2}`, "10/2", "0.5e1", "50e-1", `5 \pickles`, `5 or \frac{a}{b}`,
			"5 cm2", "5 kg of CO2.", "5 of H2O", "USD5", `\boxed{2 + 3 = 5}`, `\boxed{+5}`, `\boxed{5in}`, `\boxed{\text{Total: } 5}`, `\boxed{**5**}`,
		},
		"-5": {
			"-5", "−5", "–5", "－５", "is -5.", "x=-5", "x = - 5", "(-5)", "**-5**", "-**5**", "-$5", "$-5", "-€5", "−£5", "-$ 5", "-US$5", `-\$5`, `\$-5`, "$-5$",
			"from 3 to -5", "答案是-5", `x\approx-5`, `\boxed{-5}`, `\boxed{- 5}`, `\boxed{-\textbf{5}}`, `\text{-}5`, `\boxed{\text{so }-5}`,
			`-\frac{10}{2}`, `\frac{-10}{2}`, `\frac{10}{-2}`, "10/-2", "-10/2",
		},
		"1234567": {
			"1,234,567", "1,234,567.", "$1,234,567.00", "1{,}234{,}567", `1,\!234,\!567`, `1\,234\,567`, "1\u202f234\u202f567", "1'234'567", "1_234_567",
			"1 234 567", "1.234.567", "₹12,34,567", "10,20,1,234,567", `\boxed{1 234 567}`, "１，２３４，５６７", "١٬٢٣٤٬٥٦٧", "1.234567e6", "1.234567E+06", `1.234567 \times 10^{6}`, "1.234567×10⁶", "1.234567 x 10^6",
		},
		"1/2": {
			"0.5", ".5", "is .5", "$.50", "1/2", "1 / 2", "2/4", "1.5/3", "½", "1⁄2", "٠٫٥", "5e-1", "2^-1", "2^{-1}", "5*10^(-1)", "5·10⁻¹",
			`\frac{1}{2}`, `\dfrac{1}{2}`, `\tfrac12`, `\frac {1} {2}`, `\frac{ 1 }{ 2 }`, `\frac{1{,}000}{2{,}000}`, `\boxed{\dfrac{1}{2}} in 3 steps`,
		},
		"-1/2":   {"-.5", "-0.5", "−½", `\left(-\frac12\right)`},
		"5/2":    {"2 1/2", "2½", `2\frac{1}{2}`, `2 \dfrac12`, "7 5/2"},
		"-5/2":   {"-2 1/2"},
		"3":      {"R3", "5 in 3"},
		"1000":   {"it is 1 000 m", "10^3", "10³", "1e3"},
		"100000": {"1,00,000"},
		"23456":  {"1,23,456"},
		"1024":   {"2^10", "2^{10}"},
		"567":    {"1234,567", "0,567", "1.5,567", "sizes 234 567"},
		"2345":   {"1,2345"},
		"0":      {"0", "-0", "0.000", "0e999999999999"},
		"none":   {"", "none", "-", ",", ".", "x^2", `3 \boxed{\text{none}}`, `\frac{a}{b}`, `\pi`, "#DIV/0!"},
		"symbolic": {
			"1/0", `2\sqrt{3}`, "√2", `\sqrt[3]{8}`, `\sqrt{2}/2`, `3\pi`, "3π", `\pi/2`, `\frac{\pi}{2}`, `\frac{\sqrt{3}}{2}`, `\frac{1+2}{3}`, `0.\overline{3}`, "2^{1/2}", "2^0.5", "9^99999", "1e99999999999999999999",
			`\boxed{x+2}`, `\boxed{x - 2}`, `\boxed{2x}`, `\boxed{2+3i}`, `\boxed{2 + a}`, `\boxed{5!}`, `\boxed{(1, -2)}`, `\boxed{[0,5)}`, `\boxed{3:4}`, `\boxed{\frac{1}{2}, 2}`, `\boxed{3 \times 4}`,
		},
	} {
		for _, text := range texts {
			if got := value(text); got != want {
				t.Errorf("%q reads as %s, want %s", text, got, want)
			}
		}
	}
}

func TestOnlyTheEndOfALongFormulaIsRead(t *testing.T) {
	sum := strings.Repeat("1 + ", 2000)
	for text, want := range map[string]string{sum + `-\frac{1}{2}`: "-1/2", sum + "-0." + strings.Repeat("0", 3000): "0", "答案是2 1/2个": "5/2"} {
		if got := value(text); got != want {
			t.Errorf("%q reads as %s, want %s", text[len(text)-10:], got, want)
		}
	}
}

func TestExpectedMustBeOnePlainNumber(t *testing.T) {
	for text, want := range map[string]bool{
		"18": true, " -1,250.50.\n": true, ".5": true, "1/2": true, "$5": true, "2 + 3\n#### 5": true, "1e3": true,
		"2,5": false, "3:30": false, "1-3": false, "1,2,3": false, "2020-01-02": false, `2\pi`: false, "": false,
		"(3, 2)": false, "x^2+5": false, "2+3i": false, "2x": false, "5!": true, "20-8=12": true, "x = 5": true, "5 km": true,
	} {
		if _, ok := Expected(text); ok != want {
			t.Errorf("%q: %v", text, ok)
		}
	}
}

func TestAllows(t *testing.T) {
	long := strings.Repeat("123456789", 500)
	for _, c := range []struct {
		answer, expected string
		tolerance        Tolerance
		want             bool
	}{
		{"9007199254740993", "9007199254740992", Tolerance{}, false},
		{"9007199254740993", "9007199254740992", Tolerance{Absolute: 0.5}, false},
		{long + "1", long + "2", Tolerance{}, false},
		{long + ".0", long, Tolerance{}, true},
		{"-0", "0.0", Tolerance{}, true},
		{"1/3", "0.3333333333333333333", Tolerance{}, false},
		{"1/3", "0.333", Tolerance{Absolute: 0.001}, true},
		{"0.31", "0.3", Tolerance{Absolute: 0.01}, true},
		{"0.310000000000000000001", "0.3", Tolerance{Absolute: 0.01}, false},
		{"101", "100", Tolerance{Relative: 0.01}, true},
		{"100", "99", Tolerance{Relative: 0.01}, false},
		{"1e999999999", "10e999999998", Tolerance{}, true},
		{"1e999999999", "1e999999998", Tolerance{Absolute: 1}, false},
		{"1e999999999", "1", Tolerance{Absolute: 1}, false},
		{"1.001e999999999", "1e999999999", Tolerance{Relative: 0.01}, true},
		{"1e999999999/2", "5e999999998", Tolerance{}, true},
		{"1e-999999999", "0", Tolerance{}, false},
		{"1e-999999999", "0", Tolerance{Absolute: 1e-9}, true},
		{"1e-999999999/3", "1e-999999998/3", Tolerance{}, false},
		{"-1e-999999999", "1", Tolerance{Absolute: 1}, false},
		{"1/0", "1/0", Tolerance{}, false},
	} {
		if got := c.tolerance.Allows(exactly(t, c.answer), exactly(t, c.expected)); got != c.want {
			t.Errorf("%+v allows %.40s for %.40s: %v", c.tolerance, c.answer, c.expected, got)
		}
	}
}

func TestArithmeticAgreesWithRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func() decimal {
		d := newDecimal(fmt.Sprint(random.Uint64()>>random.IntN(65)), "").shifted(random.Int64N(30) - 15)
		d.negative = random.IntN(2) == 0
		return d
	}
	for range 10_000 {
		a, b := draw(), draw()
		x, y := rational(a), rational(b)
		if got := rational(a.times(b)); got.Cmp(new(big.Rat).Mul(x, y)) != 0 {
			t.Fatalf("%v × %v gives %v", x, y, got)
		}
		if got, want := rational(distance(a, b)), new(big.Rat).Sub(x, y); got.Cmp(want.Abs(want)) != 0 {
			t.Fatalf("|%v - %v| gives %v", x, y, got)
		}
		if got := compareSize(a, b); got != x.Abs(x).Cmp(y.Abs(y)) {
			t.Fatalf("%v against %v gives %d", x, y, got)
		}
	}
}

func TestAllowsAgreesWithRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() (string, *big.Rat) {
		text := fmt.Sprintf("%de%d", random.IntN(41)-20, random.IntN(3)-2)
		if random.IntN(3) == 0 {
			text = fmt.Sprintf("%d/%d", random.IntN(21)-10, 1+random.IntN(10))
		}
		r, _ := new(big.Rat).SetString(text)
		return text, r
	}
	for range 20_000 {
		aText, a := draw()
		bText, b := draw()
		hundredths := random.Int64N(4) * random.Int64N(30)
		want := a.Abs(a.Sub(a, b)).Cmp(big.NewRat(hundredths, 100)) <= 0
		if got := (Tolerance{Absolute: float64(hundredths) / 100}).Allows(exactly(t, "It is "+aText+"."), exactly(t, bText)); got != want {
			t.Fatalf("%s within %d/100 of %s: %v", aText, hundredths, bText, got)
		}
	}
}

func FuzzFinal(f *testing.F) {
	for _, seed := range []string{`\boxed{-\frac{1{,}000}{3}}`, "2 1/2", "1.5×10⁻³", `\sqrt[3]{8}`, "-$1 000.5e7", "x_{2}^3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, found := Final(text)
		if found && !n.Symbolic && !(Tolerance{}).Allows(&n, &n) {
			t.Errorf("%q does not equal itself", text)
		}
		if simple, ok := simpleFinal(text); ok {
			if full, _ := anyFinal(text, false); simple != full {
				t.Errorf("in %q, the short cut reads %+v, not %+v", text, simple, full)
			}
		}
		if got := value(text + "\n" + `\boxed{-7}`); got != "-7" {
			t.Errorf("after %q, a box reads as %s", text, got)
		}
	})
}
