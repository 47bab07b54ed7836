package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gradebox/gradebox/reports"
)

// probeCases is how many cases a grader must fail, in every arm, to stop a run.
// A campaign with no more than that is simply graded.
const probeCases = 20

var errGraderWorks = errors.New("the grader gave a result")

// probe spares the user a long run of a grader that cannot work. Its records are
// spread over the cases in order of id, so that neither the files' order nor one
// hard family of cases decides.
func (d *Dataset) probe(ctx context.Context, pool *pool) error {
	// A bundle's failures are part of its claim, and are graded like the rest.
	if d.cases.Count <= probeCases || pool.grader.scale.WorstOnFailure || d.Campaign.Packed != nil {
		return nil
	}
	failures := make([]string, probeCases*len(d.arms))
	err := pool.inBatches(ctx, len(failures), func(_ context.Context, w *worker, first, end int) error {
		for i := first; i < end; i++ {
			arm, c := d.arms[i%len(d.arms)], i/len(d.arms)*d.cases.Count/probeCases
			record := int(arm.recordOf[c*arm.repeats]) - 1
			if record < 0 {
				continue
			}
			// Not cancelled by another worker's success, so that this sandbox stays fit for use.
			switch row, err := w.grade(ctx, arm, record, 0); {
			case err != nil:
				return err
			case row.Status == reports.OK:
				return errGraderWorks
			case row.Status != reports.Absent:
				failures[i] = fmt.Sprintf("On case %s of arm %q, its status is %v: %s", quote(d.cases.ID(c)), arm.name, row.Status, row.Note)
			}
		}
		return nil
	})
	if errors.Is(err, errGraderWorks) {
		return nil
	} else if err != nil {
		return err
	}
	failures = slices.DeleteFunc(failures, func(failure string) bool { return failure == "" })
	if len(failures) < probeCases {
		return nil
	}
	return d.Campaign.Errorf(pool.grader.at, "grader %q failed on each of the first %d records that it was given, so the run stopped. %s\n"+
		"Try it on one value with `gradebox try`. If the outputs are at fault, set on_failure = \"worst\"; if a cap is too low, raise it in [limits]",
		pool.grader.scale.Name, len(failures), failures[0])
}
