// Package scaffold writes the first files of a campaign, for `gradebox init`.
package scaffold

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin"
	"github.com/gradebox/gradebox/graders/spell"
)

const campaignFile = "campaign.toml"

//go:embed starters
var starters embed.FS

var languages = []string{"py", "js", "go"}

// A Request says what to write.
type Request struct {
	Dir    string   // the campaign's folder
	Arms   []string // the user's files of outputs, baseline first; with none, an example is made up
	Cases  string   // the user's file of cases, if any
	Grader string   // "py", "js" or "go" for a starter; a built-in; or "" to guess
}

// A Result says what was written, and what the user should do next.
type Result struct {
	Files []string `json:"files"`
	Notes []string `json:"notes"` // guesses to check and gaps to fill
	Next  []string `json:"next"`  // commands
}

type file struct {
	name    string
	content []byte
}

// Write writes a campaign and whatever it needs. If any of its files exists, it writes none.
func Write(ctx context.Context, r Request) (*Result, error) {
	result := new(Result)
	use, files, err := chooseGrader(r, result)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(r.Dir, campaignFile)
	var d *draft
	switch {
	case len(r.Arms) > 0:
		d, err = survey(ctx, r, use)
	case r.Cases != "":
		err = errors.New("--cases needs files of outputs too: gradebox init old.jsonl new.jsonl --cases FILE")
	case len(files) > 0 && exists(path):
		result.Notes = append(result.Notes, fmt.Sprintf("%s is as it was; in its [[grader]], set use = %q", path, use))
	default:
		var data []file
		d, data = example(use)
		files = append(files, data...)
	}
	if err != nil {
		return nil, err
	}
	if d != nil {
		files, result.Notes = slices.Insert(files, 0, file{campaignFile, d.encode()}), append(result.Notes, d.notes...)
	}
	result.Next = append(result.Next, "gradebox run "+shellWord(path))
	result.Files, err = create(r.Dir, files)
	return result, err
}

// chooseGrader returns the campaign's `use`, and the starter if one was asked for.
func chooseGrader(r Request, result *Result) (use string, files []file, err error) {
	if !slices.Contains(languages, r.Grader) {
		if _, known := builtin.Lookup(r.Grader); !known && r.Grader != "" {
			return "", nil, fmt.Errorf("--grader takes py, js or go for a starter, or a built-in, not %q; %s",
				r.Grader, spell.Advice(r.Grader, slices.Concat(languages, builtin.Names())))
		}
		return r.Grader, nil, nil
	}
	name := "grade." + r.Grader
	source, err := starters.ReadFile("starters/" + name)
	if use = name; r.Grader == "go" {
		use = "grade.wasm"
		result.Next = append(result.Next, fmt.Sprintf("GOOS=wasip1 GOARCH=wasm go build -o %s %s",
			shellWord(filepath.Join(r.Dir, use)), shellWord(filepath.Join(r.Dir, name))))
	}
	return use, []file{{name, source}}, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func create(dir string, files []file) (paths []string, err error) {
	for _, f := range files {
		path := filepath.Join(dir, f.name)
		if exists(path) {
			return nil, fmt.Errorf("%s exists, and init never overwrites; remove it, or choose another folder with --out", path)
		}
		paths = append(paths, path)
	}
	for i, path := range paths {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, files[i].content, 0o666)); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// shellWord quotes a path for a POSIX shell, if it needs that.
func shellWord(path string) string {
	if strings.ContainsAny(path, " \t\n!\"#$&'()*;<>?[]^`{|}~") {
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return path
}
