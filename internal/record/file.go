package record

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"
)

// A line is the record of one finished call.
type line struct {
	slot
	Output  *string  `json:"output"` // null after a failure, which grades as absent
	Error   string   `json:"error,omitempty"`
	Latency *float64 `json:"latency"` // seconds; null after a failure
	Cost    *float64 `json:"cost"`    // null unless the command reported one
	// Stamp stands for the command, commit and input, so that a resumed file cannot mix two systems.
	Stamp string `json:"call"`
}

// An armFile is the JSON Lines file that calls are added to.
type armFile struct {
	path string
	lock *flock.Flock // nil on a dry run
	file *os.File
}

func openFile(path string, dryRun bool) (*armFile, error) {
	f := &armFile{path: path}
	if dryRun {
		return f, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	f.lock = flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"), flock.SetPermissions(0o666))
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s is being recorded by another gradebox; wait for it", path)
	}
	return f, nil
}

// unfinished returns the calls that the file lacks, and readies it to take them.
// It drops half a line that a crash left, and failures that are to be tried again.
func (f *armFile) unfinished(calls []call, options Options) ([]call, error) {
	stamps := map[slot]string{}
	for _, call := range calls {
		stamps[call.slot] = call.stamp
	}
	dropped := map[int]bool{}
	err := f.eachLine(func(number int, text []byte) error {
		var old line
		err := json.Unmarshal(text, &old)
		stamp, wanted := stamps[old.slot]
		switch {
		case err != nil && text[len(text)-1] != '\n' && isOurs(text):
			dropped[number] = true
		case err != nil || old.Stamp == "":
			return fmt.Errorf("%s:%d: this line was not written by `gradebox record`, which adds only to its own files; move the file away, or give the arm another path", f.path, number)
		case wanted && old.Output == nil && (options.RetryFailed || old.Stamp != stamp):
			dropped[number] = true
		case wanted && old.Stamp != stamp:
			return fmt.Errorf("%s:%d: this was recorded with another command, commit or input; move the file away, or give the arm another path", f.path, number)
		case text[len(text)-1] != '\n':
			dropped[0] = true // nothing, but the file needs its last line ended
			fallthrough
		default:
			delete(stamps, old.slot)
		}
		return nil
	})
	if err == nil && f.lock != nil && len(dropped) > 0 {
		err = f.rewriteWithout(dropped)
	}
	return slices.DeleteFunc(calls, func(c call) bool { return stamps[c.slot] == "" }), err
}

// isOurs reports whether text could be the start of a line that add wrote.
func isOurs(text []byte) bool {
	const start = `{"id":"`
	return strings.HasPrefix(start, string(text[:min(len(text), len(start))]))
}

func (f *armFile) eachLine(visit func(number int, text []byte) error) error {
	file, err := os.Open(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReader(file)
	for number := 1; ; number++ {
		text, err := lines.ReadBytes('\n')
		if len(bytes.TrimSpace(text)) > 0 {
			err = cmp.Or(visit(number, text), err)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (f *armFile) rewriteWithout(dropped map[int]bool) error {
	kept, err := os.Create(f.path + ".partial")
	if err != nil {
		return err
	}
	defer os.Remove(kept.Name())
	err = f.eachLine(func(number int, text []byte) (err error) {
		if !dropped[number] {
			_, err = kept.Write(append(bytes.TrimSpace(text), '\n'))
		}
		return err
	})
	if err := errors.Join(err, kept.Sync(), kept.Close()); err != nil {
		return err
	}
	return os.Rename(kept.Name(), f.path)
}

func (f *armFile) add(finished *line) error {
	text, err := json.Marshal(finished, jsontext.AllowInvalidUTF8(true))
	if err == nil && f.file == nil {
		f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	}
	if err == nil {
		_, err = f.file.Write(append(text, '\n'))
	}
	return err
}

func (f *armFile) sync() error {
	if f.file == nil {
		return nil
	}
	return errors.Join(f.file.Sync(), f.file.Close())
}

func (f *armFile) close() {
	if f.lock != nil {
		_ = f.lock.Unlock()
	}
}
