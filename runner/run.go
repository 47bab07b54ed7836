package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/campaign"
)

// A Job is one run of a campaign into an output folder.
type Job struct {
	Options
	// Out is the output folder, "gradebox-out" by default.
	Out string
	// Fresh grades everything again, whatever work Out has saved.
	Fresh bool
	// Shard grades only some of the cases, and makes no report.
	Shard Shard
	// Merge takes the rows from these folders of finished shards, and grades nothing.
	Merge []string
	// Discard frees the copy of the outputs as soon as the reports are rendered, so that
	// its room serves for results.jsonl. The Outcome then has no records to show.
	Discard bool
	// Admit may refuse the campaign once it is read, before any grading.
	Admit func(*Dataset) error
	// Book wraps the step that makes the outcome's report, which is published
	// only if Book succeeds.
	Book func(outcome *Outcome, summarize func() error) error
}

// An Outcome is a finished run. Close it to free the records behind its results.
type Outcome struct {
	*Dataset
	Rows   *reports.Results
	Report *reports.Report // nil for a shard
	Graded int             // the rows graded now, rather than taken from saved work
}

// Run reads, grades and summarises a campaign, and writes its reports.
func Run(ctx context.Context, c *campaign.Campaign, job Job) (_ *Outcome, err error) {
	job.Out = cmp.Or(job.Out, "gradebox-out")
	folder, err := TakeFolderFor(c, job.Out)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if c.Packed != nil && c.Packed.Withheld > 0 {
		return nil, c.Errorf(campaign.Key{"packed", "withheld"}, "%d val cases were withheld from this bundle, so its verdict cannot be recomputed; `gradebox inspect --allow-claims` checks the rest", c.Packed.Withheld)
	}
	log := runLog{Started: time.Now(), Shard: job.Shard}
	d, err := Open(ctx, c, job.Options)
	if err != nil {
		return nil, err
	}
	outcome, err := d.finish(ctx, job, folder, &log)
	if fault := (*fs.PathError)(nil); errors.As(err, &fault) && fault.Op == "write" {
		err = fmt.Errorf("%w; free some space and run again, which goes on from the saved work", err)
	}
	if err != nil {
		return nil, errors.Join(c.Locate(err), d.Close())
	}
	return outcome, nil
}

func (d *Dataset) finish(ctx context.Context, job Job, folder *Folder, log *runLog) (_ *Outcome, err error) {
	log.lap("read")
	if job.Admit != nil {
		if err := job.Admit(d); err != nil {
			return nil, err
		}
	}
	g := d.newGrading()
	if g.shard = job.Shard; len(job.Merge) > 0 {
		err = g.merge(job.Merge)
	} else {
		err = g.resume(ctx, job.Out, job.Fresh)
	}
	if err != nil {
		return nil, err
	}
	log.lap("grade")
	outcome := &Outcome{Dataset: d, Rows: g.results, Graded: g.done}
	var storing errgroup.Group
	if len(job.Merge) == 0 {
		storing.Go(func() error { return g.store(job.Out) })
	}
	defer func() { _ = storing.Wait() }() // a fault in it was returned by summarize, if that ran
	summarize := func() (err error) {
		if job.Shard.Count == 0 {
			outcome.Report, err = folder.prepare(g.results, func() error {
				if !job.Discard {
					return nil
				}
				return d.records.Close()
			})
			log.lap("report")
		}
		return cmp.Or(err, storing.Wait(), log.write(folder, outcome), ctx.Err())
	}
	if job.Book != nil && job.Shard.Count == 0 {
		err = job.Book(outcome, summarize)
	} else {
		err = summarize()
	}
	if err != nil {
		return nil, err
	}
	return outcome, folder.Publish()
}
