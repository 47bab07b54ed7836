package schema

import (
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/builtin/internal/gradertest"
	"github.com/gradebox/gradebox/graders/sdk"
)

func TestJSONSchema(t *testing.T) {
	const order = `{"schema":{"type":"object","required":["items"],"additionalProperties":false,
		"properties":{"items":{"type":"array","items":{"$ref":"#/$defs/count"}},"day":{"format":"date"}},
		"$defs":{"count":{"type":"integer","maximum":9007199254740992}}}}`
	gradertest.Run(t, Graders, "json_schema", []gradertest.Row{
		{order, `{"items":[1,2.0],"day":"soon"}`, "", "1"},
		{order, sdk.Quote("```json\n{\"items\": []}\n```"), "", "1"},
		{order, `{}`, "", "0: invalid: missing property 'items'"},
		{order, `{"items":[],"z":1,"y":1,"x":1}`, "", "0: invalid: additional properties 'x', 'y', 'z' not allowed"},
		{order, `{"items":[0,0,1.5,0,0,0,0,0,0,0,"x"]}`, "", "0: invalid at items.2: got number, want integer"},
		{order, `{"items":[9007199254740993]}`, "", "0: invalid at items.0: maximum: ..."},
		{order, `"{\"items\":[1e99999999]}"`, "", "0: the exponent of 1e99999999 is out of range"},
		// An output longer than the schema must not overwrite it.
		{order, `{"day":"` + strings.Repeat("x", 999) + `","items":["x"]}`, "", "0: invalid at items.0: got string, want integer"},
		{order, `"items: none"`, "", "0: the output is not JSON: ..."},
		{`{"schema":{"items":{"format":"date"}},"check_formats":true}`, `["soon"]`, "", "0: invalid at 0: ..."},
		{`{"schema":"{\"anyOf\": [{\"const\": null}, {\"type\": \"array\"}]}"}`, `1`, "", "0: invalid: 'anyOf' failed"},
		{`{"schema":{"$schema":"http://json-schema.org/draft-04/schema#","maximum":3,"exclusiveMaximum":true}}`, `3`, "", "0: invalid: exclusiveMaximum..."},

		{"", `[1]`, `{"minItems":1}`, "1"},
		{"", `[1]`, `{"minItems":2}`, "0: invalid: minItems: got 1, want 2"},
		{"", `[1]`, `{"type":"list"}`, "missing: expected is not a valid JSON Schema: invalid at type: ..."},
		{"", `[1]`, ``, "missing: the case has no expected value to use as its schema"},

		{`{"schema":"order.json"}`, "", "", "refused: option schema is not JSON (invalid at byte 1): give the schema itself, not a file's name"},
		{`{"schema":{"pattern":"(?=a)"}}`, "", "", "refused: option schema is not a valid JSON Schema: ..."},
		{`{"schema":{"$ref":"https://example.invalid/a.json"}}`, "", "", "refused: option schema refers to https://example.invalid/a.json, outside itself: copy that into $defs"},
		{`{"schema":{"$ref":"other.json"}}`, "", "", "refused: option schema refers to other.json, outside itself: copy that into $defs"},
	})
}
