package reports

import (
	"io"

	"github.com/gradebox/gradebox/reports/internal/view"
)

// A Terminal says how to draw text. The zero value is plain text of any width.
type Terminal struct {
	Color bool
	Width int // in columns
}

// WriteTable writes the report for a terminal, ending with the verdict.
// Like every rendering, it is reproducible and shows no val content.
func WriteTable(w io.Writer, report *Report, results *Results, terminal Terminal) error {
	return view.Terminal(terminal).WritePage(w, presenter{report, results}.page())
}

// WriteMarkdown writes report.md, which fits a pull request comment at any size of run.
func WriteMarkdown(w io.Writer, report *Report, results *Results) error {
	return view.WriteMarkdown(w, presenter{report, results}.page())
}

// WriteHTML writes report.html: one offline file of under 5 MB that also lists the changed cases.
func WriteHTML(w io.Writer, report *Report, results *Results) error {
	p := presenter{report, results}
	return view.WriteHTML(w, p.page(), p.listing())
}

// WriteJUnit writes junit.xml, with a test for each arm and gate.
func WriteJUnit(w io.Writer, report *Report, results *Results) error {
	return view.WriteJUnit(w, presenter{report, results}.page())
}

// WriteSVG writes the forest plot: each arm's interval against its gate's threshold.
func WriteSVG(w io.Writer, report *Report, results *Results) error {
	return view.WriteSVG(w, view.Page{Name: report.Name, Plots: presenter{report, results}.plots()})
}
