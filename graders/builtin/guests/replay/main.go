// The replay module serves replay.
package main

import (
	"github.com/gradebox/gradebox/graders/builtin/replay"
	"github.com/gradebox/gradebox/graders/sdk"
)

func init() { sdk.ServeSet(replay.Graders) }

func main() {}
