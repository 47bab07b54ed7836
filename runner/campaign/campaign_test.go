package campaign

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const full = `name = "bot"
case_count = 3

[fields]
id = "ticket"

[[cases]]
path = "cases.csv"
fields = { expected = "answer", cluster = "customer" }

[[arm]]
path = "runs/prod.jsonl.zst"
where = { meta.model = "a", trial = 0 }
repeats = 2

[[arm]]
name = "next"
path = "next.jsonl"
command = [
  "agent", # [[[
  """--prompt={ "a" }""",
]

[[grader]]
use = "rubric"
options = { checks = [{ use = "exact", weight = 0.5 }] }
limits = { memory = "1.5 GiB", fuel = 1e10, timeout = "2m" }

[[grader]]
use = "graders/cost.py"
range = [0, 5.5]
better = "lower"

[gate.rubric]
margin = 0

[gate.rubric.exact]
at_least = 0.5

[stats]
alpha = 0.1
`

func mustParse(t *testing.T, text string) *Campaign {
	t.Helper()
	c, err := Parse([]byte(text), "c.toml")
	if err != nil {
		t.Fatal(err)
	}
	c.text = ""
	return c
}

func TestParse(t *testing.T) {
	c := mustParse(t, full)
	for name, pair := range map[string][2]any{
		"arm name":    {c.Arms[0].Name, "prod"},
		"grader name": {c.Graders[1].Name, "cost"},
		"where":       {c.Arms[0].Where, map[string]any{"meta.model": "a", "trial": int64(0)}},
		"limits":      {c.Graders[0].Limits, Limits{3 << 29, 1e10, 120e9}},
		"range":       {*c.Graders[1].Range, Range{High: 5.5}},
		"zero margin": {*c.Gates["rubric"].Margin, 0.0},
		"part gate":   {*c.Gates["rubric.exact"].AtLeast, 0.5},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("%s is %#v, want %#v", name, pair[0], pair[1])
		}
	}
}

func TestEncodeReadsBackTheSame(t *testing.T) {
	text, err := mustParse(t, full).Encode()
	if err != nil {
		t.Fatal(err)
	}
	again, _ := mustParse(t, string(text)).Encode()
	if string(again) != string(text) || !strings.Contains(string(text), "margin = 0.0") {
		t.Errorf("first:\n%s\nsecond:\n%s", text, again)
	}
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(full, "\n", "\r\n"))
	want, _ := mustParse(t, full).Encode()
	for name, text := range map[string]string{"bom": "\ufeff" + full, "utf-16 and crlf": utf16, "no final newline": strings.TrimSpace(full)} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "campaign.toml"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		c, err := Load(dir)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got, _ := c.Encode(); string(got) != string(want) {
			t.Errorf("%s reads as:\n%s", name, got)
		}
	}
}

func TestFaultsNameTheirLineAndFix(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{`repeats = 2`, `repeat = 2`, `c.toml:14: unknown key "repeat" in [[arm]]; did you mean "repeats"?`},
		{`name = "next"`, `Name = "next"`, `c.toml:17: unknown key "Name" in [[arm]]; did you mean "name"?`},
		{`command = [`, `comand = [`, `c.toml:19: unknown key "comand"`},
		{`repeats = 2`, `output = "text"`, `c.toml:14: unknown key "output" in [[arm]]; to say where a field is, write fields = { output =`},
		{`better = "lower"`, `tolerance = 1`, `c.toml:32: unknown key "tolerance" in [[grader]]; if it is an option`},
		{`[stats]`, `[stat]`, `c.toml:40: unknown key "stat" at the top level; did you mean "stats"?`},
		{`[[cases]]`, `[cases]`, `c.toml:7: cases must be written with double brackets`},
		{`at_least`, `atleast`, `c.toml:38: unknown key "atleast"`},
		{`margin = 0`, `margin = "0"`, `c.toml:35: margin must be a finite number`},
		{`margin = 0`, `margin = nan`, `c.toml:35: margin must be a finite number`},
		{`margin = 0`, `margin = 0,5`, `c.toml:35: `},
		{`alpha = 0.1`, `alpha = 0`, `c.toml:41: alpha must be above 0`},
		{`alpha = 0.1`, `alpha = 0.5`, `c.toml:41: `},
		{`"1.5 GiB"`, `256`, `c.toml:27: memory: "256" is not a size`},
		{`"2m"`, `60`, `c.toml:27: timeout: "60" is not a duration`},
		{`[0, 5.5]`, `[5, 0]`, `c.toml:31: range: write the lowest and highest`},
		{`"lower"`, `"less"`, `c.toml:32: better is "less"`},
		{`name = "next"`, `name = "prod"`, `c.toml:17: a second arm is named "prod"`},
		{`path = "next.jsonl"`, ``, `c.toml:16: this arm has no outputs`},
		{`expected = "answer"`, `expectd = "answer"`, `c.toml:9: nothing uses a field named "expectd"; did you mean "expected"?`},
		{`case_count = 3`, "x = " + strings.Repeat("[", 100_000), `c.toml:2: nested more than`},
		{`case_count = 3`, strings.Repeat("a.", 100_000) + "b = 1", `c.toml:2: nested more than`},
	} {
		_, err := Parse([]byte(strings.Replace(full, test.old, test.new, 1)), "c.toml")
		if err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("with %.40s\n got %v\nwant %s", test.new, err, test.want)
		}
	}
}

func TestPackedCampaignStaysInItsFolder(t *testing.T) {
	const packed = "[packed]\nengine = 1\n[[grader]]\nuse = 'graders/a.grader'\n[[arm]]\npath = 'arms/a.*.jsonl'\n"
	mustParse(t, packed)
	for _, change := range [][2]string{
		{"arms/a.*", "../a"}, {"arms/a.*", "/etc/a"}, {"arms/a.*", "**/a"}, {"arms/a.*", "{..,x}/a"}, {"arms/a.*", "*/../a"}, {"arms/a.*.jsonl", "-"},
		{"graders/a.grader", "number"}, {"graders/a.grader", "a.ts"}, {"graders/a", "../a"}, {"engine = 1", "engine = 2"},
		{"jsonl'", "jsonl'\ncommand = ['x']"}, {"jsonl'", "jsonl'\nformat = 'parquet'"}, {"grader'", "grader'\ninclude = ['/']"},
		{"engine = 1", "engine = 1\nwithheld = 2"},
	} {
		if _, err := Parse([]byte(strings.Replace(packed, change[0], change[1], 1)), "c.toml"); err == nil {
			t.Errorf("accepted %q", change[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(full)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse([]byte(text), "c.toml")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c.toml") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		if encoded, err := c.Encode(); err == nil {
			mustParse(t, string(encoded))
		}
	})
}
