package bundlefmt

import (
	"errors"
	"fmt"
	"strings"
)

// maxDepth bounds the folders that a bundle can make its reader create.
const maxDepth = 32

// CheckPath reports why a path cannot name a member. The paths that pass mean
// the same file, inside the bundle's folder, on Linux, macOS and Windows.
func CheckPath(path string) error {
	if strings.HasPrefix(path, "/") {
		return errors.New("the name is absolute")
	}
	for i := range len(path) {
		if c := path[i]; c < ' ' || c > '~' || strings.IndexByte(`\:*?"<>|`, c) >= 0 {
			return fmt.Errorf(`the name holds %+q, but only printable ASCII without \:*?"<>| is allowed`, path[i:i+1])
		}
	}
	segments := strings.Split(path, "/")
	for _, segment := range segments {
		switch {
		case segment == "" || segment == "." || segment == "..":
			return errors.New(`the name has an empty, "." or ".." part`)
		case segment[0] == ' ' || strings.HasSuffix(segment, " ") || strings.HasSuffix(segment, "."):
			return errors.New("a part of the name starts with a space, or ends with a space or a dot")
		case isDevice(segment):
			return fmt.Errorf("%q names a device on Windows", segment)
		}
	}
	if _, _, fits := splitPath(path); !fits || len(segments) > maxDepth {
		return errors.New("the name is too long, or too many folders deep")
	}
	return nil
}

func isDevice(segment string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(segment), ".")
	switch stem = strings.TrimRight(stem, " "); stem {
	case "con", "prn", "aux", "nul", "conin$", "conout$":
		return true
	}
	return len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && '0' <= stem[3] && stem[3] <= '9'
}

// names holds the files and folders seen so far, by their lower-case paths.
type names map[string]name

type name struct {
	spelling string
	folder   bool
}

// add refuses an unsafe path, and one that some file system would confuse with
// an earlier one.
func (n names) add(path string) error {
	if err := CheckPath(path); err != nil {
		return err
	}
	lower := strings.ToLower(path)
	for end := 1; end <= len(path); end++ {
		folder := end < len(path)
		if folder && path[end] != '/' {
			continue
		}
		this := name{path[:end], folder}
		switch earlier, seen := n[lower[:end]]; {
		case !seen:
			n[lower[:end]] = this
		case earlier != this:
			return fmt.Errorf("the name collides with %q", earlier.spelling)
		case !folder:
			return errors.New("the name is a duplicate")
		}
	}
	if len(n) > 2*MaxMembers {
		return errTooManyMembers
	}
	return nil
}
