package view

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A GitHub comment holds 65,536 characters. The rest is left for whoever posts it.
const (
	markdownLimit = 60_000
	markdownRows  = 120
	openDecisions = 12 // more are folded away
)

// WriteMarkdown draws the page as GitHub-flavoured Markdown that fits a pull request comment.
func WriteMarkdown(w io.Writer, p Page) error {
	text, _ := within(p, markdownRows, markdownLimit, func(p Page) (string, error) {
		var m markdown
		m.page(p)
		return strings.TrimSuffix(m.String(), "\n"), nil
	})
	_, err := io.WriteString(w, text)
	return err
}

type markdown struct{ strings.Builder }

// printf is fmt.Fprintf with every argument kept as plain text.
func (m *markdown) printf(format string, texts ...string) {
	args := make([]any, len(texts))
	for i, text := range texts {
		args[i] = escapeMarkdown(text)
	}
	fmt.Fprintf(m, format, args...)
}

func (m *markdown) page(p Page) {
	m.printf("## gradebox: %s\n\n", p.Name)
	m.printf("**%s.** %s\n\n%s.\n\n", p.Verdict.Label(), p.Reason, strings.Join(p.Facts, ", "))
	for _, warning := range p.Warnings {
		m.printf("> **Warning:** %s\n\n", warning)
	}
	for _, section := range slices.Concat(p.Metrics, p.Missing) {
		m.printf("### %s\n\n", section.Heading())
		m.tables(section.Tables...)
	}
	if decisions := p.Explained(); len(decisions) > openDecisions {
		m.folded("Reasons", func() { m.decisions(decisions) })
	} else if len(decisions) > 0 {
		m.printf("### Reasons\n\n")
		m.decisions(decisions)
	}
	for _, section := range p.Breakdowns {
		m.folded(section.Heading(), func() { m.tables(section.Tables...) })
	}
	m.folded("Method and fingerprint", func() {
		m.printf("%s\n\n", p.Method)
		m.tables(p.Identity)
	})
	if p.Shortened {
		m.printf("*%s*\n\n", ShortenedNote)
	}
}

func (m *markdown) decisions(decisions []Decision) {
	for _, d := range decisions {
		m.printf("- **%s:** %s\n", d.Verdict.Label(), d.Reason)
		for _, line := range d.CaseLines() {
			m.printf("  - %s\n", line)
		}
	}
	m.printf("\n")
}

// folded hides a body behind its title, which is read as HTML and not as Markdown.
func (m *markdown) folded(title string, body func()) {
	inert := strings.NewReplacer("@", "@"+wordJoiner, "#", "#"+wordJoiner, ":", ":"+wordJoiner, "&", "&amp;", "<", "&lt;", ">", "&gt;")
	m.WriteString("<details><summary>" + inert.Replace(Line(title)) + "</summary>\n\n")
	body()
	m.printf("</details>\n\n")
}

func (m *markdown) tables(tables ...Table) {
	for _, t := range tables {
		t = t.Filled()
		rule := ""
		for _, column := range t.Columns {
			m.printf("| %s ", column.Name)
			if column.Numeric {
				rule += "|--:"
			} else {
				rule += "|:--"
			}
		}
		m.WriteString("|\n" + rule + "|\n")
		for _, row := range t.Rows {
			for _, cell := range row {
				if cell.Unassessed() {
					m.printf("| *%s* ", cell.Text)
				} else {
					m.printf("| %s ", cell.Text)
				}
			}
			m.printf("|\n")
		}
		m.printf("\n")
		for _, note := range t.Notes() {
			m.printf("%s\n\n", note)
		}
	}
}

// wordJoiner is invisible. It keeps @name, #12, :emoji: and addresses from coming alive, which
// a backslash cannot, because hosts look for them in the finished HTML.
const wordJoiner = "&#8288;"

// escapeMarkdown keeps s plain anywhere but at the start of a line.
func escapeMarkdown(s string) string {
	s = Line(s)
	var b strings.Builder
	for i := range len(s) {
		before, c, after := s[:i], s[i:i+1], s[i+1:]
		switch {
		case c == "_" && isAlphanumeric(s, i-1) && isAlphanumeric(s, i+1),
			c == ":" && (after == "" || after[0] == ' ' || before == "sha256"),
			c == "@" && strings.HasSuffix(before, "pass") && isCount(after):
			b.WriteString(c) // harmless, and common in reports
		case strings.Contains("<>&", c):
			b.WriteString(html.EscapeString(c))
		case strings.Contains("\\`*_[]|~${}", c):
			b.WriteString(`\` + c)
		case strings.Contains("@#:", c):
			b.WriteString(c + wordJoiner)
		case c == "." && strings.EqualFold(before[max(i-3, 0):], "www"):
			b.WriteString(wordJoiner + c)
		default:
			b.WriteString(c)
		}
	}
	return b.String()
}

func isAlphanumeric(s string, i int) bool {
	return 0 <= i && i < len(s) && s[i] < utf8.RuneSelf && (unicode.IsLetter(rune(s[i])) || unicode.IsDigit(rune(s[i])))
}

// isCount reports whether s starts with digits that end a word, and so not with a mail domain.
func isCount(s string) bool {
	rest := strings.TrimLeft(s, "0123456789")
	return rest != s && (rest == "" || strings.Contains(" ,)", rest[:1]))
}
