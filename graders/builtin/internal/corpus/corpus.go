// Package corpus holds the translation metrics. Their graders give each segment
// the additive counts from which statsgate computes the corpus score, and the
// segment's own score for display. Both agree with sacreBLEU 2.
package corpus

import (
	"strings"
	"unicode"

	"github.com/gradebox/gradebox/graders/builtin/internal/wrapped"
	"github.com/gradebox/gradebox/graders/sdk"
)

// Graders holds the package's graders by name.
var Graders = sdk.Set{"bleu": newBLEU, "chrf": newCHRF}

// A metric scores one segment against its references.
type metric func(output string, references []string) sdk.Result

func newGrader(formula string, options *sdk.Options, score metric) sdk.Grader {
	ignoreCase := options.Bool("ignore_case", false)
	references := make([]string, 0, 8)
	grade := func(record sdk.Record) sdk.Result {
		if references = appendReferences(references[:0], record.Expected); len(references) == 0 {
			return sdk.Missing("expected must be a reference text or a list of them")
		}
		if wrapped.IsStructured(record.Output) {
			return wrapped.Structured
		}
		output := wrapped.Unwrap(record.Output).Data
		if ignoreCase {
			output = lower(output)
			for i := range references {
				references[i] = lower(references[i])
			}
		}
		return score(output, references)
	}
	// A long segment, so that the scratch memory is in the snapshot.
	long := sdk.String(strings.Repeat("Made-up words, 12.5 of them. ", 40))
	return sdk.Grader{
		Info:   sdk.Info{NeedsExpected: true, Corpus: formula, Range: &[2]float64{0, 100}},
		Grade:  grade,
		WarmUp: []sdk.Record{{Output: long, Expected: long}},
	}
}

// appendReferences appends nothing if expected is unusable. A null in a list is
// a reference that this segment lacks.
func appendReferences(dst []string, expected sdk.Value) []string {
	switch {
	case expected.Empty() || expected.IsObject():
		return dst
	case !expected.IsList():
		return append(dst, expected.Data)
	}
	references := dst
	for item := range expected.Items() {
		if item.IsList() || item.IsObject() {
			return dst
		}
		if !item.Empty() {
			references = append(references, item.Data)
		}
	}
	return references
}

// lower is Python's str.lower, which knows the dotted İ and the final sigma.
func lower(text string) string {
	if !strings.ContainsAny(text, "İΣ") {
		return strings.ToLower(text)
	}
	runes := []rune(strings.ReplaceAll(text, "İ", "i\u0307"))
	for i, r := range runes {
		if r == 'Σ' && casedNext(runes, i, -1) && !casedNext(runes, i, +1) {
			runes[i] = 'ς'
		}
	}
	return strings.ToLower(string(runes))
}

// casedNext reports whether a letter with case comes next to runes[i] in a
// direction, marks and apostrophes apart.
func casedNext(runes []rune, i, direction int) bool {
	for i += direction; 0 <= i && i < len(runes); i += direction {
		if r := runes[i]; !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) && !strings.ContainsRune("'.:··‘’", r) {
			return unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lt)
		}
	}
	return false
}
