package main

import (
	"os"

	"github.com/gradebox/gradebox/graders/runtimes"
)

func init() {
	scriptConditions["runtimes"] = runtimes.Built
	// Scripts have another home folder, so they are told where the runtimes are.
	if _, set := os.LookupEnv("GRADEBOX_RUNTIMES"); !set {
		_ = os.Setenv("GRADEBOX_RUNTIMES", runtimes.Dir()) // the name is valid
	}
}
