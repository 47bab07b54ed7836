package builtin

func init() {
	register(Entry{
		Name:    "rubric",
		Module:  "rubric",
		Summary: "the weighted mean of named checks, each made of another built-in",
		Details: "Each check is also reported, and can be gated, as the metric `GRADER.CHECK`. A check is a table with these keys:\n\n" +
			"- `use`, `options`: a built-in, other than `rubric` and `python_tests`, and its options. Its score is scaled to run from 0 to 1.\n" +
			"- `name`: by default the built-in's.\n" +
			"- `weight`: by default 1.\n" +
			"- `required`: if true, the case scores 0 unless this check reaches `pass_at`, by default 1.\n" +
			"- `expected`, `output`: a path to the piece of that field, as JSON, that the check reads. By default it reads all of it.\n" +
			"- `value`: what the check expects in every case, in place of `expected`.\n" +
			"- `when`: a path into `expected`. The check applies only where that is present, and not false or empty.\n\n" +
			"A check also does not apply to a case that lacks its piece of `expected`. Its weight then leaves that case's total. " +
			"If no check applies, or a piece is there but cannot be used, the result is missing.",
		Options: []Option{{"checks", "", "The list of checks."}},
		Example: Example{
			Options: `{"checks":[` +
				`{"name":"total","use":"number","expected":"total","weight":3,"required":true},` +
				`{"name":"polite","use":"contains","value":["please","thank"]},` +
				`{"name":"cites","use":"contains","expected":"source"}]}`,
			Output: `"You owe $42."`, Expected: `{"total":42}`, Score: 0.75,
		},
	})
}
