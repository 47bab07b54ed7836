package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/reports/internal/view"
	"github.com/gradebox/gradebox/statsgate"
)

// An Outcome is a set of things that can be said of an arm's score on one case.
type Outcome uint8

// The outcomes. Only Shortfall can hold together with another.
const (
	Loss      Outcome = 1 << iota // worse than the baseline's
	Shortfall                     // on the wrong side of at_least or at_most; for a lone arm with no gate, not the best score
	Missing                       // a repeat has no score
	Win                           // better than the baseline's
)

var outcomes = [...]Outcome{Loss, Shortfall, Missing, Win}

// String names the first outcome in the set, or is empty.
func (o Outcome) String() string {
	for i, name := range [...]string{"loss", "shortfall", "missing", "win"} {
		if o&outcomes[i] != 0 {
			return name
		}
	}
	return ""
}

// A caseJudge says how one arm did on one metric, case by case.
type caseJudge struct {
	results     *Results
	metric      *Metric
	arm, grader int
	scale       view.Scale
	reduce      statsgate.Reduce
	scores      []*series // of each arm; nil where it never returned the part
	better      float64   // 1 if higher is better, else -1
	bar, side   float64   // a score falls short if side*(bar-score) > 0
}

func (p presenter) judge(m *Metric, arm int) *caseJudge {
	j := &caseJudge{results: p.results, metric: m, arm: arm, scale: p.format(m).scale, better: 1}
	j.grader = slices.IndexFunc(p.results.Graders, func(g Grader) bool { return g.Name == m.Grader })
	j.reduce, _ = statsgate.ParseReduce(m.Reduce) // Summarize wrote it
	for _, a := range p.results.Arms {
		column := a.Columns[j.grader]
		scores := &column.scores
		if m.Part != "" {
			scores = nil
			if i, found := column.findPart(m.Part); found {
				scores = &column.parts[i].series
			}
		}
		j.scores = append(j.scores, scores)
	}
	best := 1
	if m.Better == "lower" {
		j.better, best = -1, 0
	}
	if decision, gated := p.report.Arms[arm].Gates[m.Name]; gated && isAbsolute(m) {
		j.bar, j.side = decision.Threshold, 1
		if decision.Side == "below" {
			j.side = -1
		}
	} else if len(p.report.Arms) == 1 && m.Range != nil {
		j.bar, j.side = m.Range[best], j.better
	}
	return j
}

// repeatScore is NaN for a missing result.
func (j *caseJudge) repeatScore(arm, caseIndex, repeat int) float64 {
	if j.scores[arm] == nil {
		return math.NaN()
	}
	return j.scores[arm].at(caseIndex*j.results.Arms[arm].Repeats + repeat)
}

// score reduces a case's repeats. It is NaN if any is missing.
func (j *caseJudge) score(arm, caseIndex int) float64 {
	repeats, sum := j.results.Arms[arm].Repeats, 0.0
	for repeat := range repeats {
		sum += j.repeatScore(arm, caseIndex, repeat)
	}
	if repeats == 1 || math.IsNaN(sum) {
		return sum
	}
	return j.reduce.Of(sum, repeats)
}

// outcome also returns how far the score is from the baseline's, or else from the bar.
func (j *caseJudge) outcome(caseIndex int) (o Outcome, gap float64) {
	score := j.score(j.arm, caseIndex)
	if math.IsNaN(score) {
		if j.applies(caseIndex) {
			return Missing, 0
		}
		return 0, 0
	}
	if short := j.side * (j.bar - score); short > 0 && statsgate.Round(short) > 0 {
		o, gap = Shortfall, short
	}
	if j.arm > 0 {
		baseline := j.score(0, caseIndex)
		switch j.better * float64(statsgate.Change(score, baseline)) {
		case +1:
			return o | Win, math.Abs(score - baseline)
		case -1:
			return o | Loss, math.Abs(score - baseline)
		}
	}
	return o, gap
}

// applies is false for a part that the grader left out of this case for every arm.
func (j *caseJudge) applies(caseIndex int) bool {
	if j.metric.Part == "" {
		return true
	}
	for arm, a := range j.results.Arms {
		for repeat := range a.Repeats {
			failed := arm == j.arm && a.Columns[j.grader].Status(caseIndex*a.Repeats+repeat) != OK
			if failed || !math.IsNaN(j.repeatScore(arm, caseIndex, repeat)) {
				return true
			}
		}
	}
	return false
}

// describe puts a case into words, without its texts. Of each arm's repeats it takes the one
// that best shows the outcome.
func (j *caseJudge) describe(caseIndex int, o Outcome) view.Case {
	c := j.heading(caseIndex, o)
	toward := -j.better
	switch o {
	case Win:
		toward = j.better
	case Shortfall:
		toward = -j.side
	}
	c.Own = j.caseSide(j.arm, caseIndex, toward)
	if j.arm > 0 && o != Shortfall {
		c.Baseline = new(j.caseSide(0, caseIndex, -toward))
	}
	return c
}

func (j *caseJudge) heading(caseIndex int, o Outcome) view.Case {
	cases := &j.results.Cases
	c := view.Case{ID: string(cases.ID(caseIndex)), Metric: metricLabel(j.metric), Outcome: o.String()}
	if cases.Group.Index != nil {
		c.Group = cases.Group.Names[cases.Group.Index[caseIndex]]
	}
	return c
}

// listedRepeats is how many of a case's repeats have their scores spelled out.
const listedRepeats = 20

// caseSide shows the first missing repeat, or else the one whose score lies furthest toward.
func (j *caseJudge) caseSide(arm, caseIndex int, toward float64) view.Side {
	repeats, chosen := j.results.Arms[arm].Repeats, 0
	for repeat := range repeats {
		score := j.repeatScore(arm, caseIndex, repeat)
		if math.IsNaN(score) {
			chosen = repeat
			break
		}
		if toward*(score-j.repeatScore(arm, caseIndex, chosen)) > 0 {
			chosen = repeat
		}
	}
	side := j.repeatSide(arm, caseIndex, chosen, j.score(arm, caseIndex))
	if repeats > 1 {
		scores := make([]string, min(repeats, listedRepeats))
		for repeat := range scores {
			scores[repeat] = j.brief(j.repeatScore(arm, caseIndex, repeat))
		}
		if repeats > listedRepeats {
			scores = append(scores, "…")
		}
		side.Repeats = fmt.Sprintf("Repeat %d is shown. Repeats 0 to %d scored %s.", chosen, repeats-1, strings.Join(scores, ", "))
	}
	return side
}

// repeatSide shows one row, under the given score.
func (j *caseJudge) repeatSide(arm, caseIndex, repeat int, score float64) view.Side {
	a := &j.results.Arms[arm]
	var row Row
	a.Columns[j.grader].Get(caseIndex*a.Repeats+repeat, &row)
	side := view.Side{Arm: shortName(a.Name), Repeat: repeat, Status: row.Status.String(), Result: j.brief(score), Note: string(row.Note)}
	if !math.IsNaN(score) {
		side.Score = &score
	}
	if row.Status != OK {
		side.Result += " (" + side.Status + ")"
	}
	return side
}

func (j *caseJudge) brief(score float64) string {
	if math.IsNaN(score) {
		return view.NotAssessed
	}
	return j.scale.Brief(score)
}

// addTexts fetches what was graded.
func (j *caseJudge) addTexts(c *view.Case, caseIndex int) error {
	if j.results.Evidence == nil {
		return nil
	}
	texts, err := j.results.Evidence.Texts(caseIndex, j.arm, c.Own.Repeat, j.grader)
	c.Input, c.Expected, c.Own.Output = texts.Input, texts.Expected, texts.Output
	if err == nil && c.Baseline != nil {
		texts, err = j.results.Evidence.Texts(caseIndex, 0, c.Baseline.Repeat, j.grader)
		c.Baseline.Output = texts.Output
	}
	return err
}
