package reports

import (
	"fmt"
	"math"

	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/statsgate"
)

// smallSuite is the most units for which a reason suggests method = "fixed".
const smallSuite = 300

// moreUnits returns about how many more units would settle an indeterminate
// verdict, or 0 if no number is likely to.
func (j *judgement) moreUnits() int {
	e := &j.estimate
	enoughButNoInterval := j.ground == statsgate.NoInterval && e.Units >= statsgate.MinUnits
	if j.verdict != statsgate.Indeterminate || j.ground == statsgate.CaseMeanFails || enoughButNoInterval {
		return 0
	}
	return roundUp(max(0, j.rule.UnitsToDecide(*e)-e.Units))
}

// advice says what would settle an indeterminate verdict.
func (j *judgement) advice() (sentences []string) {
	e, unit := &j.estimate, j.unit()
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	switch {
	case j.ground == statsgate.CaseMeanFails:
		say("More cases may not settle that: look at the largest clusters.")
		return sentences
	case j.ground == statsgate.NoInterval && e.Units < statsgate.MinUnits:
		say("The %s method needs at least %s.", e.Method, prose.CountOf(statsgate.MinUnits, unit))
	case j.ground == statsgate.NoInterval && reported(e.Plan.SD) == nil:
		say("The %s method needs a finite metric, even with any one %s left out.", e.Method, unit)
	case j.ground == statsgate.NoInterval:
		say("The %s method needs scores that vary, so more cases like these will not help.", e.Method)
	}
	if j.ground == statsgate.NoInterval && e.Method == statsgate.Padded {
		say("Declare a range to get an interval on any cases.")
	}
	if more := j.moreUnits(); more > 0 {
		say("About %s would decide it, if the estimate holds.", prose.CountOf(more, "more "+unit))
	} else if halving := e.Plan.UnitsForHalfWidth(e.Plan.HalfWidth(e.Units) / 2); e.HasInterval() && halving > 0 {
		say("The estimate is so near the threshold that no number of %ss may decide it; about %s would halve the interval.",
			unit, prose.CountOf(roundUp(halving-e.Units), "more "+unit))
	}
	if e.Units <= smallSuite && e.Method != statsgate.Fixed {
		say(`To judge these cases alone, with no claim about others, set method = "fixed".`)
	}
	return sentences
}

// culprits names the first cases that count against a fixed gate.
func (j *judgement) culprits() (sentences []string) {
	m, sample := j.metric, j.metric.sample(j.arm, j.deciding, j.rule.Paired)
	label, rule := "Failing", j.rule
	if rule.Paired {
		label, rule = "Worse", statsgate.Rule{Below: rule.Below}
	}
	var failing, missing caseList
	for i := range sample.Cases {
		switch score, gaps := sample.Case(i); {
		case gaps > 0:
			missing.add(j.results, i)
		case m.formula == nil && !math.IsNaN(score) && !rule.Clears(score):
			failing.add(j.results, i)
		}
	}
	if failing.count > 0 {
		if j.results.Graders[m.grader].Replay {
			failing.names[0] += j.firstNote(failing.first)
		}
		sentences = append(sentences, label+": "+firstFew(failing.names, failing.count)+".")
	}
	if missing.count > 0 {
		sentences = append(sentences, "Missing: "+firstFew(missing.names, missing.count)+".")
	}
	return sentences
}

// firstNote returns, in brackets, the note of a case's first repeat that fell short.
func (j *judgement) firstNote(index int) string {
	var row Row
	repeats := j.results.Arms[j.arm].Repeats
	for repeat := range repeats {
		if j.metric.column(j.arm).Get(index*repeats+repeat, &row); row.Score < 1 && len(row.Note) > 0 {
			return " (" + excerpt(row.Note, 200) + ")"
		}
	}
	return ""
}

// A caseList counts cases and names the first few.
type caseList struct {
	count, first int
	names        []string
}

func (l *caseList) add(r *Results, index int) {
	if l.count++; l.count == 1 {
		l.first = index
	}
	if l.count <= few {
		l.names = append(l.names, `case "`+excerpt(r.Cases.ID(index), 80)+`"`)
	}
}
