package view

import (
	"io"

	"github.com/rivo/uniseg"
)

// The standalone plot's measures, in pixels.
const (
	svgMargin    = 16
	svgTrack     = 340 // the width of an axis
	svgRow       = 26
	svgPanel     = 100 // a panel's title, axis and note
	svgCharacter = 8   // a generous width for one character
	svgRows      = 120
)

// A sheet is the panels of the forest plot, stacked.
type sheet struct {
	Name, Footer               string
	Width, Height, FooterY     int
	TrackX, FiguresX, VerdictX int
	Panels                     []panel
}

type panel struct {
	figure
	Y, AxisY int
}

// RowY is the top of a row within its panel.
func (panel) RowY(row int) int { return svgRow * (row + 1) }

// WriteSVG draws the forest plot alone, on white, for a paper or a slide.
func WriteSVG(w io.Writer, p Page) error {
	p = p.Fit(svgRows)
	s := sheet{Name: p.Name, Height: svgMargin}
	var labels, numbers, sentences int
	for _, f := range figures(p.Plots) {
		s.Panels = append(s.Panels, panel{f, s.Height, svgRow * (len(f.Rows) + 1)})
		s.Height += svgPanel + svgRow*len(f.Rows)
		sentences = max(sentences, textWidth(f.Title), textWidth(f.Note)*3/4)
		for _, row := range f.Rows {
			labels, numbers = max(labels, textWidth(row.Label)), max(numbers, textWidth(row.Figures))
		}
	}
	if p.Shortened {
		s.Footer, s.FooterY = ShortenedNote, s.Height
		s.Height += svgRow
	}
	s.TrackX = labels + svgMargin
	s.FiguresX = s.TrackX + svgTrack + svgMargin
	s.VerdictX = s.FiguresX + numbers
	s.Width = max(s.VerdictX+textWidth(Verdict("indeterminate").Label()), sentences) + 2*svgMargin
	text, err := execute("sheet", s)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, text)
	return err
}

// TrackWidth is the width of an axis.
func (sheet) TrackWidth() int { return svgTrack }

func textWidth(text string) int { return svgCharacter * uniseg.StringWidth(Line(text)) }
