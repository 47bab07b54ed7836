package runtimes

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Limits on what a script may read, besides its runtime.
const (
	maxFiles = 10_000
	maxBytes = 256 << 20
)

// A fileSet gathers what a script may read.
type fileSet struct {
	files map[string][]byte
	bytes int64
}

// add copies a regular file into the set, and returns its content.
func (s *fileSet) add(name string, from fs.FS, source string) ([]byte, error) {
	if content, ok := s.files[name]; ok {
		return content, nil
	}
	info, err := fs.Stat(from, source)
	if err != nil || !info.Mode().IsRegular() {
		if link, _ := fs.Lstat(from, source); link != nil && link.Mode()&fs.ModeSymlink != 0 {
			return nil, errLink(source)
		}
		return nil, errors.Join(fmt.Errorf("%s is not a file that can be read", source), err)
	}
	if s.bytes += info.Size(); s.bytes > maxBytes || len(s.files) > maxFiles {
		return nil, fmt.Errorf("a script can have %d files and %d MiB: include only the packages that it imports", maxFiles, maxBytes>>20)
	}
	s.files[name], err = fs.ReadFile(from, source)
	return s.files[name], err
}

func errLink(name string) error {
	return fmt.Errorf("%s is a symbolic link that does not lead, by a relative path, to a file in the same folder or below: replace it with a copy", name)
}

// addIncludes adds what the campaign lists in `include`, and returns the folders to import from.
func addIncludes(files *fileSet, spec Spec, scriptDir string) (importPath []string, err error) {
	for i, name := range spec.Include {
		folder, err := addInclude(files, spec, scriptDir, i)
		if err != nil {
			return nil, fmt.Errorf("include %q: %w", name, err)
		}
		importPath = append(importPath, "/"+folder)
	}
	return importPath, nil
}

func addInclude(files *fileSet, spec Spec, scriptDir string, index int) (importFrom string, err error) {
	source, err := spec.resolve(spec.Include[index])
	if err != nil {
		return "", err
	}
	campaignDir, err := spec.resolve(".")
	if err != nil {
		return "", err
	}
	if _, holds := within(source, campaignDir); holds {
		return "", errors.New("this would give the script, and every bundle, the campaign's own data: " +
			"modules beside the script need no include, and packages belong in a folder of their own")
	}
	// What is below the script keeps its place, so that the script can open it by a relative path.
	target := fmt.Sprintf("include/%d/%s", index, filepath.Base(source))
	if relative, ok := within(scriptDir, source); ok {
		target = path.Join(appDir, relative)
	}
	if info, err := os.Stat(source); err != nil || !info.IsDir() {
		_, err := files.add(target, os.DirFS(filepath.Dir(source)), filepath.Base(source))
		return path.Dir(target), err
	}
	if err := addFolder(files, source, target); err != nil {
		return "", err
	}
	if _, isPackage := files.files[target+"/__init__.py"]; isPackage {
		return path.Dir(target), nil
	}
	return target, nil
}

func addFolder(files *fileSet, source, target string) error {
	root, err := os.OpenRoot(source) // follows no link out of the folder
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case leftOut(name) && entry.IsDir():
			err = fs.SkipDir
		case !leftOut(name) && !entry.IsDir():
			_, err = files.add(path.Join(target, name), root.FS(), name)
		}
		return err
	})
}

// leftOut reports whether a file in an included folder is hidden, is native code,
// or was made on this machine by Python or pip, and so holds its paths.
func leftOut(name string) bool {
	folder, base := path.Split(name)
	return hidden(base) || base == "__pycache__" || name == "bin" ||
		slices.Contains([]string{".pyc", ".so", ".pyd", ".dylib", ".dll"}, path.Ext(base)) ||
		strings.HasSuffix(folder, ".dist-info/") && slices.Contains([]string{"RECORD", "INSTALLER", "REQUESTED", "direct_url.json"}, base)
}
