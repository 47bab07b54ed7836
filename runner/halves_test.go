package runner

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// The digests of arms whose hashes fill several blocks and a file are as docs/bundle-format.md has them.
func TestLargeDigestsFollowTheRecipe(t *testing.T) {
	const count = 140_000
	id := func(i int) string { return fmt.Sprintf("%06d", i) }
	var lines strings.Builder
	position := make([]string, count)
	for line, i := range rand.New(rand.NewPCG(1, 2)).Perm(count) {
		fmt.Fprintf(&lines, "{\"id\":%q,\"output\":\"text %[1]s\"}\n", id(i))
		position[i] = fmt.Sprint(line + 1)
	}
	d, err := Open(t.Context(), load(t, map[string]string{"a.jsonl": lines.String(), "c.toml": `
arm = [{ name = "text", path = "a.jsonl" }, { name = "position", path = "a.jsonl", fields.output = "#" }]
grader = [{ use = "contains", options.values = "1" }]`}), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	for arm, kind := range []byte{1, 2} {
		train := sha256.New()
		for i := range count {
			output := []string{"text " + id(i), position[i]}[arm]
			sum := sha256.Sum256(fmt.Appendf(nil, "\x06output%c%c%s", kind, len(output), output))
			fmt.Fprintf(train, "\x06%s%s", id(i), sum[:])
		}
		want := sha256.Sum256(fmt.Appendf(nil, "gradebox arm\nrepeats 1\ntrain %x\nval %x\n", train.Sum(nil), sha256.Sum256(nil)))
		if got := d.Results().Arms[arm].Digest; got != fmt.Sprintf("sha256:%x", want) {
			t.Errorf("arm %d: got %s, want %x", arm, got, want)
		}
	}
}

// So are the halves of cases and records with long values, shared openings, repeats and a split, on any number of cores.
func TestLongValuesFollowTheRecipe(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func(c int) string {
		prompt := strings.Repeat(string(rune('a'+c/1000)), 1100)
		return prompt[:[]int{3, 507, 508, 1100, 1100, 1100}[random.IntN(6)]] + fmt.Sprintf("%05d", random.IntN(1e5))
	}
	field := func(name, value string) []byte {
		head := binary.AppendUvarint(fmt.Appendf(nil, "%c%s\x01", len(name), name), uint64(len(value)))
		if sum := sha256.Sum256([]byte(value)); len(value) > 512 {
			return append(head, sum[:]...)
		}
		return append(head, value...)
	}
	var lines strings.Builder
	caseEntries, armEntries := map[string][]byte{}, map[string][]byte{}
	for c := range 9000 {
		id, expected, split := fmt.Sprintf("%04d", c), text(c), []string{"train", "val"}[random.IntN(2)]
		caseEntries[split] = fmt.Appendf(caseEntries[split], "\x04%s%s\x00", id, field("expected", expected))
		for range 2 {
			output := text(c)
			fmt.Fprintf(&lines, "{\"id\":%q,\"expected\":%q,\"split\":%q,\"output\":%q}\n", id, expected, split, output)
			armEntries[split] = fmt.Appendf(armEntries[split], "\x04%s%s", id, sha256.Sum256(field("output", output)))
		}
	}
	hashed := func(entries map[string][]byte) halves {
		return halves{fmt.Sprintf("%x", sha256.Sum256(entries["train"])), fmt.Sprintf("%x", sha256.Sum256(entries["val"]))}
	}
	c := load(t, map[string]string{"a.jsonl": lines.String(), "c.toml": `
fields = { repeat = "#", split = "split" }
arm = [{ path = "a.jsonl" }]
grader = [{ use = "exact" }]`})
	for _, jobs := range []int{1, 2, 5} {
		d, err := Open(t.Context(), c, Options{Jobs: jobs})
		if err != nil {
			t.Fatal(err)
		}
		defer d.Close()
		if want := hashed(caseEntries); d.cases.halves != want {
			t.Errorf("%d jobs: the cases give %v, want %v", jobs, d.cases.halves, want)
		}
		if want := hashed(armEntries); d.arms[0].halves != want {
			t.Errorf("%d jobs: the arm gives %v, want %v", jobs, d.arms[0].halves, want)
		}
	}
}
