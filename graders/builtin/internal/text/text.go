// Package text holds the built-in graders that read an answer from a text.
package text

import (
	"unsafe"

	"github.com/gradebox/gradebox/graders/sdk"
)

// Graders holds the package's graders by name.
var Graders = sdk.Set{
	"choice":      newChoice,
	"contains":    newContains,
	"exact":       newExact,
	"f1":          newF1,
	"levenshtein": newLevenshtein,
	"number":      newNumber,
	"regex":       newRegex,
	"rouge":       newROUGE,
	"value":       newValue,
}

var comparesExpected = sdk.Info{NeedsExpected: true, Range: &[2]float64{0, 1}}

// brief returns the start of a text, short enough for a note.
func brief(text string) string {
	const most = 80
	if len(text) > most {
		for i := range text {
			if i >= most {
				return text[:i] + "…"
			}
		}
	}
	return text
}

func quote(text string) string { return sdk.Quote(brief(text)) }

// asString spares the copy of bytes that will not change again, which for a
// large record could pass the memory cap.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
