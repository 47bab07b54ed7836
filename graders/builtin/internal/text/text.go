// Package text holds the built-in graders that read an answer from a text.
package text

import "github.com/gradebox/gradebox/graders/sdk"

// Graders holds the package's graders by name.
var Graders = sdk.Set{"value": newValue}
