package graders

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
)

// Info is what a grader declares about itself.
type Info struct {
	Name    string // as the module declares it, else "reactor" or "command"
	Builtin bool   // judged by the grader's bytes, whatever it calls itself

	// A field that a grader does not take need not be read. One that it needs
	// must be in the campaign.
	TakesExpected, NeedsExpected bool
	TakesInput, NeedsInput       bool

	Recorded       bool        // the score is copied from the record, not measured
	Replay         bool        // a golden replay
	OnFailureWorst bool        // by default, a crash or a cap is the output's fault
	Range          *[2]float64 // the lowest and highest score, if declared
	Corpus         string      // the formula for summed Counts, if a corpus metric
	Parts          []string    // the parts that it declares; results may hold others
}

// parseInfo reads a module's reply to configure, which may be empty.
func parseInfo(declaration []byte) (Info, error) {
	declared := struct {
		Name           string      `json:"name"`
		Expected       string      `json:"expected"`
		Input          string      `json:"input"`
		Recorded       bool        `json:"recorded"`
		Replay         bool        `json:"replay"`
		OnFailureWorst bool        `json:"on_failure_worst"`
		Range          *[2]float64 `json:"range"`
		Corpus         string      `json:"corpus"`
		Parts          []string    `json:"parts"`
	}{Expected: "optional", Input: "optional"}
	var err error
	if len(declaration) > 0 {
		err = json.Unmarshal(declaration, &declared, json.RejectUnknownMembers(true))
	}
	for _, use := range []string{declared.Expected, declared.Input} {
		if use != "required" && use != "optional" && use != "unused" {
			err = errors.New(`expected and input must each be "required", "optional" or "unused"`)
		}
	}
	if r := declared.Range; r != nil && r[0] >= r[1] {
		err = errors.New("a range goes from the lowest score to the highest")
	}
	if len(declared.Parts) > maxParts {
		err = errTooManyParts
	}
	if err != nil {
		return Info{}, fmt.Errorf("the module's description of itself is invalid (see docs/abi.md): %w", err)
	}
	return Info{
		Name:          cmp.Or(declared.Name, "reactor"),
		TakesExpected: declared.Expected != "unused", NeedsExpected: declared.Expected == "required",
		TakesInput: declared.Input != "unused", NeedsInput: declared.Input == "required",
		Recorded: declared.Recorded, Replay: declared.Replay, OnFailureWorst: declared.OnFailureWorst,
		Range: declared.Range, Corpus: declared.Corpus, Parts: declared.Parts,
	}, nil
}
