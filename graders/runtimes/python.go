package runtimes

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

func addPython(files *fileSet, spec Spec, e *entry) error {
	file, err := spec.resolve(spec.Use)
	if err != nil {
		return err
	}
	dir, name := filepath.Dir(file), filepath.Base(file)
	e.Script = "/" + appDir + name
	if e.Path, err = addIncludes(files, spec, dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir) // follows no link out of the folder
	if err != nil {
		return err
	}
	defer root.Close()
	return (&siblings{files, root.FS(), map[string]bool{}}).addFile(name)
}

// siblings follows a script's imports through the modules in its folder.
type siblings struct {
	files   *fileSet
	folder  fs.FS
	scanned map[string]bool
}

func (s *siblings) addFile(name string) error {
	if s.scanned[name] {
		return nil
	}
	s.scanned[name] = true
	source, err := s.files.add(appDir+name, s.folder, name)
	if err != nil {
		return err
	}
	for _, imported := range scanImports(source) {
		module := strings.TrimLeft(imported, ".")
		from := "."
		if dots := len(imported) - len(module); dots > 0 {
			from = path.Join(name, strings.Repeat("../", dots))
		}
		if err := s.addModule(from, module); err != nil {
			return err
		}
	}
	return nil
}

// addModule adds what importing a dotted name from a folder would run. A name that
// is not there may be a standard module, an included one, or not a module at all.
func (s *siblings) addModule(folder, module string) error {
	for part := range strings.SplitSeq(module, ".") {
		if part == "*" {
			return s.addExports(folder)
		}
		folder = path.Join(folder, part)
		if init := folder + "/__init__.py"; s.exists(init) {
			if err := s.addFile(init); err != nil {
				return err
			}
		} else if s.exists(folder + ".py") {
			return s.addFile(folder + ".py")
		} else if s.isLinkedPackage(folder) {
			return errLink(folder)
		}
	}
	return nil
}

// addExports adds the modules that `from package import *` loads, which its __all__ names.
func (s *siblings) addExports(folder string) error {
	for _, name := range scanExports(s.files.files[appDir+folder+"/__init__.py"]) {
		if err := s.addModule(folder, name); err != nil {
			return err
		}
	}
	return nil
}

func (s *siblings) exists(name string) bool {
	_, err := fs.Lstat(s.folder, name)
	return err == nil
}

// isLinkedPackage reports whether a name is a link that cannot be followed.
func (s *siblings) isLinkedPackage(name string) bool {
	_, err := fs.Stat(s.folder, name)
	return err != nil && s.exists(name)
}
