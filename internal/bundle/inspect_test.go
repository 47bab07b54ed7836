package bundle

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestForgedWordingIsRefused(t *testing.T) {
	good := source().pack(t)
	for want, forged := range map[string]files{
		`"reason" is "Not so`:  good.edit(ReportPath, `"reason": "`, "${0}Not so: "),
		`.skew" is 1`:          good.edit(ReportPath, `"wins"`, `"skew": 1, "wins"`),
		`"warnings" is absent`: good.edit(ReportPath, `(?s)"warnings": \[.*\],`, ""),
		`the note "got `:       good.edit(ResultsPath, `"note":"`, "${0}got "),
		`the note "<HOME>got `: good.edit(ResultsPath, `"note":"`, "${0}<HOME>got "),
		ResultsPath:            good.edit(ResultsPath, `"score":0`, `"score":0.0`),
	} {
		if _, err := inspectBytes(t, forged.rehashed().bundle(), InspectOptions{}); !Refused(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("want a refusal with %s, got %v", want, err)
		}
	}
}

func TestHarmlessDifferencesPass(t *testing.T) {
	good := source().pack(t)
	for caveat, other := range map[string]files{
		"":             good.edit(ReportPath, `"lower": -?\d\.\d{9}`, "${0}1"),
		"masked_notes": good.edit(ResultsPath, `"note":".`, `"note":"<MASKED-1>`),
		"other_layout": good.edit(CampaignPath, `\A`, "# hello\n"),
	} {
		in := mustReproduce(t, other.rehashed())
		extra := slices.DeleteFunc(codes(in), func(code string) bool { return code == "unverified_signer" || code == "custom_grader" })
		if in.Verdict() != "nominated" || strings.Join(extra, " ") != caveat {
			t.Errorf("want %q: verdict %q, caveats %v", caveat, in.Verdict(), codes(in))
		}
	}
}

func TestCompareReports(t *testing.T) {
	const ours = `{"verdict":null,"arms":[{"metrics":{"reason":{"estimate":0.5}},"gates":{"m":{"reason":"x"}}}]}`
	for edit, passes := range map[[2]string]bool{
		{"0.5", "0.500000009"}:                      true,
		{"0.5", "0.50000002"}:                       false,
		{"0.5", `"0.5"`}:                            false,
		{"0.5", "[0.5]"}:                            false,
		{"null", "{}"}:                              false,
		{`"verdict":null,`, ""}:                     false,
		{`"x"`, `"y"`}:                              false,
		{`"x"`, `"x","identical":true`}:             false,
		{`"m":`, `"other":{},"m":`}:                 false,
		{`"verdict"`, `"verdict":1,"\u0076erdict"`}: false,
	} {
		if err := compareReports([]byte(strings.Replace(ours, edit[0], edit[1], 1)), []byte(ours)); (err == nil) != passes {
			t.Errorf("%q: %v", edit, err)
		}
	}
}

func TestCaveats(t *testing.T) {
	record := func(id, input, b string) string {
		return `{"id":` + id + `,"split":"train","input":"` + input + `","expected":"y","a":"y","b":"` + b + `"}`
	}
	distinct := []string{record("1", "x", "y"), record("2", "x", "n"), record("3", "z", "y")}
	for want, folder := range map[string]files{
		"":                      small("", distinct...),
		"duplicate_cases":       small("", append(distinct, record("4", "x", "n"))...),
		"fixed_method":          small("gate.equals.method = 'fixed'", distinct...),
		"approximate_method":    small("", distinct...).edit(CampaignPath, `wasm"`, "$0, range = 'none'"),
		"failures_scored_worst": small("", distinct...).edit(CampaignPath, `wasm"`, "$0, on_failure = 'worst'"),
		"identical_pass":        small("gate.equals.margin = 0", distinct[0]),
		"train_only":            small("fields.split = 'split'", distinct...),
	} {
		if got := strings.Join(codes(mustReproduce(t, folder.pack(t))), " "); got != strings.TrimSpace("unverified_signer custom_grader "+want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func TestARiggedModuleIsCustomWhateverItsName(t *testing.T) {
	rigged := source()
	rigged = rigged.with("number.wasm", strings.Replace(rigged["equals.wasm"], "equals", "number", 1)).
		with(CampaignPath, strings.ReplaceAll(rigged[CampaignPath], "equals", "number")).pack(t)
	if in := mustReproduce(t, rigged); in.Report.Metrics[0].Use != "number" || !slices.Contains(codes(in), "custom_grader") {
		t.Errorf("use %q, caveats %v", in.Report.Metrics[0].Use, codes(in))
	}
}

// A forger changes one byte of any member, and recomputes the hashes.
func TestNoEditGoesUnremarked(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, good := range []files{source().pack(t), holdoutOf(0).pack(t)} {
		paths := good.paths()[1:]
		for range 200 {
			path := paths[random.IntN(len(paths))]
			content := []byte(good[path])
			at := random.IntN(len(content))
			content[at] ^= 1 << random.IntN(3)
			if path == ReportPath && at > strings.Index(good[path], "results_sha256")-2 {
				continue // rehashing would undo it
			}
			in, err := inspectBytes(t, good.with(path, string(content)).rehashed().bundle(), InspectOptions{})
			// The last decimal of a report's number is within the tolerance.
			if err == nil && path != ReportPath && !slices.Contains(codes(in), "other_layout") {
				t.Fatalf("%s passed with byte %d changed", path, at)
			} else if err == nil && (in.Verdict() != "nominated" || in.Withheld > 0) {
				t.Fatalf("%s, byte %d: verdict %q", path, at, in.Verdict())
			}
		}
	}
}

func TestInspectWritesOnlyPrivateSpace(t *testing.T) {
	cache, temp := t.TempDir(), t.TempDir()
	t.Setenv("GRADEBOX_CACHE", cache)
	t.Setenv("TMPDIR", temp)
	in, err := Inspect(t.Context(), filepath.Join(vectorDir, "format1.tgz"), InspectOptions{})
	check(err)
	check(in.Close())
	if left := slices.Concat(must(os.ReadDir(cache)), must(os.ReadDir(temp))); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
