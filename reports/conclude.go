package reports

import (
	"fmt"
	"strings"

	"github.com/gradebox/gradebox/reports/prose"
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
	if a.results.Overdrawn {
		report.Reason = "The error budget is spent."
		return
	}
	if len(judged) == 1 {
		report.Reason = a.headline(&judged[0])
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

// headline sums up an arm's verdict by the gates that share it.
func (a *analysis) headline(arm *ArmReport) string {
	var claims, names []string
	for _, m := range a.gated {
		decision, claimed := arm.Gates[m.Name], claim(m.rule())+" on "+m.Name
		if decision.Identical {
			claimed = "identical to the baseline on " + m.Name + " in these cases, with no error guarantee"
		}
		if decision.Verdict == arm.Verdict {
			claims, names = append(claims, claimed), append(names, m.Name)
		}
	}
	switch arm.Verdict {
	case statsgate.Nominated:
		return fmt.Sprintf("%s is %s.", arm.Name, strings.Join(claims, ", and "))
	case statsgate.Culled:
		return fmt.Sprintf("%s fails the gate on %s.", arm.Name, strings.Join(names, " and on "))
	case statsgate.Inconclusive:
		return fmt.Sprintf("Too much is missing to tell whether %s is %s.", arm.Name, claims[0])
	}
	return fmt.Sprintf("These cases do not settle the gate on %s for %s.", strings.Join(names, " or on "), arm.Name)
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
			prose.CountOf(n, "cluster"))
	}
	if report.RankedBy != "" {
		warn(rankingWarning, "Ranks follow the estimates of %s. Candidates were not tested against each other, so beating the baseline does not make one the best.", report.RankedBy)
	}
	if all, shown := len(a.results.Cases.Group.Names), len(a.groups); all > shown {
		warn("groups_omitted", "Only the %s largest of %s are broken down. Every case still counts in the totals.", prose.Count(shown), prose.CountOf(all, "group"))
	}
	var unused []string
	valOnly := 0
	for _, m := range a.metrics {
		if m.ValOnly {
			valOnly++
		}
		if m.neverApplies() {
			unused = append(unused, m.Name)
		}
	}
	if unused != nil {
		warn("unused_parts", "No case has a score for %s, which therefore counts for nothing. Check the grader's options for a misspelt path.", firstFew(unused, len(unused)))
	}
	if valOnly > 0 {
		warn("val_parts", "Not shown: %s that only val cases have, since a name could give a case away. See report.json, or gate a part to show it.", prose.CountOf(valOnly, "part"))
	}
	if a.results.Cases.Val != nil && a.counts.Val == 0 {
		warn("no_val", "The cases have a split, but none is val, so the train cases decide.")
	}
	return warnings
}
