// Package runtimes turns a Python, JavaScript or TypeScript file into an
// interpreter for the sandbox and exactly the files that it may read. It never
// runs the script.
//
// The interpreters, CPython and QuickJS, are made by build.sh. A build with the
// tag "runtimes" holds them, and any other looks for them in [Dir].
package runtimes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Script is ready for the sandbox.
type Script struct {
	Module []byte            // the interpreter, a reactor
	Entry  string            // tells it what to run
	Files  map[string][]byte // by slash-separated path below its root
}

const (
	python     = "python"
	javascript = "javascript"

	interpreterFile = "interpreter.wasm"
	dirVariable     = "GRADEBOX_RUNTIMES"
)

var languageNames = map[string]string{python: "Python", javascript: "JavaScript"}

// ErrNotBuilt is wrapped by the error for a script whose interpreter is not there, or is stale.
var ErrNotBuilt = errors.New("run `just runtimes` in a checkout of gradebox")

// embedded holds the runtimes in a build with the tag "runtimes".
var embedded fs.FS

// Dir returns where build.sh puts the runtimes: $GRADEBOX_RUNTIMES, or else
// gradebox/runtimes in the user's data folder.
func Dir() string {
	home, _ := os.UserHomeDir()
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	return cmp.Or(os.Getenv(dirVariable), filepath.Join(data, "gradebox", "runtimes"))
}

// Built reports whether both runtimes are there.
func Built() bool {
	for language := range languageNames {
		if _, err := fs.Stat(store(), language+"/"+interpreterFile); err != nil {
			return false
		}
	}
	return true
}

// store returns the runtimes, each in the folder of its language.
func store() fs.FS {
	if embedded != nil && os.Getenv(dirVariable) == "" {
		return embedded
	}
	return os.DirFS(Dir())
}

// readRuntime returns a script of nothing but an interpreter, its library and
// their licences, which so travel with every bundle.
func readRuntime(language string) (*Script, error) {
	runtime, err := fs.Sub(store(), language)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	err = fs.WalkDir(runtime, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !hidden(entry.Name()) {
			files[name], err = fs.ReadFile(runtime, name)
		}
		return err
	})
	module := files[interpreterFile]
	if errors.Is(err, fs.ErrNotExist) || err == nil && module == nil {
		return nil, fmt.Errorf("this build has no %s runtime, and there is none in %s: %w", languageNames[language], Dir(), ErrNotBuilt)
	}
	if stamp, _ := fs.ReadFile(store(), stampFile); string(stamp) != shimsStamp() {
		return nil, fmt.Errorf("the %s runtime was built for another version of gradebox: %w", languageNames[language], ErrNotBuilt)
	}
	delete(files, interpreterFile)
	return &Script{Module: module, Files: files}, err
}
