package source

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// A scan is one reading of a source.
type scan struct {
	reader *Reader
	spec   Spec
	where  []condition
	files  []*input.File
	// peeking asks for records as the file has them: objects in their own order,
	// and every arm and failure of a log.
	peeking bool
	sample  int // if not 0, how many records of each chunk are enough

	summary      Summary
	first        *plan // of the first file with a record
	size, passed int64 // bytes, of the files and of the chunks so far
	read         int   // records, before `where`
	arms         []arm
	armPaths     []string
	positions    []byte
}

func (r *Reader) newScan(spec Spec) (*scan, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	names, err := input.Glob(spec.Dir, spec.Path)
	if err != nil {
		return nil, err
	}
	s := &scan{reader: r, spec: spec, summary: Summary{Text: true, Seen: make([]bool, len(spec.Fields)), reader: r, spec: spec}}
	s.where, _ = parseWhere(spec.Where, "") // Validate has passed
	for _, name := range names {
		file, err := r.store.File(spec.Dir, name, r.Stdin)
		if err != nil {
			return nil, err
		}
		s.files, s.summary.Files = append(s.files, file), append(s.summary.Files, file.Name)
		s.size += file.Size()
	}
	return s, nil
}

func (s *scan) run(ctx context.Context, deliver func(*Batch) error) error {
	err := s.pipe(ctx, deliver)
	for _, file := range s.files {
		// A file that is still being written explains any other error.
		if err := file.Unchanged(); err != nil {
			return err
		}
	}
	return err
}

func (s *scan) pipe(ctx context.Context, deliver func(*Batch) error) error {
	jobs := runtime.GOMAXPROCS(0)
	if s.reader.Jobs > 0 {
		jobs = min(jobs, s.reader.Jobs)
	}
	var readErr error
	q := newQueue(ctx, jobs, len(s.spec.Fields), func(q *queue) {
		for i := 0; i < len(s.files) && readErr == nil; i++ {
			readErr = s.readFile(q, s.files[i])
		}
	})
	pass := func(c *chunk) error {
		if c.err != nil {
			return c.err
		}
		if s.tally(c); c.plan.numbersValues() {
			s.sum(c)
		}
		// The records of several arms would look like duplicates: hold them back for checkSelection.
		if len(c.Lines) == 0 || len(s.arms) > 1 && !s.peeking {
			return nil
		}
		return deliver(&c.Batch)
	}
	var running sync.WaitGroup
	for range jobs {
		running.Go(func() {
			w := &worker{scan: s}
			for c := q.read(); c != nil; c = q.read() {
				if w.decode(c); !c.plan.numbersValues() {
					s.sum(c)
				}
				q.finish(c, pass)
			}
		})
	}
	running.Wait()
	return cmp.Or(q.close(), readErr)
}

func (s *scan) sum(c *chunk) {
	if s.spec.Sum != nil && c.err == nil && !s.peeking {
		s.spec.Sum(&c.Batch)
	}
}

// tally adds a chunk to the summary, and numbers its records.
func (s *scan) tally(c *chunk) {
	if s.first == nil && len(c.Lines) > 0 {
		s.first = c.plan
	}
	s.positions = s.positions[:0]
	for i, field := range c.plan.fields {
		switch {
		case field.position:
			s.number(c, i)
		case field.unnamed && c.seen[i] && !slices.Contains(s.summary.Unnamed, field.name):
			s.summary.Unnamed = append(s.summary.Unnamed, field.name)
			slices.Sort(s.summary.Unnamed)
		}
		s.summary.Seen[i] = s.summary.Seen[i] || c.seen[i] && !field.unnamed
	}
	for _, found := range c.arms {
		if len(s.arms) < maxArms && !slices.ContainsFunc(s.arms, func(a arm) bool { return slices.Equal(a, found) }) {
			s.arms, s.armPaths = append(s.arms, found), c.plan.log.Arm
		}
	}
	s.passed += c.weight
	c.Share = min(float64(s.passed)/float64(s.size), 1)
	s.read += c.read
	s.summary.Records += len(c.Lines)
}

func (s *scan) number(c *chunk, field int) {
	for record := range c.Lines {
		start := len(s.positions)
		s.positions = strconv.AppendInt(s.positions, int64(s.summary.Records+record+1), 10)
		value := canon.Value{Kind: canon.JSON, Data: slices.Clip(s.positions[start:])}
		if c.plan.fields[field].label {
			value.Kind = canon.Text
		}
		c.Values[record*len(c.plan.fields)+field], c.seen[field] = value, true
	}
}
