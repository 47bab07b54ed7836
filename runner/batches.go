package runner

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// inBatches shares count items among the pool's workers. Each worker's batches grow while
// they are quick, so that cheap items cost no locking and slow ones spread evenly.
func (p *pool) inBatches(ctx context.Context, count int, do func(ctx context.Context, w *worker, first, end int) error) error {
	const quick, most = 2 * time.Millisecond, 1024
	group, groupCtx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	work := func() error {
		w, err := p.take(groupCtx)
		if err != nil {
			return err
		}
		defer p.give(w)
		for size := 1; groupCtx.Err() == nil; {
			end := int(taken.Add(int64(size)))
			if end-size >= count {
				break
			}
			start := time.Now()
			if err := do(groupCtx, w, end-size, min(end, count)); err != nil {
				return err
			}
			if spent := time.Since(start); spent < quick {
				size = min(2*size, most)
			} else if spent > 10*quick {
				size = max(size/4, 1)
			}
		}
		return nil
	}
	for range min(p.size, count) {
		group.Go(work)
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
