package bundle

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// tableLimit is the length past which a table is split. It is part of the
// format, and a variable only so that a test can reach it.
var tableLimit int64 = 1 << 30

// writeEvidence stages a dataset's tables and graders, and returns the campaign
// that reads them. Pack writes what it makes; inspect compares that with what it
// was sent, so that nothing can ride along in either. Each table is given a
// filter of its own: filter(-1) for the cases, filter(i) for arm i.
func (s *stage) writeEvidence(d *runner.Dataset, withholdVal bool, jobs int, filter func(arm int) runner.Filter) (*campaign.Campaign, error) {
	resolved, files := d.Resolve(withholdVal)
	var group errgroup.Group
	group.SetLimit(workers(jobs))
	for i, arm := range resolved.Arms {
		if arm.Program != "" {
			continue // the peer runs it again
		}
		group.Go(func() error {
			return s.writeTable(&resolved.Arms[i].Path, func(w io.Writer) error { return d.WriteArm(w, i, filter(i)) })
		})
	}
	group.Go(func() error {
		return s.writeTable(&resolved.Cases[0].Path, func(w io.Writer) error { return d.WriteCases(w, filter(-1)) })
	})
	for path, content := range files {
		group.Go(func() error { return s.writeBytes(path, content) })
	}
	return resolved, group.Wait()
}

func workers(jobs int) int { return cmp.Or(max(jobs, 0), runtime.GOMAXPROCS(0)) }

// writeTable adds a table. If it has to be split, path becomes a glob of its parts.
func (s *stage) writeTable(path *string, content func(io.Writer) error) (err error) {
	t := &tableWriter{stem: strings.TrimSuffix(*path, ".jsonl")}
	if t.part, err = s.create(*path); err != nil {
		return err
	}
	if err = relay(t, content); t.part == nil {
		return err
	}
	last := *path
	if t.closed > 0 {
		last, *path = t.partPath(), t.stem+".*.jsonl"
	}
	return cmp.Or(err, t.part.close(last))
}

// relay lets one core make a table's lines while another hashes and stores them.
func relay(to io.Writer, content func(io.Writer) error) error {
	r, w := io.Pipe()
	var making errgroup.Group
	making.Go(func() error { return w.CloseWithError(content(w)) })
	_, err := io.CopyBuffer(to, r, make([]byte, 256<<10))
	r.Close() // which ends content, if it is the copy that failed
	return cmp.Or(err, making.Wait())
}

// A tableWriter starts a new member after the line that reaches tableLimit.
type tableWriter struct {
	stem   string
	part   *memberWriter
	closed int
	full   bool
}

func (t *tableWriter) partPath() string { return fmt.Sprintf("%s.%04d.jsonl", t.stem, t.closed+1) }

func (t *tableWriter) Write(p []byte) (written int, err error) {
	for written < len(p) {
		if t.full {
			if err := t.startPart(); err != nil {
				return written, err
			}
		}
		next := p[written:]
		if room := max(tableLimit-t.part.length-1, 0); room < int64(len(next)) {
			if end := bytes.IndexByte(next[room:], '\n'); end >= 0 {
				next, t.full = next[:int(room)+end+1], true
			}
		}
		if _, err := t.part.Write(next); err != nil {
			return written, err
		}
		written += len(next)
	}
	return written, nil
}

func (t *tableWriter) startPart() (err error) {
	full := t.part
	t.part = nil
	if err := full.close(t.partPath()); err != nil {
		return err
	}
	t.closed, t.full = t.closed+1, false
	t.part, err = full.stage.create(t.partPath())
	return err
}
