package graders

import "errors"

var scriptExtensions = []string{".py", ".js", ".mjs", ".ts"}

// readScript returns the runtime and files of a script, or of a built-in that has no module.
func readScript(Spec) (*program, error) {
	return nil, errors.New("this build cannot run scripts")
}

// knownScript reports whether a program with files is a built-in.
func knownScript(*program) bool { return false }
