package scaffold

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// A draft is a campaign to be written out with comments.
type draft struct {
	name, heading string
	cases         *source
	arms          []source
	use           string
	notes         []string // for the user; not written to the file
}

type source struct {
	name, path, records string
	where               map[string]any
	keys                []string // that its first records have
	fields              []field
}

type field struct {
	name, path string
	remark     string
	offered    bool // written as a comment, for the user to turn on
}

// encode writes the campaign file.
func (d *draft) encode() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "# %s\n# Run it with: gradebox run %s\nname = %s\n", d.heading, campaignFile, literal(d.name))
	if d.cases != nil {
		b.WriteString("\n[[cases]] # joined to each arm's records by id\n")
		d.cases.encode(&b)
	}
	for i, arm := range d.arms {
		b.WriteString("\n[[arm]]")
		if i == 0 && len(d.arms) > 1 {
			b.WriteString(" # the first arm is the baseline; the others are candidates")
		}
		fmt.Fprintf(&b, "\nname = %s\n", literal(arm.name))
		arm.encode(&b)
	}
	fmt.Fprintf(&b, "\n[[grader]]\nname = \"score\"\nuse = %s # a built-in (gradebox graders lists them), or a .py, .js, .ts or .wasm file\n", literal(d.use))
	if d.use == "value" {
		b.WriteString("output = \"score\" # a number that the records already hold; it is reported as recorded\n")
		b.WriteString("# range = [0, 1] # needed unless every score is 0 or 1\n")
	}
	if len(d.arms) > 1 {
		b.WriteString(`
[gate.score]
min_effect = 0.0    # a candidate must be better than the baseline by more than this
# margin = 0.02     # or, in place of min_effect: it must be no worse than this
# half_width = 0.05 # and its interval must be no wider than this either side
`)
	} else {
		b.WriteString("\n# [gate.score]\n# at_least = 0.9 # the arm's score must be at least this\n")
	}
	return b.Bytes()
}

// listedKeys is how many of a source's keys a comment names.
const listedKeys = 24

func (s *source) encode(b *bytes.Buffer) {
	fmt.Fprintf(b, "path = %s\n", literal(s.path))
	if s.records != "" {
		fmt.Fprintf(b, "records = %s # where the records are in the document\n", literal(s.records))
	}
	for _, path := range slices.Sorted(maps.Keys(s.where)) {
		fmt.Fprintf(b, "where.%s = %s\n", literal(path), literal(s.where[path]))
	}
	if len(s.keys) > 0 {
		keys := make([]string, min(len(s.keys), listedKeys))
		for i := range keys {
			keys[i] = strings.Trim(strconv.Quote(s.keys[i]), `"`)
		}
		if len(s.keys) > listedKeys {
			keys = append(keys, "...")
		}
		fmt.Fprintf(b, "# Its keys: %s\n", strings.Join(keys, ", "))
	}
	for _, f := range s.fields {
		if f.offered {
			b.WriteString("# ")
		}
		fmt.Fprintf(b, "fields.%s = %s", f.name, literal(f.path))
		if f.remark != "" {
			b.WriteString(" # " + f.remark)
		}
		b.WriteString("\n")
	}
}

// literal writes a string, number or boolean as TOML.
func literal(value any) string {
	text, _ := toml.Marshal(map[string]any{"v": value}) // it fails only on other types
	return strings.TrimSpace(strings.TrimPrefix(string(text), "v = "))
}
