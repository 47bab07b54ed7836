package runner

import (
	"context"
	"iter"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// batches yields the ranges, first to end, that fall to one worker.
type batches = iter.Seq2[int, int]

// inBatches shares count items among workers. Each worker's batches grow while
// they are quick, so that cheap items cost no locking and slow ones spread evenly.
func inBatches(ctx context.Context, workers, count int, work func(context.Context, batches) error) error {
	const quick, most = 2 * time.Millisecond, 1024
	group, groupCtx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	take := func(yield func(first, end int) bool) {
		for size := 1; groupCtx.Err() == nil; {
			end := int(taken.Add(int64(size)))
			start := time.Now()
			if end-size >= count || !yield(end-size, min(end, count)) {
				return
			}
			if spent := time.Since(start); spent < quick {
				size = min(2*size, most)
			} else if spent > 10*quick {
				size = max(size/4, 1)
			}
		}
	}
	for range min(workers, count) {
		group.Go(func() error { return work(groupCtx, take) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
