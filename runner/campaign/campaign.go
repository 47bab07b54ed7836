// Package campaign reads, checks and writes the campaign file, which names the
// cases, arms, graders and gates of one measurement.
package campaign

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/gradebox/gradebox/reports"
)

// A Campaign is a campaign file. Build one in Go, or get one from [Load].
type Campaign struct {
	Name string `toml:"name,omitempty"`
	// CaseCount, unless zero, is how many cases there must be.
	CaseCount int `toml:"case_count,omitzero"`
	// Fields says where each field sits in a record, for every source.
	Fields  map[string]string       `toml:"fields,omitempty"`
	Cases   []Source                `toml:"cases,omitempty"`
	Arms    []Arm                   `toml:"arm,omitempty"`
	Graders []Grader                `toml:"grader,omitempty"`
	Gates   map[string]reports.Gate `toml:"gate,omitempty"`
	Stats   reports.Stats           `toml:"stats,omitempty"`
	Limits  Limits                  `toml:"limits,omitempty"`
	Bundle  Bundle                  `toml:"bundle,omitempty"`
	Seal    Seal                    `toml:"seal,omitempty"`
	Packed  *Packed                 `toml:"packed,omitempty"`

	// Dir is the folder that paths are relative to.
	Dir string `toml:"-"`
	// File is the campaign's path as the user gave it, if it came from a file.
	File string `toml:"-"`

	text string // the file's content, kept to find the line of a fault
}

// A Source is one or more files of records.
type Source struct {
	// Path is a file, a glob, or "-" for standard input.
	Path   string `toml:"path,omitempty"`
	Format string `toml:"format,omitempty"`
	// Records is the path of the array, or object keyed by id, in a JSON document.
	Records string            `toml:"records,omitempty"`
	Where   map[string]any    `toml:"where,omitempty"`
	Fields  map[string]string `toml:"fields,omitempty"`
}

// An Arm is one system's outputs. The first arm is the baseline.
type Arm struct {
	Name string `toml:"name,omitempty"`
	Source
	// Repeats, unless zero, is how many records each case should have.
	Repeats int `toml:"repeats,omitzero"`
	// Incumbent takes the outputs that a sealed campaign keeps. Path, if given,
	// serves until then.
	Incumbent bool `toml:"incumbent,omitempty"`
	// Stored marks a table that gradebox wrote. It holds the fields that the arm
	// names and no others, and its ids may once have been positions.
	Stored bool `toml:"-"`
	// Program makes the outputs in the sandbox, in place of Path.
	Program string   `toml:"program,omitempty"`
	Include []string `toml:"include,omitempty"`
	// Command fills Path when the arm is recorded. Grading never runs it.
	Command []string `toml:"command,omitempty"`
	GitRef  string   `toml:"git_ref,omitempty"`
}

// A Grader turns one field of each record into a score.
type Grader struct {
	Name string `toml:"name,omitempty"`
	// Use is a built-in's name, or a .wasm, .py, .js or .ts file.
	Use string `toml:"use"`
	// Output, Expected and Input choose the fields that the grader is given.
	Output    string         `toml:"output,omitempty"`
	Expected  string         `toml:"expected,omitempty"`
	Input     string         `toml:"input,omitempty"`
	Include   []string       `toml:"include,omitempty"`
	Range     *Range         `toml:"range,omitempty"`
	Better    string         `toml:"better,omitempty"`
	Reduce    string         `toml:"reduce,omitempty"`
	OnFailure string         `toml:"on_failure,omitempty"`
	Options   map[string]any `toml:"options,omitempty"`
	Limits    Limits         `toml:"limits,omitempty"`
}

// Bundle says what may leave in a bundle.
type Bundle struct {
	PublishVal *bool    `toml:"publish_val,omitempty"`
	Mask       []string `toml:"mask,omitempty"`
	Allow      []string `toml:"allow,omitempty"`
	Attach     []string `toml:"attach,omitempty"`
}

// Seal names the files that must not change once the campaign is sealed.
type Seal struct {
	Globs []string `toml:"globs,omitempty"`
}

// Packed marks a campaign that came out of a bundle. A stranger may have written
// it, so it can name only plain files inside its own folder.
type Packed struct {
	Engine int `toml:"engine"`
	// Withheld is how many val cases stayed out of the bundle.
	Withheld int `toml:"withheld,omitzero"`
	// ValCases and ValArms stand in for them: the hexadecimal val half of the
	// cases' hash, and of each arm's.
	ValCases string   `toml:"val_cases,omitempty"`
	ValArms  []string `toml:"val_arms,omitempty"`
}

// Path returns where a path written in the campaign is on this machine.
func (c *Campaign) Path(written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(c.Dir, filepath.FromSlash(written))
}

// Stem returns a file's name without its folder, compression and extension.
// It is the default name of an arm or a grader.
func Stem(file string) string {
	name := path.Base(filepath.ToSlash(file))
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
	return strings.TrimSuffix(name, path.Ext(name))
}
