package view

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/gradebox/gradebox/reports/prose"
)

var (
	//go:embed web/*.tmpl
	templateFiles embed.FS
	//go:embed web/report.css
	styles string
	//go:embed web/report.js
	script string

	templates = sync.OnceValue(func() *template.Template {
		return template.Must(template.ParseFS(templateFiles, "web/*.tmpl"))
	})
)

// The summary and the cases together keep the page under 5 MB.
const (
	summaryLimit = 1_200_000
	casesLimit   = 3_500_000
	htmlRows     = 500

	// One output, input or note gets more room where there are few cases.
	shortestText = 4_000
	longestText  = 32_000
)

// WriteHTML draws the page as one file that needs no network.
func WriteHTML(w io.Writer, p Page, listing Listing) error {
	cases, err := encodeCases(listing)
	if err != nil {
		return err
	}
	summary, err := within(p, htmlRows, summaryLimit, func(p Page) (string, error) {
		return execute("summary", struct {
			Page
			Figures                            []figure
			Listed                             bool
			ListingNote, ShortenedNote, Policy string
			Styles                             template.CSS
		}{p, figures(p.Plots), len(cases) > 0, listing.Note(len(cases)), ShortenedNote, policy(), template.CSS(styles)})
	})
	if err != nil {
		return err
	}
	// encoding/json has escaped every "<", so no case can end the element.
	b := bufio.NewWriter(w)
	fmt.Fprint(b, summary, `<script type="application/json" id="case-data">[`)
	separator := ""
	for _, c := range cases {
		fmt.Fprintf(b, "%s%s", separator, c)
		separator = ",\n"
	}
	fmt.Fprintf(b, "]</script>\n<script type=\"module\">%s</script>\n</body>\n</html>\n", script)
	return b.Flush()
}

// execute fills a template, and spells out the characters that escaping leaves alone.
func execute(name string, data any) (string, error) {
	var b strings.Builder
	err := templates().ExecuteTemplate(&b, name, data)
	return prose.Printable(b.String()), err
}

// policy lets the page use its own style and script, and nothing else.
func policy() string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; img-src data:; style-src " + hash(styles) + "; script-src " + hash(script)
}

// encodeCases returns as many cases as fit, as JSON objects in the order of display.
func encodeCases(listing Listing) ([][]byte, error) {
	type placed struct {
		place int
		json  []byte
	}
	var kept []placed
	size, textLimit := 0, min(max(casesLimit/(2*listing.Count+1), shortestText), longestText)
	for i := range listing.Count {
		c, place, err := listing.Fetch(i)
		if err != nil {
			return nil, err
		}
		text, err := json.Marshal(c.excerpt(textLimit))
		if err != nil {
			return nil, err
		}
		if size += len(text) + len(",\n"); size > casesLimit {
			break
		}
		kept = append(kept, placed{place, text})
	}
	slices.SortStableFunc(kept, func(a, b placed) int { return cmp.Compare(a.place, b.place) })
	cases := make([][]byte, len(kept))
	for i, k := range kept {
		cases[i] = k.json
	}
	return cases, nil
}
