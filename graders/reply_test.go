package graders_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
)

// Bodies of functions from i32 to i32.
const (
	returnBuffer = "\x41\x80\x08"         // i32.const 1024
	returnOutput = "\x20\x00\x28\x02\x04" // the address of the request's first field
	returnNull   = "\x41\x00"
	returnWild   = "\x41\x70" // i32.const -16
)

// tinyModule writes a module with 2 MiB of memory, and functions given as pairs
// of a name and a body.
func tinyModule(t testing.TB, functions ...string) string {
	sized := func(content string) string { return string(binary.AppendUvarint(nil, uint64(len(content)))) + content }
	count := string(rune(len(functions) / 2))
	types, exports, code := count, string(rune(len(functions)/2+1))+sized("memory")+"\x02\x00", count
	for i := 0; i < len(functions); i += 2 {
		types += "\x00"
		exports += sized(functions[i]) + "\x00" + string(rune(i/2))
		code += sized("\x00" + functions[i+1] + "\x0b")
	}
	module := "\x00asm\x01\x00\x00\x00" + "\x01" + sized("\x01\x60\x01\x7f\x01\x7f") + "\x03" + sized(types) +
		"\x05" + sized("\x01\x00\x20") + "\x07" + sized(exports) + "\x0a" + sized(code)
	path := filepath.Join(t.TempDir(), "tiny.wasm")
	if err := os.WriteFile(path, []byte(module), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// mirror returns a worker whose reply to a record is that record's output.
func mirror(t testing.TB) *graders.Worker {
	_, worker := start(t, graders.Spec{Use: tinyModule(t, "gradebox_v1_alloc", returnBuffer, "gradebox_v1_grade", returnOutput)})
	return worker
}

type rawReply struct {
	Status, Flags       uint32
	Score               float64
	Note, Parts, Counts [2]uint32
}

type rawPart struct {
	Name  [2]uint32
	Score float64
}

// tail is the address in the mirror of whatever follows the reply.
const tail = 1024 + 3*12 + 40

func encode(values ...any) string {
	var data []byte
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return string(data)
}

func jsonReply(text string) string {
	return encode(rawReply{Status: 3, Note: [2]uint32{tail, uint32(len(text))}}, text)
}

func describe(r *graders.Result) string {
	return fmt.Sprint(r.Status, " ", r.Score, " ", r.Parts, " ", r.Counts, " ", r.NoMatch, " ", string(r.Note))
}

func TestValidReplies(t *testing.T) {
	worker := mirror(t)
	for reply, want := range map[string]string{
		encode(rawReply{Score: 0.5, Flags: 1, Parts: [2]uint32{tail, 1}, Counts: [2]uint32{tail + 16, 2}, Note: [2]uint32{tail + 32, 2}},
			rawPart{[2]uint32{tail + 32, 1}, 2}, []int64{3, 4}, "hi"): "ok 0.5 [{h 2}] [3 4] true hi",
		encode(rawReply{Score: math.Copysign(0, -1), Note: [2]uint32{1 << 31, 0}}): "ok 0 [] [] false ",
		encode(rawReply{Note: [2]uint32{tail, 3}}, "a\xffb"):                       "ok 0 [] [] false a\uFFFDb",
		encode(rawReply{Status: 1, Score: 1, Note: [2]uint32{tail, 2}}, "no"):      "error 0 [] [] false no",
		encode(rawReply{Status: 2, Score: math.NaN()}):                             "absent 0 [] [] false ",
		encode(rawReply{Status: 4}):                                                "memory 0 [] [] false ",

		jsonReply("true\n"):                       "ok 1 [] [] false ",
		jsonReply(" -2.5e-1"):                     "ok -0.25 [] [] false ",
		jsonReply("null"):                         "absent 0 [] [] false ",
		jsonReply(`{"score":null,"note":"why"}`):  "absent 0 [] [] false why",
		jsonReply(`{"score":false,"counts":[7]}`): "ok 0 [] [7] false ",
		jsonReply(`{"score": 1, "no_match": true, "note": "é", "parts": {"b": true, "a": 0.5, "c": null}}`): "ok 1 [{a 0.5} {b 1}] [] true é",
	} {
		if got := describe(gradeTexts(t, worker, reply, "")); got != want {
			t.Errorf("%q:\n got %s\nwant %s", reply, got, want)
		}
	}
}

func TestHostileReplies(t *testing.T) {
	worker := mirror(t)
	const wild = "outside the module's memory"
	part := func(score float64) rawPart { return rawPart{[2]uint32{tail + 32, 1}, score} }
	twoParts := rawReply{Score: 1, Parts: [2]uint32{tail, 2}}
	var manyParts []string
	for i := range 257 {
		manyParts = append(manyParts, fmt.Sprintf(`"%d":1`, i))
	}
	for reply, want := range map[string]string{
		encode(rawReply{Score: math.NaN()}):                      "NaN, not a finite number",
		encode(rawReply{Score: math.Inf(-1)}):                    "not a finite number",
		encode(rawReply{Status: 5}):                              "unknown status",
		encode(rawReply{Flags: 2}):                               "flags 0x2",
		encode(rawReply{Note: [2]uint32{1 << 30, 1}}):            wild,
		encode(rawReply{Note: [2]uint32{tail, math.MaxUint32}}):  wild,
		encode(rawReply{Note: [2]uint32{math.MaxUint32, 2}}):     wild,
		encode(rawReply{Parts: [2]uint32{tail, 1 << 28}}):        wild,
		encode(rawReply{Counts: [2]uint32{2<<20 - 4, 1}}):        wild,
		encode(twoParts, rawPart{Name: [2]uint32{1 << 30, 1}}):   wild,
		encode(twoParts, rawPart{Name: [2]uint32{0, 1 << 20}}):   "a part's name has 1048576 bytes",
		encode(twoParts, part(1), part(1), "p"):                  "given twice",
		encode(twoParts, part(math.NaN()), part(1), "p"):         "not a finite number",
		encode(twoParts, part(1), part(1), "\x1b"):               "not plain text",
		encode(rawReply{Counts: [2]uint32{1 << 20, 100_000}}):    "more than 64 counts",
		encode(rawReply{Counts: [2]uint32{tail, 1}}, int64(-1)):  "the count -1",
		encode(rawReply{Status: 3, Note: [2]uint32{0, 2 << 20}}): "longer than",

		jsonReply(""):                                "got nothing",
		jsonReply("debug\ntrue"):                     "belongs on stderr",
		jsonReply(`{"score":1} {"score":0}`):         "one JSON value",
		jsonReply(`{"score":0,"score":1}`):           "one JSON value",
		jsonReply(`"1"`):                             "one JSON value",
		jsonReply("0x1p0"):                           "one JSON value",
		jsonReply("NaN"):                             "not a finite number",
		jsonReply("1e999"):                           "not a finite number",
		jsonReply(`{"note":"x"}`):                    `has no "score"`,
		jsonReply(`{"score":1,"notes":"x"}`):         `did you mean "note"?`,
		jsonReply(`{"score":1,"note":5}`):            "`/note` has the wrong type",
		jsonReply(`{"score":1,"parts":{"a":"yes"}}`): "not a number or a boolean",
		jsonReply(`{"score":1,"parts":{` + strings.Join(manyParts, ",") + `}}`): "more than 256 parts",
	} {
		if got := describe(gradeTexts(t, worker, reply, "")); !strings.HasPrefix(got, "error 0 [] [] false invalid result: ") || !strings.Contains(got, want) {
			t.Errorf("%.80q:\n got %s\nwant %s", reply, got, want)
		}
	}
}

func TestHugeNoteIsCut(t *testing.T) {
	result := gradeTexts(t, mirror(t), encode(rawReply{Score: 1, Note: [2]uint32{tail, 1 << 20}}, strings.Repeat("é", 1<<19)), "")
	if note := string(result.Note); result.Score != 1 || len(note) > 4096 || !utf8.ValidString(note) || !strings.HasSuffix(note, "é…") {
		t.Errorf("score %v, and a note of %d bytes", result.Score, len(note))
	}
}

func TestWildAddresses(t *testing.T) {
	for _, bodies := range [][2]string{{returnBuffer, returnNull}, {returnBuffer, returnWild}, {returnWild, returnOutput}} {
		_, worker := start(t, graders.Spec{Use: tinyModule(t, "gradebox_v1_alloc", bodies[0], "gradebox_v1_grade", bodies[1])})
		if got := describe(gradeTexts(t, worker, "", "")); !strings.HasPrefix(got, "error") || !strings.Contains(got, "outside the module's memory") {
			t.Errorf("%q: %s", bodies, got)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add([]byte(jsonReply(`{"score":1,"note":"x","parts":{"a":1},"counts":[1]}`)))
	f.Add([]byte(encode(rawReply{Score: 1, Note: [2]uint32{tail, 2}, Parts: [2]uint32{tail, 1}, Counts: [2]uint32{tail, 1}}, rawPart{[2]uint32{tail, 1}, 1})))
	worker := mirror(f)
	notFinite := func(x float64) bool { return math.IsNaN(x - x) }
	f.Fuzz(func(t *testing.T, reply []byte) {
		r := gradeInput(t, worker, graders.Input{Output: canon.Value{Kind: canon.Text, Data: reply}})
		if notFinite(r.Score) || len(r.Note) > 4096 || !utf8.Valid(r.Note) || r.Status != graders.OK && r.Score != 0 ||
			slices.ContainsFunc(r.Parts, func(p graders.Part) bool { return notFinite(p.Score) }) {
			t.Errorf("%q gives %s", reply, describe(r))
		}
	})
}
