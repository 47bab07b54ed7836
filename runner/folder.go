package runner

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/campaign"
)

// renderings are the files made from the report.
var renderings = map[string]func(io.Writer, *reports.Report, *reports.Results) error{
	"report.md":   reports.WriteMarkdown,
	"report.html": reports.WriteHTML,
	"junit.xml":   reports.WriteJUnit,
	"forest.svg":  reports.WriteSVG,
}

// folderFiles lists what a run writes. The verdict is the first to go and the last to arrive.
var folderFiles = []string{"report.json", "report.md", "report.html", "junit.xml", "forest.svg", "results.jsonl", "run.json"}

const partial = ".partial"

// A Folder is an output folder that this process holds.
type Folder struct {
	dir  string
	lock *flock.Flock
}

// TakeFolder makes and locks an output folder, and removes the reports in it.
func TakeFolder(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the output folder; choose another with --out: %w", err)
	}
	f := &Folder{dir, flock.New(filepath.Join(dir, ".lock"), flock.SetPermissions(0o666))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the output folder; choose another with --out: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%s is in use by another gradebox; wait for it, or choose another folder with --out", dir)
	}
	for _, name := range folderFiles {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, errors.Join(err, f.Close())
		}
	}
	return f, nil
}

// TakeFolderFor is [TakeFolder], unless that would remove a file that the campaign reads.
func TakeFolderFor(c *campaign.Campaign, dir string) (*Folder, error) {
	sources := c.Cases
	for _, arm := range c.Arms {
		sources = append(sources[:len(sources):len(sources)], arm.Source)
	}
	in := new(inputs)
	for _, source := range sources {
		_, _ = in.add(c, nil, source) // a source that is not there is refused later, once the old verdict is gone
	}
	for _, name := range folderFiles {
		if path := filepath.Join(dir, name); in.includes(path) {
			return nil, fmt.Errorf("%s is an input, and the run would overwrite it; choose another folder with --out", path)
		}
	}
	return TakeFolder(dir)
}

// Close drops any file that was not published, and releases the folder.
func (f *Folder) Close() error {
	for _, name := range folderFiles {
		_ = os.Remove(filepath.Join(f.dir, name+partial))
	}
	return f.lock.Unlock()
}

// Prepare summarises results, and writes them and their reports under temporary names.
func (f *Folder) Prepare(results *reports.Results) (*reports.Report, error) {
	return f.prepare(results, func() error { return nil })
}

// prepare calls rendered as soon as nothing more needs the results' evidence.
func (f *Folder) prepare(results *reports.Results, rendered func() error) (report *reports.Report, err error) {
	renderAll := func(report *reports.Report) error {
		var group errgroup.Group
		for name, render := range renderings {
			group.Go(func() error { return f.write(name, func(w io.Writer) error { return render(w, report, results) }) })
		}
		return cmp.Or(group.Wait(), rendered())
	}
	err = f.write("results.jsonl", func(w io.Writer) (err error) {
		report, err = reports.SummarizeTo(results, w, renderAll)
		return err
	})
	if err != nil {
		return nil, err
	}
	return report, f.write("report.json", report.WriteJSON)
}

// Publish gives the prepared files their names.
func (f *Folder) Publish() error {
	for _, name := range slices.Backward(folderFiles) {
		path := filepath.Join(f.dir, name)
		if err := os.Rename(path+partial, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (f *Folder) write(name string, content func(io.Writer) error) error {
	file, err := os.Create(filepath.Join(f.dir, name+partial))
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 64<<10)
	if err = content(w); err == nil {
		err = w.Flush()
	}
	return cmp.Or(err, file.Close())
}
