package logs

import "github.com/gradebox/gradebox/graders/canon"

// lmEval is a samples file of lm-evaluation-harness: a row for each document and filter.
var lmEval = &Format{
	Name:    "lm-eval",
	Arm:     []string{"filter"},
	rowKeys: []string{"doc_id", "resps", "filtered_resps"},
	fields:  lmEvalField,
}

func lmEvalField(path string) Field {
	switch path {
	case "id":
		return At("doc_id")
	case "input":
		return At("doc") // the prompt, with its examples, may differ between arms
	case "expected":
		return At("target")
	case "output":
		return Field{[]string{"filtered_resps", "filtered_resps.0", "filtered_resps.1"}, lmEvalOutput}
	case "score":
		return Field{[]string{"metrics.0", ".", "exact_match", "acc"}, lmEvalScore}
	}
	return Field{}
}

// lmEvalOutput unwraps a generated answer. A multiple-choice task has a
// response for each choice, and keeps its list.
func lmEvalOutput(cells []cell) cell {
	all, one, second := cells[0], cells[1], cells[2]
	if one.Kind == canon.Absent || second.Kind != canon.Absent {
		return all
	}
	return one
}

// lmEvalScore gives the row's first metric. Older rows do not list theirs, and
// the usual ones are found without searching the row again.
func lmEvalScore(cells []cell) cell {
	metric, row, usual := cells[0], cells[1], cells[2:]
	switch {
	case metric.Empty(), string(metric.Data) == `"exact_match"`:
		return first(usual)
	case string(metric.Data) == `"acc"`:
		return usual[1]
	}
	return row.Member(metric.String())
}
