package logs

import (
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/canon"
)

// openAIBatch is the output or error file of a batch of Chat Completions,
// Completions or Responses requests.
var openAIBatch = &Format{
	Name:    "openai-batch",
	Failure: Field{[]string{"response", "response.status_code", "error", "response.body.error"}, batchFailure},
	rowKeys: []string{"custom_id", "response", "error"},
	fields:  batchField,
}

const batchMessage, batchItems = "response.body.choices.0.message", "response.body.output"

func batchField(path string) Field {
	switch path {
	case "id":
		return At("custom_id")
	case "output":
		return Field{[]string{batchMessage + ".content", batchMessage + ".refusal", "response.body.choices.0.text", batchMessage, batchItems}, batchOutput}
	case "messages", "transcript":
		return Field{[]string{batchMessage, batchItems}, batchTranscript}
	}
	return Field{}
}

func batchFailure(cells []cell) cell {
	response, status := cells[0], cells[1]
	if response.Kind != canon.Absent && response.Empty() || !status.Empty() && string(status.Data) != "200" {
		return text("failed")
	}
	return first(cells[2:])
}

// batchOutput gives the answer's text, or its transcript if it only calls tools.
func batchOutput(cells []cell) cell {
	if content := first(cells[:3]); !content.Empty() {
		return contentText(content)
	}
	message, items := cells[3], cells[4]
	var parts []string
	calls := !message.Member("tool_calls").Empty()
	for _, item := range items.Members() {
		content := item.Member("content")
		parts = append(parts, texts(content, "output_text")...)
		if refusal := content.Member("0").Member("refusal"); !refusal.Empty() {
			parts = append(parts, refusal.String())
		}
		calls = calls || strings.HasSuffix(item.Member("type").String(), "_call")
	}
	switch {
	case parts != nil:
		return text(strings.Join(parts, ""))
	case calls:
		return batchTranscript(cells[3:])
	case message.Empty() && items.Empty():
		return cell{}
	}
	return null
}

func batchTranscript(cells []cell) cell {
	message, items := cells[0], cells[1]
	if message.Empty() {
		return items
	}
	return cell{Kind: canon.JSON, Data: slices.Concat([]byte("["), message.Data, []byte("]"))}
}
