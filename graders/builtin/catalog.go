// Package builtin holds the catalog of built-in graders and their compiled modules.
//
// A built-in is a function in a package under internal, a module under guests
// that serves it, and an Entry here. `go generate` compiles each folder of guests
// into modules.
package builtin

import (
	"slices"
	"strings"
)

//go:generate go run ./internal/generate

// An Entry describes one built-in grader.
type Entry struct {
	Name    string   `json:"name"`
	Module  string   `json:"-"` // its folder under guests; "" if a script runtime runs it
	Summary string   `json:"summary"`
	Details string   `json:"details"` // paragraphs of Markdown
	Options []Option `json:"options"`
	Example Example  `json:"example"`
}

// An Option describes one setting of a built-in.
type Option struct {
	Name    string `json:"name"`
	Default string `json:"default"` // as TOML; "" if there is none
	Doc     string `json:"doc"`
}

// An Example is a record and the score that a built-in gives it. Options, Output
// and Expected are JSON, or "" for none.
type Example struct {
	Options  string  `json:"options,omitempty"`
	Output   string  `json:"output"`
	Expected string  `json:"expected,omitempty"`
	Score    float64 `json:"score"`
}

var catalog []Entry

func register(entries ...Entry) { catalog = append(catalog, entries...) }

// Catalog returns every built-in, sorted by name.
func Catalog() []Entry {
	return slices.SortedFunc(slices.Values(catalog), func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
}

// Names returns the names of the built-ins, sorted.
func Names() []string {
	var names []string
	for _, entry := range Catalog() {
		names = append(names, entry.Name)
	}
	return names
}

// Lookup returns the built-in of that name.
func Lookup(name string) (Entry, bool) {
	i := slices.IndexFunc(catalog, func(e Entry) bool { return e.Name == name })
	if i < 0 {
		return Entry{}, false
	}
	return catalog[i], true
}
