package logs

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// Inspect is the log of Inspect AI, as one JSON document or an .eval archive.
var Inspect = &Format{
	Name:         "inspect",
	Records:      []string{"samples"},
	Failure:      At("error", "output.error"),
	Attachments:  "attachments",
	documentKeys: []string{"version", "status", "eval", "plan"},
	fields:       inspectField,
}

func inspectField(path string) Field {
	switch path {
	case "id", "input", "messages":
		return At(path)
	case "repeat":
		return At("epoch")
	case "expected":
		return At("target")
	case "transcript":
		return At("messages")
	case "output":
		return Field{[]string{"output.completion", "output.choices.0.message.content"}, inspectCompletion}
	case "score":
		return Field{[]string{"scores", "$.results.scores.0"}, inspectFirstScore}
	}
	if parsed, _ := fieldpath.Parse(path); len(parsed.Steps) > 2 && parsed.Steps[0] == "scores" && parsed.Steps[2] == "value" {
		return Field{[]string{path}, func(cells []cell) cell { return inspectNumber(cells[0]) }}
	}
	return Field{}
}

// inspectCompletion prefers `completion`, which a solver may have set, to the
// message that older logs have alone. With neither, the model never answered.
func inspectCompletion(cells []cell) cell {
	completion, content := cells[0], cells[1]
	switch {
	case len(completion.Data) > len(`""`) && !completion.Empty():
		return completion
	case content.Empty():
		return null
	}
	return contentText(content)
}

// inspectFirstScore gives the score behind the first of the log's results, or
// the sample's first in a log that has no results yet.
func inspectFirstScore(cells []cell) cell {
	scores, result := cells[0], cells[1]
	scorer := result.Member("scorer")
	for key, score := range scores.Members() {
		if scorer.Empty() || key == scorer.String() {
			value := score.Member("value")
			if value.Opens('{') { // several scores, of which the result names one
				if named := value.Member(result.Member("name").String()); named.Kind != canon.Absent {
					value = named
				}
			}
			return inspectNumber(value)
		}
	}
	return cell{}
}

// inspectNumber turns Inspect's grades into the numbers that it averages.
func inspectNumber(value cell) cell {
	number := ""
	switch grade := value.String(); {
	case grade == "C", strings.EqualFold(grade, "yes"), strings.EqualFold(grade, "true"):
		number = "1"
	case grade == "P":
		number = "0.5"
	case grade == "I", grade == "N", strings.EqualFold(grade, "no"), strings.EqualFold(grade, "false"):
		number = "0"
	default:
		return value
	}
	return cell{Kind: canon.JSON, Data: []byte(number)}
}

// ResolveAttachments replaces each string "attachment://HASH" within value by
// the text that Inspect moved out to the sample's attachments.
func ResolveAttachments(value, attachments fieldpath.Cell) (fieldpath.Cell, error) {
	const opening = `"attachment://`
	if value.Kind != canon.JSON || !bytes.Contains(value.Data, []byte(opening)) {
		return value, nil
	}
	byReference := map[string][]byte{}
	for hash, text := range attachments.Members() {
		byReference[opening+hash+`"`] = text.Data
	}
	var resolved []byte
	for rest := value.Data; len(resolved) <= input.MaxRecord; {
		start := bytes.IndexByte(rest, '"')
		if start < 0 {
			return cell{Kind: canon.JSON, Data: append(resolved, rest...)}, nil
		}
		end := start + canon.StringLength(rest[start:])
		quoted, found := byReference[string(rest[start:end])]
		if !found {
			quoted = rest[start:end]
		}
		resolved, rest = append(append(resolved, rest[:start]...), quoted...), rest[end:]
	}
	return cell{}, fmt.Errorf("with its attachments the value is longer than the limit of %d MiB; name a smaller part of it", input.MaxRecord>>20)
}
