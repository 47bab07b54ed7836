package builtin

// SharedOptions are taken by every grader that reads an answer from a text.
var SharedOptions = []Option{
	{"ignore_case", "false", "Upper and lower case are alike, in patterns too."},
	{"extract", "", "A regular expression (RE2). Its last match is the answer, or the first group that took part in that match."},
	{"no_match", `"zero"`, "If `extract` finds nothing: `zero` scores 0 and is counted in the report; `whole` grades the whole output."},
	{"extract_expected", "", "A regular expression that picks the answer out of `expected` in the same way, or `true` for that of `extract`."},
}

var normalizeOption = Option{"normalize", `"trim"`, "`trim` drops space at both ends; `none` keeps it; `squad` also drops case, ASCII punctuation and English articles, as SQuAD's scorer does."}

var modeOption = Option{"mode", `"any"`, "Whether `any`, `all` or `none` of them must be found."}

func registerText(entry Entry) {
	entry.Module, entry.Options = "text", append(entry.Options, SharedOptions...)
	register(entry)
}

func init() {
	registerText(Entry{
		Name:    "number",
		Summary: "the output's final number equals the expected one",
		Details: "The final number is the last one in the last `\\boxed{}`, or else the last one in the text. `expected` is read the same way. " +
			"Numbers are compared exactly, however large.\n\n" +
			"It reads signs (`-$5`, `$-5`, `−5`), thousands separators (`1,234`, `1{,}234`, `1 000`), `.5`, exponents (`1.5e3`, `1.5 \\times 10^3`, `2^{10}`), " +
			"fractions (`1/2`, `\\frac{1}{2}`, `1 1/2`, `½`) and the digits of any script. Units are ignored, so `20%` is 20, `5 million` is 5 and `9 m^2` is 9. " +
			"A hyphen after a digit or a word is no sign, a comma is never a decimal point (the last number of `1,5` is 5, and of `3:30`, 30), and terminal colour codes are skipped.\n\n" +
			"It does no algebra: `2\\sqrt{3}` or `3\\pi` is a wrong answer in an output, as a box that holds `x+2` or `(1,2)` is. " +
			"In `expected` they give a missing result, as `3:30` and `2,5` do. An output with no number scores 0.",
		Options: []Option{
			{"tolerance", "0", "How far the answer may be from the expected number."},
			{"relative_tolerance", "0", "The same, as a share of the expected number. The larger allowance holds."},
		},
		Example: Example{Output: `"4 boxes at $312.50 come to $1,250.00."`, Expected: `"1250"`, Score: 1},
	})
	registerText(Entry{
		Name:    "exact",
		Summary: "the output equals the expected text",
		Details: "Texts are compared as they are, so `3.0` is not `3`. Two JSON numbers are compared by value, and two JSON lists or objects as canonical JSON.",
		Options: []Option{normalizeOption},
		Example: Example{Options: `{"extract":"answer is (.*)\\.","ignore_case":true}`, Output: `"So the answer is Lima."`, Expected: `"lima"`, Score: 1},
	})
	registerText(Entry{
		Name:    "contains",
		Summary: "the output holds any, all or none of some texts",
		Details: "The texts are those of `expected`, or `values` for every case alike. A text can be found inside a word: `cat` is in `category`.",
		Options: []Option{modeOption, {"values", "", "The texts to look for, in place of `expected`."}},
		Example: Example{Options: `{"mode":"all"}`, Output: `"Restart the router, then the modem."`, Expected: `["router","modem"]`, Score: 1},
	})
	registerText(Entry{
		Name:    "regex",
		Summary: "the output matches a regular expression",
		Details: "The syntax is RE2's, as in Go, and a match can be anywhere. `^` and `$` are the very ends of the text, or of a line after `(?m)`. " +
			"Without `pattern`, each case's `expected` is the pattern.",
		Options: []Option{{"pattern", "", "A regular expression, or a list of them, in place of `expected`."}, modeOption},
		Example: Example{Options: `{"pattern":"^[A-Z]{2}-\\d{4}$"}`, Output: `"TK-2041"`, Score: 1},
	})
	registerText(Entry{
		Name:    "choice",
		Summary: "the output picks the expected letter of a multiple-choice question",
		Details: "The plainest mention counts: a `\\boxed{B}`; the last `The answer is B` or `Answer: B`; the last `B is correct`, `I choose B` or opening `B)`; " +
			"and last a letter that is the only one mentioned. The words `A` and `I`, and a letter after `not`, are passed over, as is reasoning that ends in `</think>` if a letter follows it. " +
			"An output that picks no letter, or hedges with `A or B`, scores 0. The cues are English and Chinese; for other languages use `extract`.",
		Options: []Option{
			{"letters", `"A…Z"`, "The letters that are choices, such as `\"ABCD\"`."},
			{"first_index", "", "0 or 1, if `expected` is a number: the one that stands for the first letter."},
		},
		Example: Example{Output: `"A is tempting, but the answer is **(C)**."`, Expected: `"C"`, Score: 1},
	})
	registerText(Entry{
		Name:    "f1",
		Summary: "the F1 of shared words, as SQuAD v1.1 scores it",
		Details: "Case, ASCII punctuation and English articles are dropped first. Words are what spaces part; for Chinese or Japanese use `rouge` with `variant = 1`.",
		Example: Example{Output: `"the Eiffel Tower in Paris"`, Expected: `["Eiffel Tower","Tower in Paris, France"]`, Score: 0.75},
	})
	registerText(Entry{
		Name:    "levenshtein",
		Summary: "1 less the edit distance over the longer length",
		Details: "It counts characters (Unicode code points), not bytes. Two empty texts score 1.",
		Options: []Option{normalizeOption},
		Example: Example{Output: `"café"`, Expected: `"cafe"`, Score: 0.75},
	})
	registerText(Entry{
		Name:    "rouge",
		Summary: "ROUGE-1, ROUGE-2 or ROUGE-L, from 0 to 1",
		Details: "Words are runs of letters and digits, in lower case and not stemmed. In scripts without spaces, such as Chinese, each character is a word.",
		Options: []Option{
			{"variant", `"L"`, "`1` counts shared words, `2` shared pairs, and `L` the longest common subsequence."},
			{"measure", `"f1"`, "`f1`, `precision` or `recall`."},
			{"tokenize", `"unicode"`, "`ascii` drops every other character, as the rouge-score package does. On ASCII text the two agree."},
		},
		Example: Example{Output: `"The cat sat down."`, Expected: `"The cat lay down."`, Score: 0.75},
	})
	register(Entry{
		Name:    "value",
		Module:  "text",
		Summary: "a number or boolean that is already in the record, such as a cost",
		Details: "Name the field with the grader's `output` key, and give its `range` unless every value is 0 or 1. " +
			"It reads JSON and the spellings of CSV cells (`TRUE`, `False`, `1e-3`). A blank, `NA`, `NaN` or an infinity is a missing result. " +
			"Nothing is recomputed, so reports label the metric `recorded`.",
		Example: Example{Output: `"0.25"`, Score: 0.25},
	})
}
