package runner

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/internal/work"
)

// A Shard is one of Count equal parts of the cases, from 0. The zero Shard is all of them.
type Shard struct{ Index, Count int }

// UnmarshalText reads "I/N".
func (s *Shard) UnmarshalText(text []byte) error {
	index, count, _ := strings.Cut(string(text), "/")
	i, badIndex := strconv.Atoi(index)
	n, badCount := strconv.Atoi(count)
	if badIndex != nil || badCount != nil || i < 0 || i >= n {
		return fmt.Errorf("%q is not a shard; write I/N, with I from 0 to N-1, such as 0/4", text)
	}
	*s = Shard{i, n}
	return nil
}

// MarshalText writes "I/N".
func (s Shard) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%d/%d", s.Index, s.Count), nil }

// has deals the cases round in order of id, so that slow neighbours are shared out.
func (s Shard) has(c int) bool { return s.Count == 0 || c%s.Count == s.Index }

// workFiles lists the files of saved rows in an output folder.
func workFiles(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), "work/arm-*.rows") // the pattern is sound
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

func workFile(dir string, arm int) string {
	return filepath.Join(dir, "work", fmt.Sprintf("arm-%d.rows", arm))
}

// resume takes up the rows that a folder holds for these very inputs, and grades the rest.
func (g *grading) resume(ctx context.Context, dir string, fresh bool) error {
	if !fresh {
		for _, path := range workFiles(dir) {
			_, _ = g.load(path) // work that is stale or damaged is simply done again
		}
	}
	if err := g.store(dir); err != nil {
		return err
	}
	g.save = func(arm int, frame *work.Frame) error { return work.Append(workFile(dir, arm), frame) }
	return g.run(ctx)
}

// store makes a folder's saved work exactly the rows that are finished.
func (g *grading) store(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, "work"), 0o777); err != nil {
		return err
	}
	stale := workFiles(dir)
	for i, arm := range g.results.Arms {
		path := workFile(dir, i)
		stale = slices.DeleteFunc(stale, func(other string) bool { return other == path })
		header := work.Header{Fingerprint: g.fingerprint, Arm: arm.Name, Digest: arm.Digest, Shards: g.shard.Count}
		if err := work.Write(path, header, arm.Columns); err != nil {
			return err
		}
	}
	for _, path := range stale {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// load adds a file's rows to every arm that has the outputs they were graded on.
func (g *grading) load(path string) (work.Header, error) {
	file, err := work.Open(path)
	if err != nil {
		return work.Header{}, err
	}
	defer file.Close()
	arms := slices.DeleteFunc(slices.Clone(g.results.Arms), func(arm reports.Arm) bool { return arm.Digest != file.Digest })
	if file.Fingerprint != g.fingerprint {
		return file.Header, fmt.Errorf("%s has the fingerprint %s, and this campaign %s: its cases, graders or settings differ; run that shard again", path, file.Fingerprint, g.fingerprint)
	} else if len(arms) == 0 {
		return file.Header, fmt.Errorf("%s graded arm %q with the digest %s, which no arm has now: its outputs differ; run that shard again", path, file.Arm, file.Digest)
	}
	var held reports.Row
	for frame := range file.Frames() {
		grader := frame.Grader()
		for slot, row := range frame.Rows() {
			for _, arm := range arms {
				if grader >= len(arm.Columns) || slot >= arm.Columns[grader].Len() || row.Scored() && !inRange(g.graders[grader].scale.Range, row.Score) {
					return file.Header, fmt.Errorf("%s holds a row that this campaign cannot have; run that shard again", path)
				}
				column := arm.Columns[grader]
				if status := column.Status(slot); status == reports.Pending || status == reports.Timeout {
					column.Set(slot, row)
				} else if column.Get(slot, &held); row.Status != reports.Timeout && !sameRow(&held, row) {
					return file.Header, fmt.Errorf("%s conflicts with an earlier shard on case %s of arm %q, grader %q: %s against %s; run both shards again with --fresh",
						path, quote(g.cases.ID(slot/arm.Repeats)), arm.Name, g.graders[grader].scale.Name, describeRow(row), describeRow(&held))
				}
			}
		}
	}
	return file.Header, nil
}

func sameRow(a, b *reports.Row) bool {
	sameParts := len(a.Parts) == len(b.Parts) && !slices.ContainsFunc(a.Parts, func(part reports.Part) bool { return !slices.Contains(b.Parts, part) })
	return a.Status == b.Status && a.Scored() == b.Scored() && (!a.Scored() || a.Score == b.Score) && a.NoMatch == b.NoMatch &&
		bytes.Equal(a.Note, b.Note) && slices.Equal(a.Counts, b.Counts) && sameParts
}

func describeRow(row *reports.Row) string {
	if row.Scored() {
		return fmt.Sprint("score ", row.Score)
	}
	return fmt.Sprint("status ", row.Status)
}

// merge takes every row from the shards' folders, and grades nothing.
func (g *grading) merge(dirs []string) error {
	var counts []int // what N each shard was run with
	for _, dir := range dirs {
		files := workFiles(dir)
		if len(files) == 0 {
			return fmt.Errorf("%s holds no graded rows; give the --out folders of `gradebox run --shard I/N`", dir)
		}
		for _, path := range files {
			header, err := g.load(path)
			if err != nil {
				return err
			}
			counts = append(counts, header.Shards)
		}
	}
	counts = slices.Compact(counts)
	gaps, first, shards := 0, "", map[int]bool{}
	for _, arm := range g.results.Arms {
		for _, column := range arm.Columns {
			for slot := range column.Len() {
				if column.Status(slot) != reports.Pending {
					continue
				}
				c := slot / arm.Repeats
				if gaps++; gaps == 1 {
					first = fmt.Sprintf("case %s of arm %q", quote(g.cases.ID(c)), arm.Name)
				}
				shards[c%max(counts[0], 1)] = true
			}
		}
	}
	switch {
	case gaps == 0:
		return nil
	case len(counts) > 1 || counts[0] == 0:
		return fmt.Errorf("the shards leave %d rows ungraded, the first for %s; run every shard to its end, all with the same N", gaps, first)
	}
	var names []string
	for _, index := range slices.Sorted(maps.Keys(shards)) {
		names = append(names, fmt.Sprintf("%d/%d", index, counts[0]))
	}
	return fmt.Errorf("the shards leave %d rows ungraded, the first for %s; add or finish shard %s", gaps, first, strings.Join(names, ", "))
}
