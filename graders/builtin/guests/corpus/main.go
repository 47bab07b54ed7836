// The corpus module serves bleu and chrf.
package main

import (
	"github.com/gradebox/gradebox/graders/builtin/internal/corpus"
	"github.com/gradebox/gradebox/graders/sdk"
)

func init() { sdk.ServeSet(corpus.Graders) }

func main() {}
