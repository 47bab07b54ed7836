package runner

import (
	"context"
	"runtime"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/internal/spool"
	"github.com/gradebox/gradebox/runner/internal/work"
)

// A worker grades records with one grader, on one goroutine at a time.
type worker struct {
	grader  *grader
	sandbox *graders.Worker
	fetcher *fetcher
	row     reports.Row
	frame   work.Frame
	cases   []int32 // of the batch in hand
}

// grade returns a record's row, valid until the next call.
func (w *worker) grade(ctx context.Context, arm *armTable, record int, until spool.Ref) (*reports.Row, error) {
	values, extra, err := w.fetcher.fetch(w.grader, arm, record, int(arm.slotOf[record])/arm.repeats, until)
	if err != nil {
		return nil, err
	}
	if values[0].Empty() {
		w.row = noOutput(extra)
		return &w.row, nil
	}
	result, err := w.sandbox.Grade(ctx, graders.Input{Output: values[0], Expected: values[1], Input: values[2]})
	if err != nil {
		return nil, err
	}
	w.grader.setRow(&w.row, result)
	return &w.row, nil
}

// A fetcher gathers what a grader sees of a record, for one goroutine.
type fetcher struct {
	records *spool.Reader
	cases   [3]*spool.Reader // one for each field, so that all three values stay valid
	fields  int
}

func (d *Dataset) newFetcher() *fetcher {
	cases := d.cases.values
	return &fetcher{d.records.Reader(), [3]*spool.Reader{cases.Reader(), cases.Reader(), cases.Reader()}, len(d.armFields)}
}

// fetch returns the output, expected value and input of a case's record, and what
// the record holds besides its fields. A negative record stands for none.
func (f *fetcher) fetch(g *grader, arm *armTable, record, c int, until spool.Ref) (values [3]canon.Value, extra []canon.Value, err error) {
	var own []canon.Value
	if record >= 0 {
		held, err := f.records.Read(arm.refs[record], until)
		if err != nil {
			return values, nil, err
		}
		own, extra = held.Values, held.Values[f.fields:]
	}
	for i, field := range g.fields() {
		if !field.inArm {
			if values[i], err = field.column.value(f.cases[i], c); err != nil {
				return values, nil, err
			}
		} else if own != nil && !own[field.index].Empty() {
			values[i] = own[field.index]
		}
	}
	return values, extra, nil
}

// A pool lends one grader's workers, and makes them only as they are needed.
type pool struct {
	dataset *Dataset
	grader  *grader
	size    int
	mutex   sync.Mutex
	idle    []*worker
}

func (d *Dataset) newPool(g *grader) *pool {
	return &pool{dataset: d, grader: g, size: d.workersFor(g.limits.Memory)}
}

// workersFor returns how many sandboxes may run at once, if each reaches its cap.
func (d *Dataset) workersFor(memoryCap uint64) int {
	budget := uint64(d.options.MaxMemory)
	if budget == 0 {
		var err error
		if budget, err = memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)(); err != nil {
			return d.options.Jobs
		}
	}
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	return int(max(1, min(uint64(d.options.Jobs), (budget-min(budget, heap.HeapInuse))/memoryCap)))
}

func (p *pool) take(ctx context.Context) (*worker, error) {
	p.mutex.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mutex.Unlock()
		w := p.idle[last]
		p.idle = p.idle[:last]
		return w, nil
	}
	p.mutex.Unlock()
	sandbox, err := p.grader.NewWorker(ctx)
	return &worker{grader: p.grader, sandbox: sandbox, fetcher: p.dataset.newFetcher()}, err
}

func (p *pool) give(w *worker) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, w)
}

func (p *pool) close() {
	for _, w := range p.idle {
		_ = w.sandbox.Close() // its rows are in, whatever happens to it now
	}
}
