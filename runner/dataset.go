// Package runner reads a campaign's records, joins them by id and grades them
// on every core.
//
// [Run] does the whole job. It is [Open], which reads every input and finds
// every fault in it, then [Dataset.Grade], then [reports.Summarize].
package runner

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/runner/internal/spool"
)

// Options say how to do the work. Only Unread changes a result.
type Options struct {
	// Jobs is the most workers to use; zero means one for each core.
	Jobs int
	// MaxMemory lowers the number of workers until their caps fit in it. Zero
	// means the memory of the machine or its cgroup.
	MaxMemory campaign.Size
	// Ceiling is the most that a packed campaign may ask for. Its zero caps are
	// those of [DefaultCeiling].
	Ceiling campaign.Limits
	// Unread says which arms to leave out, for a look at the cases or the
	// fingerprint before those arms exist. They have no digest and no rows.
	Unread func(arm int) bool
	// KeepInput reads each case's input even if no grader or program takes it.
	KeepInput bool
	// Stdin is what the path "-" reads.
	Stdin io.Reader
	// Progress is told how many rows have been graded, and of how many.
	Progress func(done, total int)
	// Note is told what the user should know, but is no fault.
	Note func(message string)
}

func (o Options) withDefaults() Options {
	o.Jobs = cmp.Or(max(o.Jobs, 0), runtime.GOMAXPROCS(0))
	o.Ceiling = o.Ceiling.Or(DefaultCeiling)
	if o.Progress == nil {
		o.Progress = func(int, int) {}
	}
	if o.Note == nil {
		o.Note = func(string) {}
	}
	return o
}

// A Dataset is a campaign with its graders loaded and its records joined. It
// keeps its own copy of the records, so it is unharmed if their files change.
type Dataset struct {
	Campaign *campaign.Campaign

	options     Options
	graders     []*grader
	cases       *caseTable
	arms        []*armTable
	armFields   []string // the fields that each record in records holds, sorted
	records     *spool.Spool
	sums        *spool.Spool // of the records, until the arms have their digests
	needsInput  bool         // for something other than a grader
	fingerprint string
}

// How much record text stays in memory. Cases get more, as they are read out of order.
const (
	caseMemory   = 24 << 20
	recordMemory = 4 << 20
)

// Open loads a campaign's graders and reads all of its records.
func Open(ctx context.Context, c *campaign.Campaign, options Options) (*Dataset, error) {
	// The settings are checked before the records are read, and again once the repeats are known.
	return open(ctx, c, options, (*Dataset).loadGraders, (*Dataset).loadPrograms, (*Dataset).checkSettings,
		(*Dataset).join, (*Dataset).checkSettings, (*Dataset).runPrograms, (*Dataset).identify)
}

func open(ctx context.Context, c *campaign.Campaign, options Options, steps ...func(*Dataset, context.Context) error) (_ *Dataset, err error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	d := &Dataset{
		Campaign:   c,
		options:    options.withDefaults(),
		cases:      &caseTable{values: spool.New(caseMemory)},
		records:    spool.New(recordMemory),
		sums:       spool.New(recordMemory),
		needsInput: options.KeepInput,
	}
	defer func() {
		if err != nil {
			_ = d.Close()
		}
	}()
	for i, arm := range c.Arms {
		d.arms = append(d.arms, &armTable{name: arm.Name, sums: sumList{spool: d.sums}, unread: options.Unread != nil && options.Unread(i)})
	}
	for _, step := range steps {
		if err := step(d, ctx); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *Dataset) checkSettings(context.Context) error {
	return d.Campaign.Locate(d.Results().Check())
}

// Close frees the graders and the copy of the records.
func (d *Dataset) Close() error {
	err := errors.Join(d.cases.values.Close(), d.records.Close(), d.sums.Close())
	for _, g := range d.graders {
		err = errors.Join(err, g.Close())
	}
	for _, arm := range d.arms {
		if arm.program != nil {
			err = errors.Join(err, arm.program.Close())
		}
	}
	return err
}

// Fingerprint identifies what is measured: the cases, graders, caps, gates and engine.
func (d *Dataset) Fingerprint() string { return d.fingerprint }

// Grader returns one of the campaign's graders, loaded.
func (d *Dataset) Grader(i int) *graders.Grader { return d.graders[i].Grader }

// Results returns all that is known before grading: the cases, the settings and
// the arms' digests. Its arms have no columns yet, and its evidence lasts until Close.
func (d *Dataset) Results() *reports.Results {
	results := &reports.Results{
		Name:        d.Campaign.Name,
		Fingerprint: d.fingerprint,
		Cases:       d.cases.Cases,
		Gates:       d.Campaign.Gates,
		Stats:       d.Campaign.Stats,
		Evidence:    evidence{d},
	}
	for _, g := range d.graders {
		results.Graders = append(results.Graders, g.scale)
	}
	for _, arm := range d.arms {
		results.Arms = append(results.Arms, reports.Arm{Name: arm.name, Digest: arm.digest, Repeats: arm.repeats})
	}
	return results
}
