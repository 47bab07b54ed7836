package sdk_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/graders/sdk"
)

// A module passes its Factory to sdk.Serve. A test can call it natively.
func ExampleFactory() {
	var brief sdk.Factory = func(o *sdk.Options) (sdk.Grader, error) {
		most := o.Int("words", 50, 1, 10_000)
		return sdk.Grader{
			Info:  sdk.Info{IgnoresExpected: true},
			Grade: func(r sdk.Record) sdk.Result { return sdk.Pass(len(strings.Fields(r.Output.Data)) <= most) },
		}, nil
	}
	grader, _ := brief.Configure(sdk.Parse(`{"words":3}`))
	fmt.Println(grader.Grade(sdk.Record{Output: sdk.String("short and sweet")}).Score)
	_, err := brief.Configure(sdk.Parse(`{"word":3}`))
	fmt.Println(err)
	// Output:
	// 1
	// unknown option "word": did you mean "words"?
}

func anyJSON(depth int) *rapid.Generator[any] {
	text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("\"\\,:[]{}\n\b\x00\x7f\u2028é/"))))
	kinds := []*rapid.Generator[any]{text.AsAny(), rapid.Bool().AsAny(), rapid.Float64Range(-9, 9).AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		kinds = append(kinds, rapid.SliceOfN(anyJSON(depth-1), 0, 3).AsAny(), rapid.MapOfN(text, anyJSON(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(kinds...)
}

// rewrite spells a value again from what its methods give.
func rewrite(v sdk.Value) string {
	var pieces []string
	for item := range v.Items() {
		pieces = append(pieces, rewrite(item))
	}
	for key := range v.Fields() {
		pieces = append(pieces, sdk.Quote(key)+":"+rewrite(v.Get(key)))
	}
	switch {
	case v.IsList():
		return "[" + strings.Join(pieces, ",") + "]"
	case v.IsObject():
		return "{" + strings.Join(pieces, ",") + "}"
	case v.Kind == sdk.Text:
		return sdk.Quote(v.Data)
	}
	return v.Data
}

func TestValuesReadWhatTheHostWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		written, _ := json.Marshal(anyJSON(3).Draw(t, "value"))
		value, err := canon.Parse(written)
		if err != nil {
			t.Fatal(err)
		}
		var got, want any
		again := rewrite(sdk.Parse(string(value.AppendJSON(nil))))
		if json.Unmarshal([]byte(again), &got) != nil || json.Unmarshal(written, &want) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s is read as %s", written, again)
		}
	})
}
