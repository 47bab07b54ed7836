package reports_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/gradebox/gradebox/reports"
)

func everyRenderer() map[string]renderer {
	all := maps.Clone(renderers)
	for _, format := range []string{"table", "jsonl", "csv"} {
		all["cases as "+format] = casesAs(reports.CaseQuery{Format: format})
	}
	all["one case"] = casesAs(reports.CaseQuery{Cases: []int{0, 1}})
	return all
}

func TestNoRenderingHoldsAControlCharacter(t *testing.T) {
	all := everyRenderer()
	all["json"] = func(w io.Writer, report *reports.Report, _ *reports.Results) error { return report.WriteJSON(w) }
	for name, render := range all {
		text := rendered(t, render, awkwardResults())
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\x00\r\u009b\u202e") || !strings.Contains(text, "=1") {
			t.Errorf("%s holds a control character, or lacks the text:\n%q", name, text)
		}
	}
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	page := rendered(t, reports.WriteHTML, awkwardResults())
	if strings.Contains(page, "<img") || strings.Contains(page, "<!--") || strings.Count(page, "</script>") != 2 {
		t.Error("a user's markup is in the page")
	}
}

func TestXMLKeepsTextAsText(t *testing.T) {
	for _, name := range []string{"junit", "svg"} {
		decoder := xml.NewDecoder(strings.NewReader(rendered(t, renderers[name], awkwardResults())))
		var text []byte
		for {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if data, ok := token.(xml.CharData); ok {
				text = append(text, data...)
			}
		}
		if !bytes.Contains(text, []byte(awkward[:80])) {
			t.Errorf("%s changed the text:\n%s", name, text)
		}
	}
}

// markdownAsHTML renders as a code host does, and returns the tags apart from the text.
func markdownAsHTML(t rapid.TB, source string) (tags []string, text string) {
	var b strings.Builder
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := gfm.Convert([]byte(source), &b); err != nil {
		t.Fatal(err)
	}
	tag := regexp.MustCompile(`<[^>]*>`)
	return tag.FindAllString(b.String(), -1), strings.ReplaceAll(html.UnescapeString(tag.ReplaceAllString(b.String(), "")), "\u2060", "")
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	withText := func(text string) string {
		r := madeUp{
			cases: 40, arms: []string{"old", "x" + text},
			score: func(arm, c int) float64 { return usualScore(1-arm, c) },
			text:  func(string, int) string { return text + "x" },
		}.results()
		r.Name, r.Graders[0].Name, r.Cases.Group = text+"x", text+"x", inGroups(40, text+"x")
		return rendered(t, reports.WriteMarkdown, r)
	}
	plainTags, _ := markdownAsHTML(t, withText("plain"))
	pieces := append(strings.Fields(awkward[:strings.Index(awkward, "\x1b")]), strings.Fields(`* _ \ | # - + > 1. ! ( ) $ : @ a b www. pass@ 1 .com`)...)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 3).Draw(t, "pieces"), rapid.SampledFrom([]string{"", " "}).Draw(t, "gap"))
		tags, shown := markdownAsHTML(t, withText(text))
		if !slices.Equal(tags, plainTags) || !strings.Contains(shown, "case "+text+"x went from 1 to 0: "+text+"x") {
			t.Fatalf("%q changes the document, or is changed:\n%s", text, withText(text))
		}
	})
	if source := withText("@someone #12 :tada:"); regexp.MustCompile(`@someone|#12|:tada:`).MatchString(source) {
		t.Errorf("a mention, a reference or an emoji would come alive:\n%s", source)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(rendered(t, casesAs(reports.CaseQuery{Format: "csv"}), awkwardResults()))).ReadAll()
	if err != nil || len(rows) != 31 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	for _, cell := range slices.Concat(rows...) {
		if strings.HasPrefix(cell, "=") {
			t.Fatalf("a spreadsheet would run %q", cell)
		}
	}
}

func TestJSONLinesAreExact(t *testing.T) {
	var first struct{ ID, Output string }
	if err := json.NewDecoder(strings.NewReader(rendered(t, casesAs(reports.CaseQuery{Format: "jsonl"}), awkwardResults()))).Decode(&first); err != nil {
		t.Fatal(err)
	}
	if want := strings.ToValidUTF8(awkward, "\ufffd") + "id-0000000"; first.ID != want {
		t.Errorf("the id is %q, want %q", first.ID, want)
	}
}

func TestValContentIsNeverRendered(t *testing.T) {
	for _, gate := range []reports.Gate{{}, {AtLeast: new(1.0), Method: "fixed"}} {
		const cases = 90
		r := madeUp{
			cases: cases,
			score: func(arm, c int) float64 { return []float64{usualScore(1-arm, c), nan}[c%7/6] },
			text:  func(kind string, c int) string { return usualText(kind, c) + []string{"open", "SECRET"}[c%2] },
		}.results()
		r.Gates = map[string]reports.Gate{"accuracy": gate}
		r.Cases.Group = inGroups(cases, "everyone", "only SECRET")
		r.Cases.Group.Index[1] = 0
		r.Cases.Cluster = inGroups(cases, "a open", "b SECRET", "c open", "d SECRET")
		for c := range cases {
			r.Cases.Val = append(r.Cases.Val, c%2 == 1)
		}
		for name, render := range everyRenderer() {
			if text := rendered(t, render, r); strings.Contains(text, "SECRET") {
				t.Errorf("%s shows val content:\n%s", name, text)
			}
		}
		wantAll(t, rendered(t, reports.WriteHTML, r), "output-0000000open", "everyone", "1 group of val cases alone", "which leaves out 45")
		wantAll(t, rendered(t, casesAs(reports.CaseQuery{Val: true}), r), "SECRET")
	}
}

func TestAPartNamedByValCasesAloneIsNotRendered(t *testing.T) {
	r := madeUp{cases: 3}.results()
	r.Cases.Val = []bool{false, true, true}
	r.Graders[0].Parts = []string{"declared"}
	for c, names := range [][]string{{"shared"}, {"shared", "SECRET"}, {"declared"}} {
		row := reports.Row{Status: reports.OK}
		for _, name := range names {
			row.Parts = append(row.Parts, reports.Part{Name: name, Score: 1})
		}
		r.Arms[1].Columns[0].Set(c, &row)
	}
	all := maps.Clone(renderers)
	all["cases"] = casesAs(reports.CaseQuery{})
	for name, render := range all {
		if text := rendered(t, render, r); strings.Contains(text, "SECRET") {
			t.Errorf("%s shows val content:\n%s", name, text)
		}
	}
	wantAll(t, rendered(t, reports.WriteMarkdown, r), "accuracy.shared", "accuracy.declared", "1 part that only val cases have")

	if pilots, err := reports.Pilots(r); err != nil || len(pilots) != 3 || strings.Contains(fmt.Sprint(pilots), "SECRET") {
		t.Errorf("the pilots are %v, %v", pilots, err)
	}
	r.Graders[0].Parts, r.Gates = nil, map[string]reports.Gate{"accuracy.typo": {}}
	if _, err := reports.Summarize(r); err == nil || !strings.HasSuffix(err.Error(), "one of: accuracy, accuracy.shared") {
		t.Errorf("a gate on no metric gives %v", err)
	}
	r.Gates = map[string]reports.Gate{"accuracy.SECRET": {}}
	wantAll(t, rendered(t, reports.WriteMarkdown, r), "accuracy.SECRET")
}

func TestSizesAreBounded(t *testing.T) {
	long := strings.Repeat("<&>", 3000)
	wide := madeUp{cases: 600, text: func(kind string, c int) string { return usualText(kind, c) + long }}
	var groups []string
	for i := range 150 {
		wide.arms, groups = append(wide.arms, fmt.Sprint(i, long[:300])), append(groups, fmt.Sprintf("%03d%s", i, long[:300]))
	}
	wide.score = func(arm, c int) float64 { return usualScore(1-min(arm, 1), c) }
	r := wide.results()
	r.Cases.Group = inGroups(wide.cases, groups[:10]...)
	markdown, page := rendered(t, reports.WriteMarkdown, r), rendered(t, reports.WriteHTML, r)
	if len(markdown) > 65536 || len(page) >= 5_000_000 {
		t.Errorf("report.md has %d bytes and report.html %d", len(markdown), len(page))
	}
	wantAll(t, markdown, "culled", "shortened to fit", "more rows in report.json")
	wantAll(t, page, "35,760 losses, 8,940 wins", "and leaves out", "bytes left out")
}
