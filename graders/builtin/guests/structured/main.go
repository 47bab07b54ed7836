// The structured module serves json_match and set_match.
package main

import (
	"github.com/gradebox/gradebox/graders/builtin/internal/structured"
	"github.com/gradebox/gradebox/graders/sdk"
)

func init() { sdk.ServeSet(structured.Graders) }

func main() {}
