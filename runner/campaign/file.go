package campaign

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a campaign file, far above real use. The TOML parser's cost grows
// with the square of a value's depth, which the second one bounds.
const (
	maxFileSize = 1 << 20
	maxDepth    = 200
)

// Load reads and checks the campaign file at path. A folder stands for the
// campaign.toml in it.
func Load(path string) (*Campaign, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "campaign.toml")
	}
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such campaign file; check the path, or write one with `gradebox init`", path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxFileSize+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return Parse(text, path)
}

// Parse reads and checks a campaign's text. Paths in it are relative to the
// folder of file, which also names it in errors.
func Parse(text []byte, file string) (*Campaign, error) {
	c := &Campaign{File: file, Dir: filepath.Dir(file), text: string(text)}
	if first := bytes.TrimSpace(text); len(text) > maxFileSize || bytes.HasPrefix(first, []byte("{")) {
		return nil, fmt.Errorf("%s: not a campaign, which is a TOML file of at most 1 MiB; to grade data files, use `gradebox compare A B --grader exact`", file)
	}
	if line := tooDeep(c.text); line > 0 {
		return nil, fmt.Errorf("%s:%d: nested more than %d deep; flatten it", file, line, maxDepth)
	}
	tree, err := parseTree(c.text)
	if syntax := (toml.ParseError{}); errors.As(err, &syntax) {
		return nil, fmt.Errorf("%s:%d: %s; fix the TOML here (text needs straight quotes, and a path with backslashes 'single' ones)", file, syntax.Position.Line, syntax.Message)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if err := c.decode(nil, tree, reflect.ValueOf(c).Elem()); err != nil {
		return nil, err
	}
	return c, c.Check()
}

// Encode returns the campaign as a file that [Parse] reads back.
func (c *Campaign) Encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	err := encoder.Encode(c)
	return text.Bytes(), err
}

// parseTree parses TOML, reading [gate.grader.part] as the gate "grader.part"
// and where = { a.b = 1 } as the path "a.b", which is what their writers mean.
func parseTree(text string) (map[string]any, error) {
	var tree map[string]any
	if _, err := toml.Decode(text, &tree); err != nil {
		return nil, err
	}
	gates, _ := tree["gate"].(map[string]any)
	for metric, gate := range maps.Clone(gates) {
		keys, _ := gate.(map[string]any)
		for part, value := range keys {
			if _, nested := value.(map[string]any); nested && gates[metric+"."+part] == nil {
				gates[metric+"."+part] = value
				if delete(keys, part); len(keys) == 0 {
					delete(gates, metric)
				}
			}
		}
	}
	for _, source := range append(asList(tree["cases"]), asList(tree["arm"])...) {
		if keys, ok := source.(map[string]any); ok {
			if where, ok := keys["where"].(map[string]any); ok {
				keys["where"] = flatten(map[string]any{}, "", where)
			}
		}
	}
	return tree, nil
}

func flatten(into map[string]any, prefix string, table map[string]any) map[string]any {
	for key, value := range table {
		if inner, ok := value.(map[string]any); ok && len(inner) > 0 {
			flatten(into, prefix+key+".", inner)
		} else {
			into[prefix+key] = value
		}
	}
	return into
}

// tooDeep returns the first line on which brackets or a dotted key go past
// maxDepth, or 0. It skips strings and comments, and leaves the rest to the parser.
func tooDeep(text string) int {
	depth, dots := 0, 0
	for at := 0; at < len(text); at++ {
		switch char := text[at]; char {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		case '.':
			dots++
		case ',', '\n':
			dots = 0
		case '#':
			at = skipTo(text, at, "\n", false) - 1
		case '"', '\'':
			quote := text[at : at+1]
			if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[at:], triple) {
				quote = triple
			}
			at = skipTo(text, at+len(quote), quote, char == '"') + len(quote) - 1
			for len(quote) == 3 && at+1 < len(text) && text[at+1] == char {
				at++ // a long string may end in quotes of its own
			}
		}
		if depth+dots > maxDepth {
			return strings.Count(text[:min(at, len(text))], "\n") + 1
		}
	}
	return 0
}

func skipTo(text string, at int, end string, escapes bool) int {
	for ; at < len(text) && !strings.HasPrefix(text[at:], end); at++ {
		if escapes && text[at] == '\\' {
			at++
		}
	}
	return at
}
