package bundle

import (
	"archive/tar"
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/crypto/ssh"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/statsgate"
)

var (
	update   = flag.Bool("update", false, "write the vectors in fixtures/bundles again, but for those of format 1")
	refreeze = flag.Bool("refreeze", false, "with -update, write those of format 1 too; never after a release")
)

// A vector is a faulty bundle. Its name gives the exit code and step of inspect.
type vector struct {
	name    string
	message string // part of the error
	make    func() []byte
}

// signerOf returns a key that anyone can make again, and its allowed-signers line.
func signerOf(name string) (*bundlefmt.Signer, string) {
	key := ed25519.NewKeyFromSeed([]byte(hexSum(name))[:ed25519.SeedSize])
	signer := must(bundlefmt.NewSigner(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(key, ""))), bundlefmt.KeySources{}))
	return signer, name + " " + string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(key.Public()))))
}

func (f files) signedBy(name string) files {
	signer, _ := signerOf(name)
	return f.with(bundlefmt.SignaturePath, string(must(signer.Sign([]byte(f[bundlefmt.ManifestPath])))))
}

func containerVectors(good files) []vector {
	named := func(name string) []byte { return entry(tar.Header{Name: name}, "x") }
	plus := func(entry []byte) func() []byte { return func() []byte { return good.bundle(entry) } }
	kind := func(flag string) func() []byte { return plus(patched(entry(tar.Header{Name: "x"}, ""), 156, flag)) }
	raw := func(parts ...[]byte) func() []byte { return func() []byte { return slices.Concat(parts...) } }
	flipped := func(data []byte, fromEnd int) []byte {
		data[len(data)-fromEnd] ^= 1
		return data
	}
	tarball, skippable := slices.Concat(good.entries(), endMarker), []byte("\x50\x2a\x4d\x18\x01\x00\x00\x00x")
	return []vector{
		{"empty.tar.zst", "not a bundle", raw()},
		{"uncompressed.tar.zst", "not a bundle", raw(entry(tar.Header{Name: bundlefmt.ManifestPath}, ""))},
		{"no-member.tar.zst", "is empty", raw(zstdOf(endMarker))},
		{"manifest-not-first.tar.zst", "first member", raw(zstdOf(named("x"), tarball))},
		{"duplicate-name.tar.zst", "duplicate", plus(named(ReportPath))},
		{"case-collision.tar.zst", "collides", plus(named("Report.json"))},
		{"file-as-folder.tar.zst", "collides", plus(named("arms"))},
		{"absolute-name.tar.zst", "absolute", plus(named("/x"))},
		{"parent-name.tar.zst", `".."`, plus(named("../x"))},
		{"backslash-name.tar.zst", "printable ASCII", plus(named(`..\x`))},
		{"nul-name.tar.zst", "printable ASCII", plus(patched(named("x.txt"), 1, "\x00"))},
		{"escape-name.tar.zst", `\x1b`, plus(named("\x1b[2J"))},
		{"hard-link.tar.zst", "a link", kind("1")},
		{"symbolic-link.tar.zst", "a link", plus(entry(tar.Header{Name: "x", Typeflag: tar.TypeSymlink, Linkname: "../x"}, ""))},
		{"device.tar.zst", "a device", kind("3")},
		{"folder.tar.zst", "a folder", kind("5")},
		{"sparse.tar.zst", "sparse", kind("S")},
		{"pax.tar.zst", "PAX", plus(entry(tar.Header{Name: "x", Format: tar.FormatPAX, PAXRecords: map[string]string{"comment": "x"}}, ""))},
		{"executable.tar.zst", "mode 0644", plus(entry(tar.Header{Name: "x", Mode: 0o755}, ""))},
		{"padding.tar.zst", "padding", plus(flipped(named("x"), 1))},
		{"no-end-marker.tar.zst", "marker is missing", raw(zstdOf(good.entries()))},
		{"half-end-marker.tar.zst", "marker is incomplete", raw(zstdOf(good.entries(), endMarker[:512], named("x")))},
		{"after-end-marker.tar.zst", "after the tar end", raw(zstdOf(tarball, named("x")))},
		{"second-frame.tar.zst", "follows the first", raw(zstdOf(tarball), zstdOf(endMarker))},
		{"split-frames.tar.zst", "marker is missing", raw(zstdOf(good.entries()), zstdOf(endMarker))},
		{"skippable-first.tar.zst", "not a bundle", raw(skippable, zstdOf(tarball))},
		{"skippable-last.tar.zst", "follows the first", raw(zstdOf(tarball), skippable)},
		{"second-member.tgz", "follows the first", raw(gzipOf(tarball), gzipOf())},
		{"checksum.tar.zst", "CRC", raw(flipped(zstdOf(tarball), 1))},
		{"checksum.tgz", "checksum", raw(flipped(gzipOf(tarball), 5))},
		{"cut.tar.zst", "cut short", raw(zstdOf(tarball)[:900])},
		{"cut.tgz", "cut short", raw(gzipOf(tarball)[:900])},
		{"huge-window.tar.zst", "window", raw([]byte("\x28\xb5\x2f\xfd\x00\x98\x09\x00\x00x"))},
		{"huge-manifest.tar.zst", "the limit", raw(zstdOf(entry(tar.Header{Name: bundlefmt.ManifestPath}, string(make([]byte, 9<<20)))))},
		{"bomb.tar.zst", "--allow-size", func() []byte {
			var out bytes.Buffer
			w := must(zstd.NewWriter(&out))
			must(w.Write(slices.Concat(good.entries(), patched(entry(tar.Header{Name: "attachments/zeros"}, ""), 124, "10000000000"))))
			for range 1<<20 + 1 {
				must(w.Write(endMarker))
			}
			check(w.Close())
			return out.Bytes()
		}},
	}
}

func forgedVectors(t *testing.T, good, held files) []vector {
	const manifest, records = bundlefmt.ManifestPath, "records.jsonl"
	as := func(f files) func() []byte { return func() []byte { return f.bundle() } }
	forged := func(f files) func() []byte { return as(f.rehashed()) }
	var module, index string
	for path := range good {
		if strings.HasSuffix(path, ".wasm") {
			module = path
		} else if strings.HasSuffix(path, ".grader") {
			index = path
		}
	}
	valRow := `("id":"withheld-01".*?)}`
	return []vector{
		{"exit2-step2-unknown-key", `unknown key "extra"`, as(good.edit(manifest, `"engine"`, `"extra": 1, "engine"`))},
		{"exit2-step2-unknown-format", "format 99", as(good.edit(manifest, `"format": 1`, `"format": 99, "extra": 1`))},
		{"exit2-step2-unknown-engine", "engine 99", as(good.edit(manifest, `"engine": \d+`, `"engine": 99`))},
		{"exit2-step2-unknown-algorithm", `"md5"`, as(good.edit(manifest, `"algorithm": "sha256"`, `"algorithm": "md5"`))},
		{"exit2-step2-duplicate-key", "duplicate", as(good.edit(manifest, `"engine": \d+,`, "$0$0"))},
		{"exit2-step2-other-spacing", "canonical", as(good.edit(manifest, `"format": `, `"format":`))},

		{"exit1-step3-missing-member", `"cases.jsonl"`, as(good.without("cases.jsonl"))},
		{"exit1-step3-extra-member", `"extra"`, as(good.with("extra", "x"))},
		{"exit1-step3-other-length", "bytes", as(good.edit("arms/new.jsonl", `"output":"`, "${0}1"))},
		{"exit1-step3-other-hash", "SHA-256", as(good.edit("arms/new.jsonl", `"output":"1`, `"output":"2`))},
		{"exit1-step3-no-readme", "README.md is missing", forged(good.without(ReadmePath))},

		{"exit1-step4-bad-signature", "does not match", forged(good.signedBy("vectors@example.org").with("attachments/x", "x"))},
		{"exit1-step4-signers-unsigned", "not signed", as(good)},
		{"exit1-step4-signers-unknown", "not an allowed signer", as(good.signedBy("other@example.org"))},

		{"exit1-step5-changed-output", `arm "new"`, forged(good.edit("arms/new.jsonl", `"output":"1`, `"output":"2`))},
		{"exit1-step5-dropped-output", `arm "old"`, forged(good.edit("arms/old.jsonl", `.*"q09".*\n`, ""))},
		{"exit1-step5-changed-case", "fingerprint", forged(good.edit("cases.jsonl", `"expected":"1`, `"expected":"2`))},
		{"exit1-step5-changed-gate", "fingerprint", forged(good.edit(CampaignPath, "0.01", "0.001"))},
		{"exit1-step5-changed-module", "fingerprint", forged(good.with(module, strings.Replace(good[module], "equals", "number", 1)))},
		{"exit1-step5-unused-field", "cases.jsonl is not as pack", forged(good.edit("cases.jsonl", "}\n", `,"unused":"x"}`+"\n"))},
		{"exit1-step5-stowaway", "graders/notes.txt", forged(good.with("graders/notes.txt", "x"))},
		{"exit1-step5-stray-holdout", WithheldPath, forged(good.with(WithheldPath, held[WithheldPath]))},
		{"exit1-step5-not-packed", "[packed]", forged(good.edit(CampaignPath, `(?s)\[packed\].*`, ""))},
		{"exit1-step5-no-cases", "one [[cases]]", forged(good.edit(CampaignPath, `(?s)\[\[cases\]\].*?(\[\[arm)`, "$1"))},
		{"exit1-step5-mask-literal", "literals", forged(good.edit(CampaignPath, `\z`, "[bundle]\nmask = ['x']"))},
		{"exit1-step5-outside-path", "own folder", forged(good.edit(CampaignPath, "arms/new", "../new"))},
		{"exit1-step5-standard-input", "own folder", forged(good.edit(CampaignPath, "arms/new.jsonl", "-"))},
		{"exit1-step5-command", "no command", forged(good.edit(CampaignPath, `name = "new"`, "$0\ncommand = ['true']"))},
		{"exit1-step5-script", "packed with it", forged(good.with("g.ts", "export default () => 1").edit(CampaignPath, `use = .*`, `use = "g.ts"`))},
		{"exit1-step5-outside-module", "escapes", forged(good.edit(index, `"module": "`, "$0../../"))},
		{"exit2-step5-memory-cap", "--allow-memory 2GiB", as(source().edit(CampaignPath, `\z`, "[limits]\nmemory = '2GiB'").pack(t))},

		{"exit1-step6-credential", "attachments/env:2", forged(good.with("attachments/env", "\nAKIA"+strings.Repeat("X", 16)))},
		{"exit1-step6-val-case", "holds val cases", forged(held.with("cases.jsonl", good["cases.jsonl"]))},
		{"exit1-step6-val-note", "has a note", forged(held.edit(ResultsPath, valRow, `$1,"note":"x"}`))},
		{"exit1-step6-val-id", "withheld-01", forged(held.edit(ResultsPath, "withheld-01", "q05"))},
		{"exit1-step6-val-part", "no verdict needs", forged(held.edit(ResultsPath, valRow, `$1,"parts":{"x":1}}`).edit(WithheldPath, valRow, `$1,"parts":{"x":1}}`))},
		{"exit1-step6-no-holdout", "withheld.jsonl is missing", forged(held.without(WithheldPath))},

		{"exit1-step7-changed-score", `case "q02", arm "old"`, forged(good.edit(ResultsPath, `"score":0`, `"score":1`))},
		{"exit1-step7-changed-status", "status error", forged(good.edit(ResultsPath, `"ok","score":0`, `"error","score":null`))},
		{"exit1-step7-changed-note", "the note", forged(good.edit(ResultsPath, `"note":"`, "${0}not "))},
		{"exit1-step7-dropped-row", `case "q09", arm "old"`, forged(good.edit(ResultsPath, `.*"q09".*\n`, ""))},
		{"exit1-step7-added-row", "follows the last", forged(good.edit(ResultsPath, `.*\n\z`, "$0$0"))},
		{"exit1-step7-changed-output-and-digest", `case "q09", arm "new"`, as(source().edit(records, `("q09".*"new": ")`, "${1}1").pack(t).claiming(good))},

		{"exit1-step8-changed-reason", `"reason" is "Not so`, forged(good.edit(ReportPath, `"reason": "`, "${0}Not so: "))},
		{"exit1-step8-changed-verdict", `"verdict" is "culled"`, forged(good.edit(ReportPath, "nominated", "culled").edit(ReadmePath, "nominated", "culled"))},
		{"exit1-step8-changed-number", "estimate", forged(good.edit(ReportPath, `"estimate": 0\.`, "${0}9"))},
		{"exit1-step8-changed-gate-and-fingerprint", "gates", as(source().edit(CampaignPath, "0.01", "0.9").pack(t).claiming(good))},
		{"exit1-step8-changed-readme", "README.md:3", forged(good.edit(ReadmePath, "is a claim until", "is true, for"))},

		{"exit2-step9-withheld", "--allow-claims", as(held)},
		{"exit2-step9-invented-scores", "--allow-claims", as(source().withheld().edit(records, `("q12".*"answer": "(\d+)".*"new": ")\d+`, "$1$2").pack(t))},
	}
}

func allVectors(t *testing.T) (all []vector) {
	good, held := source().pack(t), source().withheld().pack(t)
	for _, v := range containerVectors(good) {
		all = append(all, vector{"exit2-step1-" + v.name, v.message, v.make})
	}
	for _, v := range forgedVectors(t, good, held) {
		all = append(all, vector{v.name + ".tar.zst", v.message, v.make})
	}
	return all
}

// TestVectors checks the stored files; cmd/gradebox runs them through the command too.
func TestVectors(t *testing.T) {
	vectors := allVectors(t)
	if *update {
		writeVectors(t, vectors)
	}
	if stored := must(filepath.Glob(filepath.Join(vectorDir, "exit*"))); len(stored) != len(vectors) {
		t.Errorf("%d vectors are stored and %d defined; run this test with -update", len(stored), len(vectors))
	}
	for _, v := range vectors {
		var options InspectOptions
		if strings.Contains(v.name, "-signers-") {
			options.Signers = must(bundlefmt.ParseSigners(must(os.ReadFile(filepath.Join(vectorDir, "allowed_signers")))))
		}
		in, err := inspectBytes(t, must(os.ReadFile(filepath.Join(vectorDir, v.name))), options)
		exit := map[bool]int{true: 1, false: 2}[Refused(err)]
		if err == nil || !strings.HasPrefix(v.name, fmt.Sprintf("exit%d-step%d-", exit, in.Failed)) || !strings.Contains(err.Error(), v.message) || in.Verdict() != "" {
			t.Errorf("%s: want %q, got exit %d, verdict %q and: %v", v.name, v.message, exit, in.Verdict(), err)
		}
	}
}

// everyVerdict adds arms and gates, so that a stored bundle holds many of the frozen reasons.
const everyVerdict = `
[[arm]]
name = "wrong"
path = "records.jsonl"
fields = { output = "sum" }

[[arm]]
name = "partial"
path = "records.jsonl"
where = { size = "large" }
fields = { output = "new" }

[[grader]]
name = "floor"
use = "equals.wasm"

[[grader]]
name = "harmless"
use = "equals.wasm"

[gate.floor]
at_least = 0.9
half_width = 0.1

[gate.harmless]
margin = 0.1
method = "fixed"
`

func writeVectors(t *testing.T, vectors []vector) {
	for _, stale := range must(filepath.Glob(filepath.Join(vectorDir, "exit*"))) {
		check(os.Remove(stale))
	}
	signer, allowed := signerOf("vectors@example.org")
	written := files{"allowed_signers": allowed}
	for _, v := range vectors {
		written[v.name] = string(v.make())
	}
	written.writeTo(vectorDir)
	if !*refreeze {
		return
	}
	for name, folder := range map[string]files{
		"format1.tar.zst": source(), "format1.tgz": source(), "format1-withheld.tar.zst": source().withheld(),
		"format1-wording.tar.zst": source().edit(CampaignPath, `\z`, everyVerdict),
	} {
		must(Pack(t.Context(), must(campaign.Load(folder.writeTo(t.TempDir()))), filepath.Join(vectorDir, name), PackOptions{Signer: signer}))
	}
}

// TestFormat1 must pass in every release, on the stored files as they are.
func TestFormat1(t *testing.T) {
	for name, claim := range map[string]statsgate.Verdict{
		"format1.tar.zst": "nominated", "format1.tgz": "nominated", "format1-withheld.tar.zst": "nominated", "format1-wording.tar.zst": "inconclusive",
	} {
		withheld, verdict := strings.Contains(name, "withheld"), claim
		if withheld {
			verdict = ""
		}
		in, err := inspectBytes(t, must(os.ReadFile(filepath.Join(vectorDir, name))), InspectOptions{AllowClaims: withheld})
		if err != nil || in.Verdict() != verdict || in.Claim != claim {
			t.Errorf("%s: verdict %q, claim %q, error %v", name, in.Verdict(), in.Claim, err)
		}
	}
}
