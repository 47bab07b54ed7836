package view

import (
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// A Terminal says how to draw text.
type Terminal struct {
	Color bool
	Width int // in columns; with 0, nothing is wrapped or dropped
}

// Limits on what a terminal shows.
const (
	terminalRows   = 120
	breakdownRows  = 40
	widestSentence = 100
	narrowestProse = 6
)

// Select Graphic Rendition codes.
const (
	bold = "1"
	dim  = "2"
)

var verdictStyles = map[Verdict]string{"nominated": "32", "culled": "31", "indeterminate": "33", "inconclusive": "35"}

// WritePage draws the page with the verdict last, where the eye lands.
func (t Terminal) WritePage(w io.Writer, p Page) error {
	p = p.Fit(terminalRows)
	s := &screen{Terminal: t}
	s.line(s.styled(bold, Line(p.Name)) + ": " + strings.Join(p.Facts, ", "))
	for _, section := range p.Metrics {
		s.section(section, terminalRows)
	}
	for _, section := range slices.Concat(p.Breakdowns, p.Missing) {
		s.section(section, breakdownRows)
	}
	var last Verdict
	for i, d := range p.Explained() {
		if d.Verdict != last || i == 0 {
			s.line("")
			s.line(s.styled(verdictStyles[d.Verdict], d.Verdict.Label()))
		}
		last = d.Verdict
		s.sentence("", "  - ", d.Reason)
		for _, line := range d.CaseLines() {
			s.sentence("", "      ", line)
		}
	}
	for _, warning := range p.Warnings {
		s.line("")
		s.sentence("", "", "Warning: "+warning)
	}
	if p.Shortened {
		s.line("")
		s.sentence(dim, "", ShortenedNote)
	}
	s.line("")
	if p.Verdict != "" {
		s.line(s.styled(bold, "Verdict: ") + s.styled(bold+";"+verdictStyles[p.Verdict], p.Verdict.Label()))
	}
	s.sentence("", "", p.Reason)
	return s.flush(w)
}

// A screen collects lines of terminal output.
type screen struct {
	Terminal
	text strings.Builder
}

func (s *screen) flush(w io.Writer) error {
	_, err := io.WriteString(w, s.text.String())
	s.text.Reset()
	return err
}

func (s *screen) line(text string) {
	s.text.WriteString(strings.TrimRight(text, " "))
	s.text.WriteByte('\n')
}

func (s *screen) styled(style, text string) string {
	if !s.Color || style == "" || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// sentence writes text after indent, wrapped between words and under its own start.
func (s *screen) sentence(style, indent, text string) {
	words := strings.Split(Line(text), " ")
	start, used := 0, len(indent)
	for i, word := range words {
		width := uniseg.StringWidth(word)
		if s.Width > 0 && i > start && used+width > min(s.Width, widestSentence) {
			s.line(indent + s.styled(style, strings.Join(words[start:i], " ")))
			start, used, indent = i, len(indent), strings.Repeat(" ", len(indent))
		}
		used += width + 1
	}
	if text != "" {
		s.line(indent + s.styled(style, strings.Join(words[start:], " ")))
	}
}

func (s *screen) section(section Section, rows int) {
	s.line("")
	s.sentence(bold, "", section.Heading())
	for i, table := range section.Tables {
		if i > 0 {
			s.line("")
		}
		s.table(table.head(rows))
	}
}

func (s *screen) table(t Table) {
	t, widths := s.narrow(t.Filled())
	header := make([]Cell, len(t.Columns))
	for i, column := range t.Columns {
		header[i].Text = column.Name
	}
	for r, row := range slices.Concat([][]Cell{header}, t.Rows) {
		line := ""
		for i, cell := range row {
			style := verdictStyles[cell.Verdict]
			if r == 0 || cell.Unassessed() {
				style = dim
			}
			text := truncate(Line(cell.Text), widths[i])
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(text))
			if t.Columns[i].Numeric {
				line += "  " + padding + s.styled(style, text)
			} else {
				line += "  " + s.styled(style, text) + padding
			}
		}
		s.line(line)
	}
	for _, note := range t.Notes() {
		s.sentence(dim, "  ", note)
	}
}

// narrow makes a table fit by dropping its optional columns, and then by squeezing prose.
// They go together, since wins without losses would mislead.
func (s *screen) narrow(t Table) (Table, []int) {
	widths := make([]int, len(t.Columns))
	total := 0
	for i, column := range t.Columns {
		widths[i] = uniseg.StringWidth(Line(column.Name))
		for _, row := range t.Rows {
			widths[i] = max(widths[i], uniseg.StringWidth(Line(row[i].Text)))
		}
		total += 2 + widths[i]
	}
	tooWide := s.Width > 0 && total > s.Width
	for i := len(widths) - 1; i >= 0 && tooWide; i-- {
		if t.Columns[i].Optional {
			total -= 2 + widths[i]
			t, widths = t.without(i), slices.Delete(widths, i, i+1)
		}
	}
	for ; s.Width > 0 && total > s.Width; total-- {
		widest := -1
		for i, column := range t.Columns {
			if column.Prose && widths[i] > narrowestProse && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return t, widths
}

// truncate shortens text to at most width columns.
func truncate(text string, width int) string {
	if uniseg.StringWidth(text) <= width {
		return text
	}
	end := 0
	for g, used := uniseg.NewGraphemes(text), 0; g.Next() && used+g.Width() < width; used += g.Width() {
		_, end = g.Positions()
	}
	return text[:end] + "…"
}
