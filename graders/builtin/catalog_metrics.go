package builtin

const referencesDetails = "`expected` is the reference, or a list of references; a null in the list is a reference that this segment lacks. " +
	"The metric is the corpus score from 0 to 100, computed from the summed counts of all segments, not a mean. " +
	"A row's own score is that of its segment alone."

const readsJSONDetails = "The output and `expected` may each be a JSON value, or text that holds one: all of it, or the last fenced block. " +
	"An output that holds no JSON scores 0. An `expected` that cannot be used gives a missing result. " +
	"Numbers are compared by their exact value, so 1 equals 1.0. Of repeated keys, the last counts."

var lowerCaseOption = Option{"ignore_case", "false", "Lower the case of both texts first."}

func init() {
	register(Entry{
		Name: "bleu", Module: "corpus",
		Summary: "corpus BLEU, as sacreBLEU computes it",
		Details: "Four-gram BLEU with sacreBLEU's defaults: mixed case, exponential smoothing, the closest reference length.\n\n" + referencesDetails,
		Options: []Option{
			{"tokenize", `"13a"`, "`13a`; `zh` for Chinese; `char` for single characters; `none` to split only at spaces."},
			lowerCaseOption,
		},
		Example: Example{Output: `"The cat sat down."`, Expected: `["A cat sat.", "The cat sat down ."]`, Score: 100},
	}, Entry{
		Name: "chrf", Module: "corpus",
		Summary: "corpus chrF or chrF++, as sacreBLEU computes it",
		Details: "The F-score, with β = 2, of character n-grams up to 6, spaces apart. " +
			"Each segment counts against the reference that suits it best.\n\n" + referencesDetails,
		Options: []Option{
			{"word_order", "0", "Also count word n-grams up to this length: 2 gives chrF++."},
			lowerCaseOption,
		},
		Example: Example{Output: `"ab"`, Expected: `"ac"`, Score: 25},
	}, Entry{
		Name: "json_match", Module: "structured",
		Summary: "the output is the expected JSON value",
		Details: "Scores 1 or 0. The note gives the first path that differs.\n\n" + readsJSONDetails,
		Options: []Option{
			{"ignore", "", "Paths to leave out, such as `[\"meta.id\", \"items.*.etag\"]`. `*` is any one key or index, `**` any number of them, `-1` the last item."},
			{"subset", "false", "Let the output's objects have more keys, at any depth. Arrays must still be equally long."},
			{"tolerance", "0", "How far apart two numbers may be."},
			{"unordered", "false", "Let the items of arrays come in any order, at any depth. Repeated items count."},
		},
		Example: Example{
			Options: `{"ignore": ["id"], "unordered": true}`,
			Output:  `{"id": 7, "sizes": [2.0, 1]}`, Expected: `{"id": 8, "sizes": [1, 2]}`, Score: 1,
		},
	}, Entry{
		Name: "json_schema", Module: "schema",
		Summary: "the output is valid under a JSON Schema",
		Details: "Scores 1 or 0. The note gives the first path that is invalid. " +
			"A schema is read as draft 2020-12 unless its `$schema` names draft 4, 6, 7 or 2019-09. " +
			"It may refer only to itself, and its patterns have Go's syntax, which lacks lookaround.\n\n" + readsJSONDetails,
		Options: []Option{
			{"schema", "", "The schema, as a table or as JSON in a string. Without it, each case's `expected` is its schema."},
			{"check_formats", "false", "Enforce `format` in drafts 2019-09 and 2020-12, as earlier drafts do."},
		},
		Example: Example{
			Options: `{"schema": {"type": "object", "required": ["city"]}}`,
			Output:  `{"town": "Ghent"}`, Score: 0,
		},
	}, Entry{
		Name: "set_match", Module: "structured",
		Summary: "two lists, or two objects of named lists, hold the same items",
		Details: "Order and repetition do not matter. Two objects must have the same names. " +
			"The note gives the path of an item that is missing or unexpected.\n\n" + readsJSONDetails,
		Options: []Option{
			{"score", `"exact"`, "`exact` scores 1 or 0; `f1` gives partial credit, over the items of all the lists."},
			{"ignore_case", "false", "Compare texts whatever their case."},
		},
		Example: Example{Output: `{"places": ["Oslo", "Lima", "Oslo"]}`, Expected: `{"places": ["Lima", "Oslo"]}`, Score: 1},
	}, Entry{
		Name: "replay", Module: "replay",
		Summary: "a transcript makes the same tool calls as its golden",
		Details: "Scores 1 or 0. The note names the first step that differs, and how. Call ids and tool results never matter. " +
			"`expected` is a golden that `gradebox bless` wrote, or any transcript; a case without one scores 0. " +
			"docs/replay.md lists the layouts that are read.",
		Options: []Option{
			{"order", `"strict"`, "`strict`: the same calls in the same order. `any`: in any order. `subset`: no call beyond the golden's. `superset`: at least the golden's calls. Repeated calls count."},
			{"arguments", `"exact"`, "`exact`; `subset` to allow keys beyond the golden's; `ignore` to compare only names."},
			{"tools", "", "Compare only the calls to these tools."},
			{"ignore_tools", "", "Leave out the calls to these tools."},
			{"ignore", "", "Paths to leave out of every call's arguments, written as for `json_match`. Start one with a tool's name to limit it to that tool."},
			{"volatile", "", "Values that may differ: `\"uuid\"`, `\"timestamp\"` or a regular expression. All but timestamps are ids, which must differ consistently; `{ pattern = '…', id = false }` lifts that."},
			{"final_answer", "false", "Also compare the assistant's last text."},
		},
		Example: Example{
			Options:  `{"order": "any"}`,
			Output:   `[{"name": "pay", "input": {"cents": 250}}, {"name": "greet", "input": {}}]`,
			Expected: `[{"name": "greet", "kwargs": {}}, {"name": "pay", "kwargs": {"cents": 250}}]`, Score: 1,
		},
	})
}
