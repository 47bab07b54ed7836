// The schema module serves json_schema.
package main

import (
	"github.com/gradebox/gradebox/graders/builtin/internal/schema"
	"github.com/gradebox/gradebox/graders/sdk"
)

func init() { sdk.ServeSet(schema.Graders) }

func main() {}
