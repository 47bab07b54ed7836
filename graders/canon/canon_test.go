package canon_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/gradebox/gradebox/graders/canon"
)

// Digests and fingerprints depend on these bytes: never change a line here.
var frozen = []struct{ in, want string }{
	{` { "b" : [ 1 , 2 ] , "a" : { "z" : null , "y" : true } } `, `{"a":{"y":true,"z":null},"b":[1,2]}`},
	{`[9007199254740993, 1.0, 1.10, -0, 1E+2, 1e400]`, `[9007199254740993,1.0,1.10,-0,1E+2,1e400]`},
	{`"\u0041\/\u00e9\ud83d\ude00<>&\u2028\u007f"`, "\"A/é😀<>&\u2028\x7f\""},
	{`["\u0008\u0009\u000A\u000b\u000C\u000d\u001F\u0000\"\\"]`, `["\b\t\n\u000b\f\r\u001f\u0000\"\\"]`},
	{`{"😀":1,"\uffff":2,"a":3,"B":4,"":5,"a b":6,"\n":7}`, "{\"\":5,\"\\n\":7,\"B\":4,\"a\":3,\"a b\":6,\"\uffff\":2,\"😀\":1}"},
	{`"cut \ud83d"`, "\"cut \ufffd\""},
	{`["\ude00\ud83d\ud83d\ude00\ud83dx"]`, "[\"\ufffd\ufffd😀\ufffdx\"]"},
	{`{"a":NaN,"b":[Infinity,-Infinity,-1],"c":"NaN \" NaN"}`, `{"a":null,"b":[null,null,-1],"c":"NaN \" NaN"}`},
	{`NaN`, `null`},
	{`[{},[],""]`, `[{},[],""]`},
}

func TestFrozenForm(t *testing.T) {
	for _, c := range frozen {
		v, err := canon.Parse([]byte(c.in))
		if got := string(v.AppendJSON(nil)); err != nil || got != c.want {
			t.Errorf("Parse(%s) = %s, %v; want %s", c.in, got, err, c.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for in, want := range map[string]string{
		``:                        "unexpected EOF",
		`{"a":1`:                  "unexpected EOF",
		`[1,]`:                    "invalid character",
		`"a" "b"`:                 "more text",
		`nan`:                     "invalid character",
		`{"a":1,"\u0061":2}`:      `"a" appears twice`,
		`{"\ud800":1,"\ud801":2}`: "appears twice",
		"\"caf\xe9\"":             "not UTF-8",
		strings.Repeat("[", canon.MaxDepth+1) + strings.Repeat("]", canon.MaxDepth+1): "limit of 1000 levels",
	} {
		if _, err := canon.Parse([]byte(in)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.40q) = %v; want %q", in, err, want)
		}
	}
	if _, err := canon.Parse([]byte(strings.Repeat("[", canon.MaxDepth) + strings.Repeat("]", canon.MaxDepth))); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func TestFromTOML(t *testing.T) {
	var table map[string]any
	const text = "n = 9007199254740993\nf = 0.01\nday = 2024-01-02\nat = 2024-01-02T03:04:05\nutc = 2024-01-02T03:04:05Z\n[[list]]\nb = true\na = '<'"
	if _, err := toml.Decode(text, &table); err != nil {
		t.Fatal(err)
	}
	const want = `{"at":"2024-01-02T03:04:05","day":"2024-01-02","f":0.01,"list":[{"a":"<","b":true}],"n":9007199254740993,"utc":"2024-01-02T03:04:05Z"}`
	if v, err := canon.From(table); err != nil || string(v.Data) != want {
		t.Errorf("got %s, %v; want %s", v.Data, err, want)
	}
	if v, err := canon.From(math.Inf(1)); err == nil {
		t.Errorf("infinity became %s", v.Data)
	}
}

// FuzzParse holds Parse to encoding/json, and to itself through a write and a read.
func FuzzParse(f *testing.F) {
	for _, c := range frozen {
		f.Add([]byte(c.in))
	}
	f.Fuzz(func(t *testing.T, in []byte) { agree(t, in) })
}

// TestScannersAgreeWithTheLibrary puts every kind of escape, and of fault, at every place in a word.
func TestScannersAgreeWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int, pieces ...string) (text string) {
		for range random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	valid := 0
	for i := range 100_000 {
		text := draw(8, "{", "}", "[", "]", ",", ":", " ", `"a"`, `"b":`, "0", "1", "-", ".", "e", "+", "true", "nul", "l", "false")
		if i%2 == 0 {
			text = `["` + draw(25, `\"`, `\"`, `\\`, "a", "abc", "#", "]", " ", "!", "é", `\n`, `\/`, `\u00e9`) +
				draw(2, `\`, `"`, "\x1f", "\x00", `\x`, `\u00g9`) + draw(12, `\"`, "a", "abc") + `"]`
		}
		if agree(t, []byte(text)) {
			valid++
		}
	}
	if valid < 20_000 {
		t.Errorf("only %d texts were valid", valid)
	}
}

// agree holds Parse and ValueEnd to encoding/json.
func agree(t *testing.T, in []byte) (valid bool) {
	decode := func(text []byte) (v any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&v); err != nil {
			return err
		}
		return v
	}
	_, start := canon.Peek(in, 0)
	if _, end := canon.Peek(in, canon.ValueEnd(in, start, 10_000)); (end == len(in)) != json.Valid(in) {
		t.Fatalf("%q ends at %d", in, end)
	}
	v, err := canon.Parse(in)
	if mended, changed := canon.NullNonFinite(nil, in); changed {
		in = mended
	}
	valid = json.Valid(in) && utf8.Valid(in)
	if err != nil {
		if valid && !strings.Contains(err.Error(), "appears twice") && !strings.Contains(err.Error(), "limit") {
			t.Fatalf("refused valid JSON: %v", err)
		}
		return false
	}
	written := v.AppendJSON(nil)
	if !valid || !reflect.DeepEqual(decode(in), decode(written)) {
		t.Fatalf("%q became %q", in, written)
	}
	if again, err := canon.Parse(written); err != nil || again.Kind != v.Kind || !bytes.Equal(again.Data, v.Data) {
		t.Fatalf("%q is read back as %q, %v", written, again.Data, err)
	}
	return true
}

func ExampleParse() {
	v, _ := canon.Parse([]byte(`{"b": 1.10, "a": ["caf\u00e9", NaN]}`))
	fmt.Printf("%s\n", v.AppendJSON(nil))
	// Output: {"a":["café",null],"b":1.10}
}
