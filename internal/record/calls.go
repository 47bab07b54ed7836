package record

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A recording makes calls until they, or a budget, run out.
type recording struct {
	Options
	dir string // where the command runs

	mutex   sync.Mutex // guards what follows
	file    *armFile
	result  *Result
	started int
}

var errNoCost = errors.New(`--max-cost cannot be kept, since the command reported no cost; have it print a line such as "gradebox: cost=0.002" on standard error`)

func (r *recording) run(ctx context.Context, calls []call) error {
	timed := ctx
	if r.MaxTime > 0 {
		var cancel func()
		timed, cancel = context.WithTimeout(ctx, r.MaxTime)
		defer cancel()
	}
	// One worker's fault stops new calls, but those under way are paid for, and finish.
	group, failed := errgroup.WithContext(timed)
	for range max(r.Jobs, 1) {
		group.Go(func() error {
			for failed.Err() == nil {
				next, ok := r.next(calls)
				if !ok {
					break
				}
				finished, err := r.call(timed, next)
				if timed.Err() != nil && finished == nil {
					break // cut short, so it is made again on resuming
				}
				if err == nil {
					err = r.finish(finished)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()
	if r.result.Finished < len(calls) && timed.Err() != nil {
		r.result.Spent = "--max-time"
	}
	return errors.Join(err, ctx.Err())
}

// next returns a call to make, if there is one and the budgets allow it.
func (r *recording) next(calls []call) (call, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case r.started == len(calls):
	case r.MaxCalls > 0 && r.started >= r.MaxCalls:
		r.result.Spent = "--max-calls"
	case r.MaxCost > 0 && r.result.Cost >= r.MaxCost*(1-1e-9): // ten costs of 0.1 add up to less than 1
		r.result.Spent = "--max-cost"
	default:
		r.started++
		return calls[r.started-1], true
	}
	return call{}, false
}

func (r *recording) finish(finished *line) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if err := r.file.add(finished); err != nil {
		return err
	}
	if r.result.Finished++; r.Progress != nil {
		r.Progress(r.result.Finished, r.result.Planned)
	}
	if finished.Output == nil {
		if r.result.Failed++; r.result.Failed == 1 {
			r.result.Failure = finished.Error
		}
	}
	if finished.Cost != nil {
		r.result.Cost += *finished.Cost
	} else if r.MaxCost > 0 && finished.Output != nil {
		return errNoCost
	}
	return nil
}
