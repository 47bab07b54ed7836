package runner

import (
	"bytes"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/reports"
)

// evidence gives reports what was graded.
type evidence struct{ *Dataset }

func (e evidence) Identical(armIndex, grader int) (bool, error) {
	g, baseline, arm := e.graders[grader], e.arms[0], e.arms[armIndex]
	if baseline.repeats != arm.repeats {
		return false, nil
	}
	ours, theirs := e.newFetcher(), e.newFetcher()
	for slot := range arm.recordOf {
		c := slot / arm.repeats
		if e.cases.Val != nil && !e.cases.Val[c] {
			continue
		}
		a, _, err := ours.fetch(g, arm, int(arm.recordOf[slot])-1, c, 0)
		if err != nil {
			return false, err
		}
		b, _, err := theirs.fetch(g, baseline, int(baseline.recordOf[slot])-1, c, 0)
		if err != nil || a[0].Kind != b[0].Kind || !bytes.Equal(a[0].Data, b[0].Data) {
			return false, err
		}
	}
	return true, nil
}

func (e evidence) Texts(c, armIndex, repeat, grader int) (reports.Texts, error) {
	values, err := e.seen(c, armIndex, repeat, grader)
	return reports.Texts{Output: string(values[0].Data), Expected: string(values[1].Data), Input: string(values[2].Data)}, err
}

func (d *Dataset) seen(c, armIndex, repeat, grader int) ([3]canon.Value, error) {
	arm, record := d.arms[armIndex], -1
	if repeat < arm.repeats {
		record = int(arm.recordOf[c*arm.repeats+repeat]) - 1
	}
	values, _, err := d.newFetcher().fetch(d.graders[grader], arm, record, c, 0)
	return values, err
}

// Record returns what a grader sees of one case in one arm. Cases are numbered as
// in [Dataset.Results]. Where the arm has no record, the output is absent.
func (d *Dataset) Record(c, arm, repeat, grader int) (graders.Input, error) {
	values, err := d.seen(c, arm, repeat, grader)
	return graders.Input{Output: values[0], Expected: values[1], Input: values[2]}, err
}
