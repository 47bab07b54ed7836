package text

import (
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/internal/substring"
	"github.com/gradebox/gradebox/graders/sdk"
)

const controlSequence = "\x1b["

// uncoloured returns a program's output without its terminal codes, whose own
// digits and letters would be read as its answer.
func uncoloured(output sdk.Value) sdk.Value {
	if !substring.Contains(output.Data, controlSequence[:1]) {
		return output
	}
	var plain strings.Builder
	for rest, found := output.Data, true; found; {
		var before string
		before, rest, found = strings.Cut(rest, controlSequence)
		plain.WriteString(before)
		// Parameters, then one final character.
		if rest = strings.TrimLeft(rest, "0123456789:;?"); rest != "" && '@' <= rest[0] && rest[0] <= '~' {
			rest = rest[1:]
		}
	}
	return sdk.String(plain.String())
}
