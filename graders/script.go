package graders

import (
	"bytes"
	"errors"
	"maps"

	"github.com/gradebox/gradebox/graders/runtimes"
)

// readScript returns the runtime and files of a script, or of a built-in that is one.
func readScript(spec Spec, isProgram bool) (*program, error) {
	if spec.Use == runtimes.PythonTests && !spec.Options.Empty() && string(spec.Options.Data) != noOptions {
		return nil, errors.New("it takes no options: remove them")
	}
	script, err := runtimes.Load(runtimes.Spec{Use: spec.Use, Dir: spec.Dir, Include: spec.Include, Program: isProgram})
	if err != nil {
		return nil, err
	}
	return &program{module: newBlob(script.Module), entry: script.Entry, files: script.Files}, nil
}

// knownScript reports whether a program with files is a built-in. That takes the
// runtime too, so only a build that has the very same one can vouch for it.
func knownScript(p *program) bool {
	if _, ok := p.files["app/"+runtimes.PythonTests+".py"]; !ok {
		return false
	}
	ours, err := runtimes.Load(runtimes.Spec{Use: runtimes.PythonTests})
	return err == nil && ours.Entry == p.entry && bytes.Equal(ours.Module, p.module.data()) && maps.EqualFunc(ours.Files, p.files, bytes.Equal)
}
