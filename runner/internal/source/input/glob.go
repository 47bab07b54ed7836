package input

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Glob returns the names of the files that a path or pattern, relative to dir,
// stands for, sorted. They are spelt as the pattern is: see Locate.
func Glob(dir, pattern string) ([]string, error) {
	if pattern == Stdin {
		return []string{Stdin}, nil
	}
	literal := &File{Name: pattern}
	info, err := os.Stat(Locate(dir, pattern))
	switch {
	case err == nil && info.IsDir():
		return nil, literal.Errorf(0, "this is a folder; name the files in it with a pattern such as %q", path.Join(pattern, "*.jsonl"))
	case err == nil:
		return []string{pattern}, nil
	case !strings.ContainsAny(pattern, "*?[{") && errors.Is(err, fs.ErrNotExist):
		return nil, literal.Errorf(0, "%w; check the path%s", fs.ErrNotExist, relativeTo(dir, pattern))
	case !strings.ContainsAny(pattern, "*?[{"):
		return nil, literal.failed(0, err)
	}

	base, rest := splitPattern(dir, filepath.ToSlash(pattern))
	options := []doublestar.GlobOption{doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors(), doublestar.WithNoHidden()}
	if strings.Contains(rest, "**") { // which could follow links in a circle
		options = append(options, doublestar.WithNoFollow())
	}
	names, err := doublestar.Glob(os.DirFS(Locate(dir, base+".")), rest, options...)
	if err != nil {
		return nil, literal.Errorf(0, "%w; check the pattern", err)
	}
	if len(names) == 0 {
		return nil, literal.Errorf(0, "no file matches; check the pattern%s", relativeTo(dir, pattern))
	}
	for i, name := range names {
		names[i] = base + name
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// splitPattern takes off the leading folders that exist as they are spelt, so
// that brackets in their names are not read as a pattern.
func splitPattern(dir, pattern string) (base, rest string) {
	for rest = pattern; ; {
		folder, after, found := strings.Cut(rest, "/")
		if _, err := os.Stat(Locate(dir, base+folder+"/")); !found || err != nil {
			return base, rest
		}
		base, rest = base+folder+"/", after
	}
}

// Locate returns the operating system's path for a name that is relative to dir.
func Locate(dir, name string) string {
	if name == Stdin || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func relativeTo(dir, name string) string {
	if dir == "" || dir == "." || filepath.IsAbs(name) {
		return ""
	}
	return fmt.Sprintf(", which is relative to %s", Printable(dir))
}
