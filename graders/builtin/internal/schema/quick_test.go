package schema

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
	"github.com/gradebox/gradebox/graders/sdk"
)

func TestQuickCheckPassesNothingThatTheLibraryFails(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	// expand picks one of the choices, and fills in each S with a schema and each V with a value.
	var expand func(choices string, depth int) string
	const keywords = `"type":"integer" "type":"number" "type":["string","null"] "type":"object" "type":"array" "type":"boolean"
		"const":V "enum":[V,"x"] "anyOf":[S,S] "not":S "$ref":"#/$defs/a" "$ref":"#/definitions/a" "$ref":"#" "format":"date" "pattern":"x"
		"minimum":1 "maximum":1.5 "exclusiveMinimum":1 "minItems":1 "maxItems":1.0 "minLength":1 "maxLength":1 "items":S "items":[S] "prefixItems":[S]
		"required":["a"] "required":[""] "properties":{"a":S} "properties":{"a":S,"b":S} "additionalProperties":S "patternProperties":{"a":S}`
	const values = `null true 0 1 1.0 15e-1 2 -3 "" "é" "xy" [] [V] [V,V] {} {"a":V} {"a":V,"b":V}`
	expand = func(choices string, depth int) string {
		options := strings.Fields(choices)
		var text strings.Builder
		for _, c := range options[random.IntN(len(options))] {
			switch {
			case c == 'V':
				text.WriteString(expand(values, depth))
			case c == 'S' && depth > 0:
				text.WriteString("{" + expand(keywords, depth-1) + "," + expand(keywords, depth-1) + "}")
			case c == 'S':
				text.WriteString(expand(`true false {} {"type":"number"}`, 0))
			default:
				text.WriteRune(c)
			}
		}
		return text.String()
	}
	sure := 0
	for range 3000 {
		draft := []string{"", `"$schema":"http://json-schema.org/draft-04/schema#",`, `"$schema":"http://json-schema.org/draft-07/schema#",`}[random.IntN(3)]
		text := "{" + draft + expand(`"$defs":{"a":S},"definitions":{"a":S},`, 1) + expand(keywords, 1) + "," + expand(keywords, 0) + "}"
		g := grader{checkFormats: random.IntN(2) == 0}
		compiled, err := g.compile(new(jsontree.Parser), sdk.String(text))
		for i := 0; err == nil && i < 30; i++ {
			v, _ := g.parser.Parse(expand(values, 0))
			if !compiled.valid(compiled.root, v, 0) {
				continue
			}
			sure++
			if output, _ := toGo(v); compiled.Validate(output) != nil {
				t.Fatalf("%s passes %s", text, v.AppendJSON(nil))
			}
		}
	}
	if sure < 10_000 {
		t.Errorf("the quick check passed only %d values", sure)
	}
}
