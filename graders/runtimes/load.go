package runtimes

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// PythonTests is the name of the built-in grader that is a script.
const PythonTests = "python_tests"

//go:embed python_tests/*.py
var pythonTests embed.FS

// appDir is the script's folder, as the interpreter sees it.
const appDir = "app/"

var languages = map[string]string{
	".py": python,
	".js": javascript, ".mjs": javascript, ".cjs": javascript, ".ts": javascript, ".mts": javascript,
}

// A Spec says which script to load.
type Spec struct {
	Use     string   // a file, or PythonTests
	Dir     string   // the campaign's folder, which relative paths start from
	Include []string // folders that the script may import from, and files that it may read
	Program bool     // it makes outputs with `run`, and does not grade them
}

// An entry is what the shims are told.
type entry struct {
	Script   string   `json:"script"`
	Path     []string `json:"path"` // where Python looks for modules, besides the script's folder
	Function string   `json:"function"`
	Info     struct {
		Name           string `json:"name"`
		OnFailureWorst bool   `json:"on_failure_worst"`
	} `json:"info"`
}

// Handles reports whether [Load] takes a grader or program of this name.
func Handles(use string) bool { return languageOf(use) != "" }

func languageOf(use string) string {
	if use == PythonTests {
		return python
	}
	return languages[strings.ToLower(filepath.Ext(use))]
}

// Load reads a script and all that it imports. The result holds no path of the host.
func Load(spec Spec) (*Script, error) {
	language := languageOf(spec.Use)
	script, err := readRuntime(language)
	if err != nil {
		return nil, err
	}
	e := entry{Function: "grade"}
	if spec.Program {
		e.Function = "run"
	}
	e.Info.Name = language
	files := &fileSet{files: script.Files}
	switch {
	case spec.Use == PythonTests:
		e.Info.Name, e.Info.OnFailureWorst = PythonTests, true
		err = addPythonTests(files, spec, &e)
	case language == python:
		err = addPython(files, spec, &e)
	default:
		err = addJavaScript(files, spec, &e)
	}
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(e, jsontext.AllowInvalidUTF8(true))
	script.Entry = string(text)
	return script, err
}

func addPythonTests(files *fileSet, spec Spec, e *entry) error {
	sources, err := pythonTests.ReadDir(PythonTests)
	if err != nil {
		return err
	}
	for _, source := range sources {
		if _, err := files.add(appDir+source.Name(), pythonTests, PythonTests+"/"+source.Name()); err != nil {
			return err
		}
	}
	e.Script = "/" + appDir + PythonTests + ".py"
	e.Path, err = addIncludes(files, spec, "")
	return err
}

// resolve returns the absolute path, free of links, of a file that the campaign names.
func (s Spec) resolve(name string) (string, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.Dir, name)
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(absolute); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return filepath.EvalSymlinks(absolute)
}

// within returns the slash-separated path from a folder to a file, if it is that folder or below it.
func within(folder, file string) (string, bool) {
	relative, err := filepath.Rel(folder, file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func hidden(name string) bool { return name != "." && strings.HasPrefix(name, ".") }
