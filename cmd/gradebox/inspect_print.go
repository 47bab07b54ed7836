package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/internal/bundle"
	"github.com/gradebox/gradebox/reports/prose"
)

// printInspection prints what was checked. The fault itself goes to standard error.
func printInspection(c *cli.Context, in *bundle.Inspection, fault error) error {
	if c.Bool("json") {
		return printInspectionJSON(c, in, fault)
	}
	if len(in.Passed) == 0 {
		return nil
	}
	var b strings.Builder
	line := func(format string, args ...any) {
		b.WriteString(strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(prose.Printable(fmt.Sprintf(format, args...))) + "\n")
	}
	line("Bundle %s", in.ID)
	for step := bundle.Step(1); step <= bundle.StepClaims; step++ {
		outcome := "not checked"
		if int(step) <= len(in.Passed) {
			outcome = in.Passed[step-1]
		} else if step == in.Failed && bundle.Refused(fault) {
			outcome = "FAILED"
		}
		line("  %d %-10s %s", step, bundle.StepName(step), outcome)
	}
	if in.Fingerprint != "" {
		line("Fingerprint %s", in.Fingerprint)
		line("Baseline    %s", in.Arms[0].Digest)
		line("Graders")
		for _, grader := range in.Graders {
			kind := "custom"
			if grader.Builtin {
				kind = "built-in " + grader.Use
			}
			line("  %s: %s", grader.Name, strings.TrimSpace(kind+" "+grader.Options))
		}
		line("Gates")
		for _, gate := range in.Gates {
			line("  %s: %s", gate.Metric, gate.Rule)
		}
		if len(in.Gates) == 0 {
			line("  none")
		}
	}
	if len(in.Caveats) > 0 {
		line("Caveats")
	}
	for _, caveat := range in.Caveats {
		line("  - %s", caveat.Message)
	}
	if in.Report != nil {
		line("Reproduced: the verdict is %s", cmp.Or(in.Verdict(), "null"))
		line("")
	} else if fault == nil || in.Failed == bundle.StepClaims {
		line("No verdict was recomputed. The bundle claims: %s", cmp.Or(in.Claim, "null"))
	}
	if _, err := fmt.Fprint(c.App.Writer, b.String()); err != nil || in.Report == nil {
		return err
	}
	return printTable(c, in.Report, in.Results)
}

func printInspectionJSON(c *cli.Context, in *bundle.Inspection, fault error) error {
	orNull := func(text string) *string {
		if text == "" {
			return nil
		}
		return &text
	}
	document := map[string]any{
		"id": orNull(in.ID), "claim": in.Claim, "verdict": in.Verdict(), "caveats": in.Caveats,
		"reproduced": in.Report != nil, "checked": in.Passed, "step": nil, "error": nil,
		"fingerprint": orNull(in.Fingerprint), "arms": in.Arms, "graders": in.Graders, "gates": in.Gates, "withheld": in.Withheld,
		"key": orNull(in.Key), "signer": orNull(in.Signer),
	}
	if fault != nil {
		document["error"] = fault.Error()
	}
	if in.Failed != 0 {
		document["step"] = in.Failed
	}
	text, err := json.Marshal(document, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, prose.PrintableJSON(string(text)))
	return err
}
