package manual

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin"
)

const introduction = "# Built-in graders\n\n" +
	"<!-- Written from the catalog in graders/builtin by: go test ./internal/manual -update -->\n\n" +
	"Each runs in the sandbox, as [your own](writing-graders.md) would. `gradebox graders NAME` prints its section of this page, " +
	"and `gradebox try` grades one value.\n\n"

const textRules = "\n## What the text graders share\n\n" +
	"A list as `expected` holds alternatives, and the best counts. A JSON number or boolean is read as its text, and an output that is a list of one as its item. " +
	"Any other list or object is searched as JSON text by `choice`, `contains`, `regex` and `extract`, compared as JSON by `exact`, and otherwise an error. " +
	"An `expected` that is absent, or that the grader cannot use, gives a missing result with a note and never a zero.\n\n" +
	"Time grows in step with a record's length, but for `levenshtein` and ROUGE-L, where it grows with the product of the two lengths. " +
	"The default fuel lets those compare two texts of 100,000 characters, or words.\n\n"

// Page returns docs/graders.md.
func Page() string {
	var page strings.Builder
	page.WriteString(introduction + "| Grader | Scores |\n|---|---|\n")
	for _, entry := range builtin.Catalog() {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s |\n", entry.Name, entry.Summary)
	}
	page.WriteString(textRules + optionTable(builtin.SharedOptions))
	for _, entry := range builtin.Catalog() {
		fmt.Fprintf(&page, "## %s\n\n%s\n\n", entry.Name, entry.Details)
		own := slices.DeleteFunc(slices.Clone(entry.Options), func(o builtin.Option) bool { return slices.Contains(builtin.SharedOptions, o) })
		if page.WriteString(optionTable(own)); len(own) < len(entry.Options) {
			page.WriteString("It takes the [shared options](#what-the-text-graders-share).\n\n")
		}
		if entry.Example.Options != "" {
			fmt.Fprintf(&page, "```toml\n%s```\n\n", campaignTable(entry))
		}
		if entry.Module == "" { // it runs only where its runtime is built
			fmt.Fprintf(&page, "```sh\n%s```\n\n", tryCommand(entry))
		} else {
			fmt.Fprintf(&page, "```console\n$ %sscore   %v\n...\n```\n\n", tryCommand(entry), entry.Example.Score)
		}
	}
	return strings.TrimSuffix(page.String(), "\n")
}

func optionTable(options []builtin.Option) string {
	if len(options) == 0 {
		return ""
	}
	table := "| Option | Default | Meaning |\n|---|---|---|\n"
	for _, option := range options {
		if option.Default != "" {
			option.Default = "`" + option.Default + "`"
		}
		table += fmt.Sprintf("| `%s` | %s | %s |\n", option.Name, option.Default, strings.ReplaceAll(option.Doc, "|", `\|`))
	}
	return table + "\n"
}
