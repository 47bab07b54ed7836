package replay

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/graders/sdk"
	"github.com/gradebox/gradebox/graders/spell"
)

// A pattern finds values that may differ between runs.
type pattern struct {
	placeholder string
	isID        bool
	// find returns the start and end of each match.
	find func(text string) [][]int
}

// The presets are scanned by hand, as package regexp is slow in the sandbox.
var presets = map[string]pattern{
	"uuid":      {"<uuid>", true, func(text string) [][]int { return findAround(text, 8, uuidLength) }},
	"timestamp": {"<timestamp>", false, func(text string) [][]int { return findAround(text, 4, timestampLength) }},
}

// readPatterns reads the option volatile.
func readPatterns(option sdk.Value) ([]pattern, error) {
	if option.Kind == sdk.None {
		return nil, nil
	}
	items := option.Items()
	if !option.IsList() {
		items = func(yield func(sdk.Value) bool) { yield(option) }
	}
	var patterns []pattern
	for item := range items {
		p, err := readPattern(item, len(patterns)+1)
		if err != nil {
			return nil, errors.New("option volatile: " + err.Error())
		}
		patterns = append(patterns, p)
	}
	return patterns, nil
}

func readPattern(item sdk.Value, number int) (pattern, error) {
	source, id := item, ""
	for key, value := range item.Fields() {
		switch {
		case key == "pattern":
			source = value
		case key == "id" && value.Kind == sdk.JSON && (value.Data == "true" || value.Data == "false"):
			id = value.Data
		default:
			return pattern{}, errors.New("a table takes a pattern and id = true or false, not " + item.Data)
		}
	}
	if source.Kind != sdk.Text {
		return pattern{}, errors.New(item.Data + ` is not "uuid", "timestamp", a regular expression or a table with a pattern`)
	}
	p, ok := presets[source.Data]
	if !ok {
		expression, err := regexp.Compile(source.Data)
		switch {
		case err != nil:
			return pattern{}, err
		case expression.MatchString(""):
			return pattern{}, errors.New(sdk.Quote(source.Data) + " matches the empty text: use + in place of *")
		case regexp.QuoteMeta(source.Data) == source.Data:
			// It matches only itself, so it can only be a slip.
			return pattern{}, errors.New("no preset " + sdk.Quote(source.Data) + ": " + spell.Advice(source.Data, []string{"timestamp", "uuid"}))
		}
		p = pattern{"<volatile " + strconv.Itoa(number) + ">", true, func(text string) [][]int { return expression.FindAllStringIndex(text, -1) }}
	}
	if id != "" {
		p.isID = id == "true"
	}
	return p, nil
}

// findAround finds the values whose first hyphen is at a fixed offset. length
// gives the length of the value that starts a text, or 0.
func findAround(text string, hyphen int, length func(string) int) (matches [][]int) {
	for i := hyphen; i < len(text); i++ {
		if text[i] != '-' {
			continue
		}
		if start := i - hyphen; length(text[start:]) > 0 {
			end := start + length(text[start:])
			matches, i = append(matches, []int{start, end}), end+hyphen-1
		}
	}
	return matches
}

func uuidLength(text string) int { return shaped(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") }

// timestampLength reads an ISO 8601 date with a time. A date alone is data.
func timestampLength(text string) int {
	n := max(shaped(text, "0000-00-00T00:00"), shaped(text, "0000-00-00 00:00"))
	if n == 0 {
		return 0
	}
	n += shaped(text[n:], ":00")
	if shaped(text[n:], ".0") > 0 {
		n = len(text) - len(strings.TrimLeft(text[n+1:], "0123456789"))
	}
	zone := text[n:]
	return n + max(shaped(zone, "Z"), shaped(zone, "+00:00"), shaped(zone, "-00:00"), shaped(zone, "+0000"), shaped(zone, "-0000"))
}

// shaped returns the length of shape if text starts that way, and otherwise 0.
// In a shape, 0 is any digit and x any hexadecimal digit.
func shaped(text, shape string) int {
	if len(text) < len(shape) {
		return 0
	}
	for i := range len(shape) {
		c, want := text[i], shape[i]
		digit := c-'0' < 10
		if ok := want == '0' && digit || want == 'x' && (digit || (c|0x20)-'a' < 6) || want != 'x' && c == want; !ok {
			return 0
		}
	}
	return len(shape)
}
