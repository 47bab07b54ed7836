package bundle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// small returns a campaign of two arms, whose records each hold both outputs.
func small(settings string, records ...string) files {
	return files{
		"equals.wasm":   source()["equals.wasm"],
		"records.jsonl": strings.Join(records, "\n"),
		CampaignPath: `
			arm = [
				{ name = "a", path = "records.jsonl", fields = { output = "a" } },
				{ name = "b", path = "records.jsonl", fields = { output = "b" } },
			]
			grader = [{ use = "equals.wasm" }]
		` + settings,
	}
}

func (f files) holding(text string) (paths []string) {
	for path, content := range f {
		if strings.Contains(path+content, text) {
			paths = append(paths, path)
		}
	}
	return paths
}

func mustReproduce(t *testing.T, members files) *Inspection {
	t.Helper()
	in, err := inspectBytes(t, members.bundle(), InspectOptions{AllowClaims: true})
	if err != nil {
		t.Fatal(err)
	}
	return in
}

// holdoutOf has a marker in every val field, and in the notes and parts that
// grading gives them. Its val names sort in an order that depends on the seed.
func holdoutOf(seed uint64) files {
	names := rand.New(rand.NewPCG(seed, 0)).Perm(100)
	records := []string{`{"id":"withheld-1","split":"train","cluster":"c","group":"shared","input":"x","a":"1","b":"{\"score\":1,\"parts\":{\"known\":1}}"}`}
	for i := range 30 {
		result := func(score int) string {
			return fmt.Sprintf(`{"score":%d,"note":"MARK","parts":{"MARK%d":1,"known":0,"gated":%[1]d}}`, score, names[i])
		}
		records = append(records, fmt.Sprintf(`{"id":"MARK%d","split":"val","cluster":"MARK%d","group":"MARK%d","input":"MARK","a":%q,"b":%q}`,
			names[i], names[i*i/40], names[i/12], result(i%3/2), result(min(i%7, 1))))
	}
	return small(`fields = { split = "split", cluster = "cluster", group = "group" }
		gate."equals.gated" = { min_effect = 0, method = "fixed" }
		bundle.publish_val = false`, records...)
}

func TestNothingOfAWithheldCaseLeaves(t *testing.T) {
	members := holdoutOf(0).pack(t)
	if leaks := members.holding("MARK"); leaks != nil {
		t.Errorf("val content is in %v", leaks)
	}
	in := mustReproduce(t, members)
	if in.Claim != "nominated" || in.Verdict() != "" || in.Arms[1].Verdict != "" || in.Results != nil || !slices.Contains(codes(in), "withheld_cases") {
		t.Errorf("claim %q, verdict %q, arms %v, caveats %v", in.Claim, in.Verdict(), in.Arms, codes(in))
	}
	if err := in.Meets(Expectations{Verdicts: []ExpectedVerdict{{Verdict: "nominated"}}}); !Refused(err) {
		t.Errorf("a claim met an expectation: %v", err)
	}
	if !strings.Contains(members[WithheldPath], `{"id":"withheld2-30"`) || !strings.Contains(members[WithheldPath], `"known":0`) {
		t.Errorf("%s", members[WithheldPath])
	}
	for seed := range uint64(5) {
		if other := holdoutOf(seed + 1).pack(t); other[WithheldPath] != members[WithheldPath] {
			t.Fatalf("the order of the withheld rows depends on their names:\n%s\n%s", other[WithheldPath], members[WithheldPath])
		}
	}
}

func TestWithholdingKeepsTheFiguresAndTheIdentity(t *testing.T) {
	allVal := source().with("records.jsonl", strings.ReplaceAll(source()["records.jsonl"], "train", "val"))
	for _, folder := range []files{source(), allVal} {
		whole, held := folder.pack(t), folder.withheld().pack(t)
		want, got := mustReproduce(t, whole), mustReproduce(t, held)
		table := func(f files) string { return f[ReadmePath][strings.Index(f[ReadmePath], "- Fingerprint"):] }
		if table(whole) != table(held) || want.Arms[1].Digest != got.Arms[1].Digest {
			t.Errorf("whole:\n%s\nwithheld:\n%s", whole[ReadmePath], held[ReadmePath])
		}
	}
}

func TestMasking(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, "evals")
	record := fmt.Sprintf(`{"id":1,"input":"x","expected":"y","a":%q,"b":{"path":%q},"unused":"UNUSED"}`, "Acme at "+dir+"/a.py", home+"/b.py")
	revealedByGrading := `{"id":2,"input":"x","a":"true","b":"{\"score\":1,\"note\":\"\\u0041cme\"}"}`
	members, err := packDir(t, small(`bundle.mask = ["Acme"]`, record, revealedByGrading).writeTo(dir), PackOptions{Home: home})
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range []string{"cme", "UNUSED", filepath.Base(filepath.Dir(home))} {
		if leaks := members.holding(secret); leaks != nil {
			t.Errorf("%s is in %v", secret, leaks)
		}
	}
	for _, masked := range []string{`"<MASKED-1> at <CAMPAIGN>/a.py"`, `<HOME>/b.py`} {
		if len(members.holding(masked)) != 2 {
			t.Errorf("%s is in %v, not in an arm and a note", masked, members.holding(masked))
		}
	}
	mustReproduce(t, members)
}

func TestRefusals(t *testing.T) {
	token := "ghp_" + strings.Repeat("x7", 18)
	record := func(input, expected, a, b string) string {
		return fmt.Sprintf(`{"id":2,"input":%q,"expected":%q,"a":%q,"b":%q}`, input, expected, a, b)
	}
	plain := `{"id":1,"input":"x","expected":"y","a":"y","b":"y"}`
	const mask = "bundle.mask = ['Acme']\n"
	for want, folder := range map[string]files{
		`masking changes case "2", arm "b"`:    small(mask, plain, record("x", "<MASKED-1>", "y", "Acme")),
		`masking changes the verdict of arm`:   small(mask+"gate.equals.margin = 0", plain, record("x", "y", "<MASKED-1>", "Acme")),
		"cases.jsonl:2 holds mask literal 1":   small(mask, plain, record(`\u0041cme`, "y", "y", "y")),
		"cases.jsonl:2 holds the path of the":  small("", plain, record("/home/al/x", "y", "y", "y")),
		"arms/b.jsonl:2 holds a GitHub token":  small("", plain, record("x", "y", "y", strings.Replace(token, "_", "%5F", 1))),
		"campaign.toml:1 holds mask literal 1": small(mask+"name = 'Acme'", plain),
		"attachments/n/x:3 holds a GitHub":     small("bundle.attach = ['n']", plain).with("n/x", "\n\n"+token),
		"manifest.json:":                       small(mask+"bundle.attach = ['*.txt']", plain).with("Acme.txt", ""),
		"whose name is itself secret:1":        small(mask+"bundle.attach = ['*.txt']", plain).with("Acme.txt", "Acme"),
		"module.wasm:":                         small("bundle.mask = ['required']", plain),
		"one of the campaign's sources":        source().withheld().edit(CampaignPath, `\z`, "attach = ['*.jsonl']"),
	} {
		_, err := folder.tryPack(t, PackOptions{Home: "/home/al"})
		if !Refused(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("want a refusal with %q, got %v", want, err)
		} else if text := err.Error(); strings.Contains(text, "Acme") || strings.Contains(text, "x7x7") || strings.Contains(text, "/home/al") {
			t.Errorf("the message gives the secret away: %v", err)
		}
	}
}

// spinner is a WASI command whose _start loops for ever.
const spinner = "\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00\x05\x03\x01\x00\x01" +
	"\x07\x13\x02\x06memory\x02\x00\x06_start\x00\x00\x0a\x09\x01\x07\x00\x03\x40\x0c\x00\x0b\x0b"

func TestATimeoutIsNeverEvidence(t *testing.T) {
	base := small("limits.fuel = 20_000_000", `{"id":"MARK","split":"val","input":"x","expected":"y","a":"y","b":"y"}`).with("spin.wasm", spinner)
	for name, folder := range map[string]files{
		"grader":  base.edit(CampaignPath, "equals.wasm", "spin.wasm"),
		"program": base.edit(CampaignPath, `path = .*"b" }`, `program = "spin.wasm"`),
	} {
		// Fuel ends it the same way everywhere, unless the inspector's clock comes first.
		members := folder.pack(t)
		mustReproduce(t, members)
		hasty := InspectOptions{Options: runner.Options{Ceiling: campaign.Limits{Timeout: 1}}}
		if _, err := inspectBytes(t, members.bundle(), hasty); err == nil || Refused(err) || !strings.Contains(err.Error(), "--allow-timeout") {
			t.Errorf("%s, inspect: %v", name, err)
		}
		for _, more := range []string{"", "fields.split = 'split'\nbundle.publish_val = false"} {
			_, err := folder.edit(CampaignPath, `\z`, "\nlimits.timeout = '1ns'\n"+more).tryPack(t, PackOptions{})
			if !Refused(err) || !strings.Contains(err.Error(), "ended in a timeout") || more != "" && strings.Contains(err.Error(), "MARK") {
				t.Errorf("%s, pack: %v", name, err)
			}
		}
	}
}

func TestAllowTravelsAsHashes(t *testing.T) {
	token := "ghp_" + strings.Repeat("x7", 18)
	members := small(fmt.Sprintf("bundle.allow = [%q, 'UNUSED']", token), fmt.Sprintf(`{"id":1,"input":%q,"expected":"y","a":"y","b":"n"}`, token)).pack(t)
	if want := fmt.Sprintf(`allow = ["sha256:%s"]`, hexSum(token)); !strings.Contains(members[CampaignPath], want) {
		t.Errorf("want %s in:\n%s", want, members[CampaignPath])
	}
	if in := mustReproduce(t, members); !slices.Contains(codes(in), "allowed_credential") {
		t.Errorf("caveats %v", codes(in))
	}
}

func TestLongTablesAreSplit(t *testing.T) {
	whole := source().pack(t)
	defer func(limit int64) { tableLimit = limit }(tableLimit)
	for _, tableLimit = range []int64{1, 200, int64(len(whole["arms/old.jsonl"]))} {
		split, joined := source().pack(t), ""
		for _, path := range slices.Sorted(maps.Keys(split)) {
			if strings.HasPrefix(path, "arms/old.") {
				lastLine := strings.LastIndexByte(strings.TrimSuffix(split[path], "\n"), '\n') + 1
				if joined += split[path]; int64(lastLine) >= tableLimit || !strings.HasSuffix(split[path], "}\n") {
					t.Errorf("limit %d: %s is %q", tableLimit, path, split[path])
				}
			}
		}
		if joined != whole["arms/old.jsonl"] || split[ReportPath] != whole[ReportPath] || split["cases.0002.jsonl"] == "" {
			t.Errorf("limit %d: got %v", tableLimit, split.paths())
		}
		mustReproduce(t, split)
	}
}

func TestExtraMembers(t *testing.T) {
	adding := func(path string) PackOptions {
		return PackOptions{Admit: func(*runner.Dataset) (map[string][]byte, error) { return map[string][]byte{path: []byte("[]")}, nil }}
	}
	members := must(source().tryPack(t, adding(LineagePath)))
	if in := mustReproduce(t, members); members[LineagePath] != "[]" || !slices.Contains(codes(in), "attachments") {
		t.Errorf("members %v, caveats %v", members.paths(), codes(in))
	}
	for _, path := range []string{ReportPath, "attachments/../x"} {
		if _, err := source().tryPack(t, adding(path)); err == nil {
			t.Errorf("packed %s", path)
		}
	}
}

// countdown is a context that ends once it has been asked often enough.
type countdown struct {
	context.Context
	left chan struct{}
	end  context.CancelFunc
}

func (c countdown) Err() error {
	select {
	case <-c.left:
	default:
		c.end()
	}
	return c.Context.Err()
}

func TestInterruptedPackLeavesNothing(t *testing.T) {
	c, out, temp := must(campaign.Load(source().writeTo(t.TempDir()))), t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	for checks := 0; ; checks++ {
		ctx := countdown{left: make(chan struct{}, checks)}
		ctx.Context, ctx.end = context.WithCancel(t.Context())
		for range checks {
			ctx.left <- struct{}{}
		}
		_, err := Pack(ctx, c, filepath.Join(out, "b.tar.zst"), PackOptions{})
		if ctx.end(); err == nil && checks > 10 {
			return
		}
		if left := len(readFiles(out)) + len(readFiles(temp)); !errors.Is(err, context.Canceled) || left > 0 {
			t.Fatalf("after %d checks: %v, with %d files left", checks, err, left)
		}
	}
}
