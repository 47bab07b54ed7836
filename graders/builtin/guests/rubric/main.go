// The rubric module serves rubric, and so holds every grader that a check can use.
package main

import (
	"github.com/gradebox/gradebox/graders/builtin/internal/rubric"
	"github.com/gradebox/gradebox/graders/sdk"
)

func init() { sdk.ServeSet(rubric.Graders) }

func main() {}
