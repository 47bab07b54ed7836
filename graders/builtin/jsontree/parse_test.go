package jsontree

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/sdk"
)

func parse(t testing.TB, text string) *Value {
	t.Helper()
	v, err := new(Parser).Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func decode(t *testing.T, text string) (v any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&v); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return v
}

// FuzzParse holds the parser to encoding/json, in what it accepts and what it reads.
func FuzzParse(f *testing.F) {
	var wide strings.Builder
	for i := range 60 {
		fmt.Fprintf(&wide, `"%d":%d,`, i*7%40, i)
	}
	for _, seed := range []string{
		` {"b": [1, -2.5e+3, true, null, {}], "a": "x\n\u00e9\ud83d\ude00\ud800", "b\u0061": [[]], "a": false} `,
		"{" + wide.String() + `"":0}`, `{"a":1,"a":{"b":2},"c":3}`, `"eight bytes and more, é\\"`, "\"a control\tcharacter\"",
		"", "01", "-", "1.", "1e", ".5", "[1,]", `{"a"}`, `{"a":1,}`, "{1:2}", "[1}", `{"a":1]`, "[1 2]", "nul", "NaN", `"\x"`, `"\u12"`, `"open`, "1 1",
		`{"a": "b", "c": ["d"]}`, `{"a":"\""}`, `["a\\"]`, "{\n\"a\":1}", `["a`,
		"```json\n[1]\n```", `["\n123456\\\"\\\\", "\"12345\\", "\"1234\\\"", "\"123456\""]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || len(text) > MaxDepth {
			return
		}
		var p Parser
		_, _ = p.ParseAnswer(text) // must not panic, nor spoil the next tree
		v, err := p.Parse(text)
		if valid := json.Valid([]byte(text)); valid != (err == nil) {
			t.Fatalf("%q: valid is %v, but the error is %v", text, valid, err)
		}
		holder := parse(t, sdk.Quote(text))
		if held, heldErr := p.ParseString(holder); (heldErr == nil) != (err == nil) || err == nil && Compare(held, v) != 0 {
			t.Fatalf("%q reads otherwise within a string: %v", text, heldErr)
		}
		if err != nil {
			return
		}
		written := string(v.AppendJSON(nil))
		if !reflect.DeepEqual(decode(t, written), decode(t, text)) {
			t.Fatalf("%q was read as %s", text, written)
		}
		if again, err := p.Read(sdk.Value{Kind: sdk.JSON, Data: written}); err != nil || Compare(again, v) != 0 {
			t.Fatalf("%s reads otherwise when trusted: %v", written, err)
		}
		for member := v.First; v.Kind == Object && member != nil && member.Next != nil; member = member.Next {
			if member.Key >= member.Next.Key {
				t.Fatalf("%q: keys out of order in %s", text, written)
			}
		}
	})
}

// A trusted string is skipped in strides, so every kind of ending is tried at every offset.
func TestTrustedStringsEndWhereTheyDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{`"`, `"`, `\`, `\`, "]", "#", ",", "\n", "é", "ܢ", "a", "some prose with no quote in it"}
	var p Parser
	for range 50_000 {
		var text string
		for range random.IntN(30) {
			text += pieces[random.IntN(len(pieces))]
		}
		p.Reset()
		v, err := p.Read(sdk.Value{Kind: sdk.JSON, Data: "[" + sdk.Quote(text) + `,"next"]`})
		if err != nil || v.Len() != 2 || v.First.Text() != text {
			t.Fatalf("%q was misread: %v", text, err)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) }
	parse(t, nested(MaxDepth))
	if _, err := new(Parser).Parse(nested(MaxDepth + 1)); err == nil || err.Error() != "nested more than 500 deep" {
		t.Errorf("got %v", err)
	}
}

func TestParseAnswer(t *testing.T) {
	// A tilde stands for a fence. "" means that there is no JSON.
	for text, want := range map[string]string{
		"\ufeff [1]\r\n":                            "[1]",
		"~json\n[1]\n~":                             "[1]",
		"Here:\r\n~ JSON\r\n[1]\r\n~\r\nEnjoy.":     "[1]",
		"~\n[1]\n~":                                 "[1]",
		"~json [1]~":                                "[1]",
		"~`json\n[1]\n~`":                           "[1]",
		"~json\n[1]":                                "[1]",
		"~json\n[\"~sh ls~\"]\n~":                   `["~sh ls~"]`,
		"~json\n[1]\n~ or rather ~json\n[2]\n~":     "[2]",
		"~python\nx = [0]\n~\n~json\n[1]\n~":        "[1]",
		"~json\n[1]\n~\nUse it so:\n~\nrun it\n~":   "[1]",
		"~json\n[1]\n~ or rather ~json\n[2,\n~":     "",
		"~json\n[1] and more\n~":                    "",
		"~python\n[1]\n~":                           "",
		"~sh\nls\n~\n[1]\n~sh\nls\n~":               "",
		"The answer is [1], but in no fenced block": "",
	} {
		got := ""
		if v, err := new(Parser).ParseAnswer(strings.ReplaceAll(text, "~", fence)); err == nil {
			got = strings.ReplaceAll(string(v.AppendJSON(nil)), fence, "~")
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestBriefEndsOnACharacter(t *testing.T) {
	got := string(parse(t, `["a`+strings.Repeat("é", 500)+`"]`).AppendBrief([]byte("got ")))
	if want := `got ["a` + strings.Repeat("é", 38) + "…"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
