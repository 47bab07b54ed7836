// Package adhoc builds a campaign from the arguments of `gradebox compare`.
package adhoc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/gradebox/gradebox/runner/campaign"
)

// Flags holds the values given for each flag.
type Flags map[string][]string

type table = map[string]any

// Campaign returns the campaign that compares the files. The flags become keys of
// a campaign file, which is then read like any other, so both follow one set of rules.
func Campaign(files []string, flags Flags) (*campaign.Campaign, error) {
	arms, cases := armsOf(files), []table{}
	for _, path := range flags["cases"] {
		cases = append(cases, table{"path": path})
	}
	grader, gate, stats := table{"use": flags["grader"][0]}, table{}, table{}
	root := table{"name": "compare", "arm": arms, "cases": cases, "grader": []table{grader}, "stats": stats}

	flags.copy(asText, grader, "output", "expected", "better", "reduce", "on-failure")
	flags.copy(asRange, grader, "range")
	flags.copy(Value, gate, "min-effect", "margin", "at-least", "at-most", "half-width", "method")
	flags.copy(Value, stats, "alpha", "looks")
	for _, arm := range arms {
		flags.copy(Value, arm, "repeats")
	}
	if len(flags["include"]) > 0 {
		grader["include"] = flags["include"]
	}
	if len(gate) > 0 {
		root["gate"] = table{campaign.Stem(flags["grader"][0]): gate}
	}
	var err error
	for _, option := range flags["option"] {
		err = cmp.Or(err, setPair([]table{grader}, "options", "--option", option, Value))
	}
	for _, field := range flags["field"] {
		targets, field := aim(field, []table{root}, arms, cases)
		err = cmp.Or(err, setPair(targets, "fields", "--field", field, asText))
	}
	for _, where := range flags["where"] {
		targets, where := aim(where, arms, arms, cases)
		err = cmp.Or(err, setPair(targets, "where", "--where", where, asMatch))
	}
	for _, key := range []string{"records", "format"} {
		for _, value := range flags[key] {
			targets, value := aim(value, arms, arms, cases)
			for _, target := range targets {
				if target[key] != nil {
					return nil, fmt.Errorf("--%s is given twice for %s; give it once for all the arms, or once for each, as NAME:%s", key, target["path"], value)
				}
				target[key] = value
			}
		}
	}
	if err != nil {
		return nil, err
	}
	text, err := toml.Marshal(root)
	if err != nil {
		return nil, err
	}
	return campaign.Parse(text, "")
}

// armsOf names each arm as asked, or by as much of its path as tells it from the others.
func armsOf(files []string) []table {
	arms := make([]table, len(files))
	stems, folders := map[string]int{}, map[string]int{}
	folder := func(path string) string { return filepath.Base(filepath.Dir(path)) }
	for i, file := range files {
		arms[i] = table{"path": file}
		name, path, named := strings.Cut(file, "=")
		if _, err := os.Stat(file); named && err != nil && !strings.ContainsAny(name, `/\`) {
			arms[i] = table{"name": name, "path": path}
		}
		stems[campaign.Stem(file)]++
		folders[folder(file)]++
	}
	for i, file := range files {
		switch {
		case arms[i]["name"] != nil:
		case stems[campaign.Stem(file)] == 1 && !strings.ContainsAny(filepath.Base(file), "*?"):
			arms[i]["name"] = campaign.Stem(file)
		case folders[folder(file)] == 1 && folder(file) != ".":
			arms[i]["name"] = folder(file)
		case slices.Index(files, file) == i:
			arms[i]["name"] = filepath.ToSlash(file)
		default:
			arms[i]["name"] = fmt.Sprintf("%s-%d", campaign.Stem(file), i+1)
		}
	}
	return arms
}

// aim splits "NAME:" or "cases:" off a value, and returns the tables that it is for.
func aim(value string, otherwise, arms, cases []table) ([]table, string) {
	for _, arm := range arms {
		if rest, ok := strings.CutPrefix(value, arm["name"].(string)+":"); ok {
			return []table{arm}, rest
		}
	}
	if rest, ok := strings.CutPrefix(value, "cases:"); ok && len(cases) > 0 {
		return cases, rest
	}
	return otherwise, value
}

func (f Flags) copy(parse func(string) any, into table, names ...string) {
	for _, name := range names {
		for _, value := range f[name] {
			into[strings.ReplaceAll(name, "-", "_")] = parse(value)
		}
	}
}

// setPair puts KEY=VALUE into the table of that name in each target.
func setPair(targets []table, name, flag, pair string, parse func(string) any) error {
	key, value, ok := strings.Cut(pair, "=")
	if !ok || key == "" {
		return fmt.Errorf("%s %s: write it as KEY=VALUE", flag, pair)
	}
	for _, target := range targets {
		if target[name] == nil {
			target[name] = table{}
		}
		if _, given := target[name].(table)[key]; given {
			return fmt.Errorf("%s gives %s twice; give it once", flag, key)
		}
		target[name].(table)[key] = parse(value)
	}
	return nil
}

func asText(text string) any { return text }

// asMatch keeps as text what only TOML takes for a number, such as the run 2024_01 or the hash 0x1f.
func asMatch(text string) any {
	switch value := Value(text); value.(type) {
	case int64, float64:
		if !json.Valid([]byte(text)) && !strings.HasPrefix(text, ".") {
			return text
		}
		return value
	default:
		return value
	}
}

func asRange(text string) any {
	if text == "none" {
		return text
	}
	return Value("[" + strings.NewReplacer(":", ",", "..", ",").Replace(strings.Trim(text, "[]")) + "]")
}
