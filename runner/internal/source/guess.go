package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/spell"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/table"
)

// usualKeys are other names under which people keep the usual fields, folded
// and likeliest first.
var usualKeys = map[string][]string{
	"id":       {"taskid", "caseid", "questionid", "instanceid", "sampleid", "customid", "docid", "qid", "uid", "uuid", "idx", "index", "key", "name"},
	"output":   {"prediction", "completion", "response", "generation", "modeloutput", "modelanswer", "solution", "hypothesis", "content", "text", "answer"},
	"expected": {"target", "groundtruth", "reference", "gold", "answer", "answers", "label"},
	"input":    {"question", "prompt", "query", "source"},
	"score":    {"reward", "correct", "iscorrect", "passed", "resolved"},
	"repeat":   {"trial", "epoch", "attempt", "seed"},
	"group":    {"category", "topic", "subject"},
}

// Guess returns the path of a key that has a field's name, or a usual name for
// that field, or "" if there is none.
func (p *Preview) Guess(name string) string {
	// An id, say, that lies deep in a record is some other thing's.
	anyDepth := name == "output" || name == "expected" || name == "score" || name == "input"
	return p.find(append([]string{table.Fold(name)}, usualKeys[name]...), anyDepth)
}

func (p *Preview) find(names []string, anyDepth bool) string {
	for _, deep := range []bool{false, anyDepth} {
		for _, name := range names {
			for _, key := range p.Keys {
				isObject := len(key.Values) > 0 && fieldpath.Cell(key.Values[0]).Opens('{')
				if table.Fold(lastStep(key.Path)) == name && !isObject && (deep || key.Depth == 1) {
					return p.lastMessage(key.Path)
				}
			}
		}
	}
	return ""
}

// lastMessage moves a path within a transcript from its first message to its last, the answer.
func (p *Preview) lastMessage(path string) string {
	messages, found := strings.CutSuffix(path, ".0.content")
	if found && slices.ContainsFunc(p.Keys, func(k Key) bool { return k.Path == messages+".0.role" }) {
		return messages + ".-1.content"
	}
	return path
}

// suggest returns where a field that was not found most likely is, or "".
func (p *Preview) suggest(f Field) string {
	paths := slices.Clone(p.Supplied)
	for _, key := range p.Keys {
		paths = append(paths, key.Path)
	}
	slip, whole := spell.Closest(f.path(), paths), ""
	if slices.Contains(paths, ".") && f.Name != "id" {
		whole = "."
	}
	if f.path() != f.Name {
		return cmp.Or(slip, p.find([]string{table.Fold(lastStep(f.Path))}, true), p.Guess(f.Name))
	}
	return cmp.Or(p.Guess(f.Name), p.find([]string{table.Fold(f.Name)}, true), whole, slip)
}

func lastStep(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
