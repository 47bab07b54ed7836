// Package manual describes the built-in graders, for a terminal and for docs/graders.md.
package manual

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/BurntSushi/toml"

	"github.com/gradebox/gradebox/graders/builtin"
)

const width = 100

// List returns a line for each built-in.
func List() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, entry := range builtin.Catalog() {
		fmt.Fprintf(table, "%s\t%s\n", entry.Name, entry.Summary)
		if len(entry.Options) > 0 {
			var names []string
			for _, option := range entry.Options {
				names = append(names, option.Name)
			}
			fmt.Fprintf(table, "\t  options: %s\n", strings.Join(names, ", "))
		}
	}
	_ = table.Flush() // a Builder does not fail
	return text.String() + "\nFor what the options mean, and an example: gradebox graders NAME\n"
}

// Describe returns all that there is to say about one built-in.
func Describe(entry builtin.Entry) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n\n%s", entry.Name, entry.Summary, wrap(entry.Details, ""))
	if len(entry.Options) > 0 {
		text.WriteString("\nOptions:\n")
	}
	for _, option := range entry.Options {
		fmt.Fprintf(&text, "  %s\n%s", strings.TrimSuffix(option.Name+" = "+option.Default, " = "), wrap(option.Doc, "      "))
	}
	fmt.Fprintf(&text, "\nIn a campaign:\n%s\nExample, which scores %v:\n%s", indent(campaignTable(entry)), entry.Example.Score, indent(tryCommand(entry)))
	return text.String()
}

// campaignTable returns the example's [[grader]] table.
func campaignTable(entry builtin.Entry) string {
	var grader struct {
		Use     string         `toml:"use"`
		Options map[string]any `toml:"options,omitempty"`
	}
	grader.Use, grader.Options = entry.Name, exampleOptions(entry)
	var text strings.Builder
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	_ = encoder.Encode(map[string]any{"grader": []any{grader}}) // the tests read each table back
	return text.String()
}

func exampleOptions(entry builtin.Entry) (options map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(entry.Example.Options))
	decoder.UseNumber()
	_ = decoder.Decode(&options) // fails only where there are none
	return options
}

// tryCommand returns the example as a command for a POSIX shell.
func tryCommand(entry builtin.Entry) string {
	words := []string{"gradebox try " + entry.Name}
	options := exampleOptions(entry)
	for _, name := range slices.Sorted(maps.Keys(options)) {
		value, isText := options[name].(string)
		if !isText {
			encoded, _ := json.Marshal(options[name])
			value = string(encoded)
		}
		words = append(words, "--option "+shellQuote(name+"="+value))
	}
	for _, field := range [][2]string{{"output", entry.Example.Output}, {"expected", entry.Example.Expected}} {
		var text string
		if json.Unmarshal([]byte(field[1]), &text) == nil && !strings.Contains(text, "\n") {
			words = append(words, "--"+field[0]+" "+shellQuote(text))
		} else if field[1] != "" {
			words = append(words, "--"+field[0]+"-json "+shellQuote(field[1]))
		}
	}
	if line := strings.Join(words, " "); len(line) <= width {
		return line + "\n"
	}
	return strings.Join(words, " \\\n    ") + "\n"
}

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func indent(text string) string {
	var indented strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			indented.WriteString("  ")
		}
		indented.WriteString(line)
	}
	return indented.String()
}

// wrap breaks each line of text to fit the width.
func wrap(text, margin string) string {
	var wrapped strings.Builder
	for paragraph := range strings.Lines(text) {
		line, hanging := margin, margin
		if strings.HasPrefix(paragraph, "- ") {
			hanging += "  "
		}
		for word := range strings.FieldsSeq(paragraph) {
			if len(line)+len(word) > width {
				wrapped.WriteString(strings.TrimRight(line, " ") + "\n")
				line = hanging
			}
			line += word + " "
		}
		wrapped.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return wrapped.String()
}
