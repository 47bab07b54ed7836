// The text module serves number, value and the graders that compare texts.
package main

import (
	"github.com/gradebox/gradebox/graders/builtin/internal/text"
	"github.com/gradebox/gradebox/graders/sdk"
)

func init() { sdk.ServeSet(text.Graders) }

func main() {}
