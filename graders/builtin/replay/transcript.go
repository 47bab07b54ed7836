package replay

import (
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
)

// A transcript is what a replay compares of a conversation.
type transcript struct {
	calls  []call
	said   []*jsontree.Value // the assistant's contents: each a text, a block or a list of them
	status *jsontree.Value   // nil unless it is a summary with one
}

// answer returns the assistant's last text.
func (t *transcript) answer() string {
	for _, content := range slices.Backward(t.said) {
		var text strings.Builder
		if writeText(&text, content); strings.TrimSpace(text.String()) != "" {
			return strings.TrimSpace(text.String())
		}
	}
	return ""
}

func writeText(text *strings.Builder, content *jsontree.Value) {
	switch {
	case content.Is(jsontree.String):
		text.WriteString(content.Text())
	case content.Is(jsontree.Array):
		for block := content.First; block != nil; block = block.Next {
			writeText(text, block)
		}
	case isText(content.TextAt("type")):
		text.WriteString(content.TextAt("text") + content.TextAt("refusal"))
	}
}

func isText(kind string) bool {
	return kind == "text" || kind == "output_text" || kind == "input_text" || kind == "refusal"
}

// restart empties the transcript, but for a recorded answer and status.
func (t *transcript) restart(answer, status *jsontree.Value) {
	t.calls, t.said, t.status = t.calls[:0], append(t.said[:0], answer), status
}

type call struct {
	step      int // its place among all the transcript's calls, from 1
	name      string
	arguments *jsontree.Value // nil if only the name was recorded
}
