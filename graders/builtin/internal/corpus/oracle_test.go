package corpus

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders/sdk"
	"github.com/gradebox/gradebox/internal/testenv"
)

// madeUpSegments returns outputs, each followed by its references, built from
// the pieces that tokenizers disagree on.
func madeUpSegments() [][]string {
	pieces := strings.Split("a|b|the|Cat|1|25|.|.|,|,|-|-| | | |\n|\t|\r|\x1c|\x01|\x7f|\u00a0|\u0085|\u2003|\u3000|\u200b|"+
		"&amp;|&quot;|&lt;|&gt;|amp;|&|<skipped>|<skip|ped>|'|\"|(|)|/|_|`|~|@|[|{|é|É|İ|Σ|ΟΣ|ß|中|文|。|，|“|—|€|あ|한|😀|𠀀|٣", "|")
	random := rand.New(rand.NewPCG(1, 2))
	var segments [][]string
	for range 700 {
		// Few pieces and few edits, so that long n-grams repeat and match.
		few := make([]string, 2+random.IntN(8))
		for i := range few {
			few[i] = pieces[random.IntN(len(pieces))]
		}
		text := make([]string, random.IntN(30))
		for i := range text {
			text[i] = few[random.IntN(len(few))]
		}
		segment := []string{strings.Join(text, "")}
		for range 1 + random.IntN(3) {
			edited := slices.DeleteFunc(slices.Clone(text), func(string) bool { return random.IntN(8) == 0 })
			edited = slices.Insert(edited, random.IntN(len(edited)+1), few[:random.IntN(3)]...)
			segment = append(segment, strings.Join(edited, ""))
		}
		segments = append(segments, segment)
	}
	// Both sides of every edge of the Chinese ranges.
	for _, bounds := range append(chineseRanges, [2]rune{0x20000, 0x2A6D6}) {
		text := string([]rune{'a', bounds[0] - 1, 'a', bounds[0], 'a', bounds[1], 'a', bounds[1] + 1, 'a'})
		segments = append(segments, []string{text, text})
	}
	return segments
}

func TestAgreesWithSacreBLEU(t *testing.T) {
	sacrebleu, err := filepath.EvalSymlinks(testenv.Tool(t, "sacrebleu"))
	if err != nil {
		t.Fatal(err)
	}
	var settings []map[string]string
	for _, setting := range []string{
		`bleu {}`, `bleu {"tokenize":"zh"}`, `bleu {"tokenize":"char"}`, `bleu {"tokenize":"none"}`, `bleu {"ignore_case":true}`,
		`chrf {}`, `chrf {"word_order":1}`, `chrf {"word_order":2}`, `chrf {"ignore_case":true}`,
	} {
		grader, options, _ := strings.Cut(setting, " ")
		settings = append(settings, map[string]string{"grader": grader, "options": options})
	}
	segments := madeUpSegments()
	request, _ := json.Marshal(map[string]any{"settings": settings, "segments": segments})
	oracle := exec.Command(filepath.Join(filepath.Dir(sacrebleu), "python3"), "testdata/oracle.py")
	oracle.Stdin, oracle.Stderr = bytes.NewReader(request), os.Stderr
	reply, err := oracle.Output()
	if err != nil {
		t.Fatal(err)
	}
	var answers []struct {
		Counts []int64
		Score  float64
	}
	if err := json.Unmarshal(reply, &answers); err != nil {
		t.Fatal(err)
	}
	for i, setting := range settings {
		grade := configure(t, setting["grader"], setting["options"])
		for j, segment := range segments {
			got := grade(sdk.Record{Output: sdk.String(segment[0]), Expected: list(segment[1:])})
			if want := answers[i*len(segments)+j]; !slices.Equal(got.Counts, want.Counts) || !(math.Abs(got.Score-want.Score) < 1e-9) {
				t.Errorf("%v on %q:\n got %v %v\nwant %v %v", setting, segment, got.Counts, got.Score, want.Counts, want.Score)
				break
			}
		}
	}
}
