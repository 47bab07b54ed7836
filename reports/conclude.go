package reports

import (
	"fmt"
	"strings"

	"github.com/gradebox/gradebox/statsgate"
)

// conclude sets the run's verdict, reason and exit code from its arms'.
func (a *analysis) conclude(report *Report) {
	if a.gated == nil {
		report.Exit, report.Reason = a.ungated(&report.Arms[0])
		return
	}
	judged := report.Arms[min(1, len(report.Arms)-1):]
	var verdicts []statsgate.Verdict
	names := map[statsgate.Verdict][]string{}
	for _, arm := range judged {
		verdicts = append(verdicts, arm.Verdict)
		names[arm.Verdict] = append(names[arm.Verdict], arm.Name)
	}
	combine, policy := statsgate.Worst, "Every candidate must pass."
	if a.contested() != nil {
		combine, policy = statsgate.Best, "One nomination is enough."
	}
	report.Verdict = combine(verdicts...)
	report.Exit = report.Verdict.ExitCode()
	if len(judged) == 1 {
		report.Reason = a.armReason(&judged[0])
		return
	}
	var tallies []string
	for _, verdict := range []statsgate.Verdict{statsgate.Nominated, statsgate.Culled, statsgate.Inconclusive, statsgate.Indeterminate} {
		if arms := names[verdict]; arms != nil {
			tallies = append(tallies, fmt.Sprintf("%d %s (%s)", len(arms), verdict, firstFew(arms, len(arms))))
		}
	}
	report.Reason = fmt.Sprintf("Of %d candidates: %s. %s", len(judged), strings.Join(tallies, ", "), policy)
}

// armReason gives the reason of the first gate that shares the arm's verdict.
func (a *analysis) armReason(arm *ArmReport) string {
	if arm.Verdict == statsgate.Nominated && len(a.gated) > 1 {
		return fmt.Sprintf("%s passes each of the %d gates.", arm.Name, len(a.gated))
	}
	for _, m := range a.gated {
		if decision := arm.Gates[m.Name]; decision.Verdict == arm.Verdict {
			return decision.Reason
		}
	}
	return ""
}

// ungated concludes a run with one arm and no gate.
func (a *analysis) ungated(arm *ArmReport) (exit int, reason string) {
	missing := 0
	for _, g := range a.results.Graders {
		missing += arm.Metrics[g.Name].Missing
		if arm.Train != nil {
			missing += arm.Train.Metrics[g.Name].Missing
		}
	}
	switch {
	case a.counts.Total == 0:
		return 2, "There are no cases."
	case missing > 0:
		return 2, "There is no gate, and so no verdict, but the figures are incomplete: " + missingResults(missing) + "."
	}
	return 0, "There is no gate, and so no verdict. For one, add a second arm, or a gate with at_least or at_most."
}

func (a *analysis) warnings(report *Report) []Warning {
	warnings := []Warning{}
	warn := func(code, format string, args ...any) {
		warnings = append(warnings, Warning{code, fmt.Sprintf(format, args...)})
	}
	if n := a.counts.Clusters; n > 0 && n < statsgate.MinUnits {
		warn("few_clusters", "Each cluster counts once, so the intervals rest on only %s. If the cases are independent and you want a breakdown, name the field group, not cluster.",
			counted(n, "cluster"))
	}
	if report.RankedBy != "" {
		warn("ranking", "Ranks follow the estimates of %s. Candidates were not tested against each other, so beating the baseline does not make one the best.", report.RankedBy)
	}
	if all := len(a.results.Cases.Group.Names); all > MaxGroups {
		warn("groups_omitted", "Only the %s largest of %s are broken down. Every case still counts in the totals.", thousands(MaxGroups), counted(all, "group"))
	}
	if a.results.Cases.Val != nil && a.counts.Val == 0 {
		warn("no_val", "The cases have a split, but none is val, so the train cases decide.")
	}
	return warnings
}
