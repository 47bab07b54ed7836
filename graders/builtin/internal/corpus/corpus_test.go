package corpus

import (
	"slices"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/sdk"
)

func configure(t testing.TB, name, options string) func(sdk.Record) sdk.Result {
	t.Helper()
	grader, err := Graders[name].Configure(sdk.Parse(options))
	if err != nil {
		t.Fatal(err)
	}
	return grader.Grade
}

func list(texts []string) sdk.Value {
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, sdk.Quote(text))
	}
	return sdk.Parse("[" + strings.Join(quoted, ",") + "]")
}

func TestTheBracketsOfAnOutputAreNeverScored(t *testing.T) {
	const text = "The cat sat down."
	for name := range Graders {
		grade := configure(t, name, "{}")
		if result := grade(sdk.Record{Output: list([]string{text}), Expected: sdk.String(text)}); result.Score != 100 {
			t.Errorf("%s scores a list of one %v", name, result.Score)
		}
		for _, output := range []sdk.Value{list([]string{text, text}), sdk.Parse(`{"text":"The cat sat down."}`)} {
			if result := grade(sdk.Record{Output: output, Expected: sdk.String(text)}); result.Status != sdk.Error {
				t.Errorf("%s scores %s %v", name, output.Data, result.Score)
			}
		}
	}
}

func TestTokenizers(t *testing.T) {
	for _, test := range []struct {
		tokenize   tokenizer
		text, want string
	}{
		{split13a, "It's 1,000.5, well-known (3-4).", "It's|1,000.5|,|well-known|(|3|-|4|)|."},
		{split13a, "a &amp;lt; b<skipped> co-\nop-\n", "a|<|b|coop-"},
		{split13a, "a..5 1..5", "a|.|.5|1|.|.|5"},
		{splitChinese, " 猫cat。5. ", "猫|cat|。|5."},
		{splitCharacters, "é\u00a0b", "é|b"},
		{splitWords, "(hi) 'a ! b,", "(hi|)|'|a|!|b|,"},
	} {
		if got := strings.Join(test.tokenize(nil, test.text), "|"); got != test.want {
			t.Errorf("%q gives %q, want %q", test.text, got, test.want)
		}
	}
}

func TestCounts(t *testing.T) {
	for _, test := range []struct {
		name, grader, output, expected string
		want                           []int64
	}{
		{"clipped by the reference that has most", "bleu", "a a a b", `["a b","a a c d e f"]`, []int64{3, 2, 0, 0, 4, 3, 2, 1, 4, 2}},
		{"a null reference is skipped", "bleu", "a", `[null,"a b c"]`, []int64{1, 0, 0, 0, 1, 0, 0, 0, 1, 3}},
		{"an empty output counts", "bleu", "", `"a b"`, []int64{0, 0, 0, 0, 0, 0, 0, 0, 0, 2}},
		{"the best reference counts", "chrf", "abc", `["xyz","a b"]`, []int64{3, 2, 2, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}},
	} {
		got := configure(t, test.grader, "{}")(sdk.Record{Output: sdk.String(test.output), Expected: sdk.Parse(test.expected)})
		if !slices.Equal(got.Counts, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got.Counts, test.want)
		}
	}
}

func TestUnusableReferencesAreMissing(t *testing.T) {
	for _, expected := range []string{`null`, `[]`, `[null]`, `{"fr":"a"}`, `["a",["b"]]`} {
		for name := range Graders {
			got := configure(t, name, "{}")(sdk.Record{Output: sdk.String("a"), Expected: sdk.Parse(expected)})
			if got.Status != sdk.Absent || got.Note == "" {
				t.Errorf("%s against %s: got %+v", name, expected, got)
			}
		}
	}
}
