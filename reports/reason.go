package reports

import (
	"fmt"
	"math"
	"strings"

	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/statsgate"
)

// A judgement is one gate's verdict on one arm, with all that is needed to explain it.
type judgement struct {
	*analysis
	metric   *metric
	arm      int
	rule     statsgate.Rule
	estimate statsgate.Estimate
	verdict  statsgate.Verdict
	ground   statsgate.Ground
}

// reason explains the verdict in sentences that can stand alone.
func (j *judgement) reason() string {
	sentences := []string{j.finding()}
	if j.verdict == statsgate.Indeterminate {
		sentences = append(sentences, j.advice()...)
	}
	if j.estimate.Method == statsgate.Fixed && j.verdict != statsgate.Nominated && j.counts.Val == 0 {
		sentences = append(sentences, j.culprits()...)
	}
	if n := j.estimate.LeftOut; n > 0 {
		sentences = append(sentences, fmt.Sprintf("This leaves out %s for which no arm has this part.", prose.CountOf(n, "case")))
	}
	if j.metric.Recorded {
		sentences = append(sentences, "The scores are recorded, not recomputed.")
	}
	return strings.Join(sentences, " ")
}

func (j *judgement) finding() string {
	e, arm := &j.estimate, j.results.Arms[j.arm].Name
	on := "On " + j.metric.Name + ", "
	question := fmt.Sprintf("whether %s is %s on %s", arm, claim(j.rule), j.metric.Name)
	switch {
	case j.ground == statsgate.NothingComplete && e.Missing == 0:
		return fmt.Sprintf("There is no case to tell %s.", question)
	case j.ground == statsgate.NothingComplete:
		return fmt.Sprintf("No case is complete, so nothing tells %s: %s.", question, missingResults(e.Missing))
	case j.ground == statsgate.Identical && j.verdict == statsgate.Culled:
		return fmt.Sprintf("%s%s is not better than the baseline: their outputs and scores are identical on %s.", on, arm, prose.CountOf(e.Complete, "case"))
	case j.ground == statsgate.Identical:
		return fmt.Sprintf("%s%s and the baseline have identical outputs and scores on %s. That describes these cases only, with no error guarantee.", on, arm, prose.CountOf(e.Complete, "case"))
	case j.verdict == statsgate.Nominated:
		return fmt.Sprintf("%s%s is %s: %s.", on, arm, claim(j.rule), j.figures())
	case j.verdict == statsgate.Culled:
		return fmt.Sprintf("%s%s is %s: %s.", on, arm, j.refutation(), j.figures())
	case j.verdict == statsgate.Inconclusive && j.ground == statsgate.NoInterval:
		return fmt.Sprintf("With %s missing there is no interval to tell %s. Supply or regrade what is missing.", prose.CountOf(e.Missing, "result"), question)
	case j.verdict == statsgate.Inconclusive:
		return fmt.Sprintf("It is open %s: %s. Supply or regrade what is missing.", question, j.figures())
	case j.ground == statsgate.TooWide:
		return fmt.Sprintf("%s%s is %s, but not measured closely enough: %s, a half-width of %s where %s is allowed.",
			on, arm, claim(j.rule), j.figures(), figure(e.HalfWidth(), j.rule.HalfWidth), plain(j.rule.HalfWidth))
	case j.ground == statsgate.CaseMeanFails:
		return fmt.Sprintf("%s%s is %s over clusters, but not over cases: %s, while the plain mean of the cases is %s.",
			on, arm, claim(j.rule), j.figures(), j.show(e.CaseMean))
	}
	return fmt.Sprintf("%s cannot tell %s: %s.", prose.CountOf(e.Units, j.unit()), question, j.figures())
}

func (a *analysis) overdrawn() string {
	return fmt.Sprintf("The error budget is spent: these cases have been judged more often than looks = %d allows. A verdict takes new cases, or sealing again with more looks.", a.budget.Looks)
}

// claim is what a nomination asserts of the arm.
func claim(rule statsgate.Rule) string {
	size := plain(math.Abs(rule.Threshold))
	switch {
	case rule.Superiority && size == "0":
		return "better than the baseline"
	case rule.Superiority:
		return "better than the baseline by more than " + size
	case rule.Paired && size == "0":
		return "no worse than the baseline"
	case rule.Paired:
		return "no more than " + size + " worse than the baseline"
	case rule.Below:
		return "at or below " + plain(rule.Threshold)
	}
	return "at or above " + plain(rule.Threshold)
}

// refutation is what a cull asserts of the arm.
func (j *judgement) refutation() string {
	noWorse := statsgate.Rule{Below: j.rule.Below}
	worse := !noWorse.Clears(j.estimate.Lower) && !noWorse.Clears(j.estimate.Upper)
	switch size := plain(math.Abs(j.rule.Threshold)); {
	case j.rule.Superiority && !worse:
		return "not " + claim(j.rule)
	case j.rule.Superiority, j.rule.Paired && size == "0":
		return "worse than the baseline"
	case j.rule.Paired:
		return "more than " + size + " worse than the baseline"
	case j.rule.Below:
		return "above " + plain(j.rule.Threshold)
	}
	return "below " + plain(j.rule.Threshold)
}

// figures states the estimate and its interval.
func (j *judgement) figures() string {
	e := &j.estimate
	subject := "it scores "
	if j.rule.Paired {
		subject = "the difference is "
	}
	if reported(e.Value) == nil {
		return "the metric is undefined on them"
	}
	text := subject + j.show(e.Value)
	if j.counts.Clusters > 0 && j.metric.formula == nil {
		text += " as a mean over clusters"
	}
	ends, level := j.show(e.Lower)+" to "+j.show(e.Upper), plain(100*j.confidence())+"% interval "
	switch {
	case !e.HasInterval():
		return text + ", with no interval"
	case e.Method == statsgate.Fixed && e.Missing == 0:
		return text + " on these cases alone"
	case e.Method == statsgate.Fixed:
		return fmt.Sprintf("%s on the complete cases, and from %s on all, since %s", text, ends, missingResults(e.Missing))
	case e.Method.Approximate():
		level = "approximate " + level
	}
	if e.Missing > 0 {
		ends += ", allowing for " + prose.CountOf(e.Missing, "missing result")
	}
	return text + " (" + level + ends + ")"
}

// confidence is the interval's level, to as few digits as tell it from 100%.
func (j *judgement) confidence() float64 { return shorten(j.budget.Confidence, 1) }

// show writes a figure so that it falls on its true side of the threshold.
func (j *judgement) show(x float64) string {
	text := figure(x, j.rule.Threshold)
	if j.rule.Paired && statsgate.Round(x) > 0 {
		return "+" + text
	}
	return text
}

func (a *analysis) unit() string {
	if a.counts.Clusters > 0 {
		return "cluster"
	}
	return "case"
}
