package view

import "github.com/gradebox/gradebox/reports/prose"

// A Case is how one arm did on one case and metric.
type Case struct {
	ID       string `json:"id"`
	Group    string `json:"group,omitempty"`
	Metric   string `json:"metric"`
	Outcome  string `json:"outcome"`
	Input    string `json:"input,omitempty"`
	Expected string `json:"expected,omitempty"`
	Own      Side   `json:"own"`
	Baseline *Side  `json:"baseline,omitempty"`
}

// A Side is one arm's record of a case. With repeats, it is one of them.
type Side struct {
	Arm     string   `json:"arm"`
	Score   *float64 `json:"-"`
	Status  string   `json:"-"`
	Repeat  int      `json:"-"`
	Result  string   `json:"result"`            // the score and status in words
	Repeats string   `json:"repeats,omitempty"` // which repeat this is, and how the others did
	Output  string   `json:"output"`
	Note    string   `json:"note,omitempty"`
}

// A Listing is the cases that the page offers for browsing.
type Listing struct {
	// Count is how many there are to fetch, the most telling first.
	Count int
	// Fetch returns a case, and its place in the order of display.
	Fetch func(i int) (c Case, place int, err error)
	// Note says what was left out, given how many were shown.
	Note func(shown int) string
}

// noteLimit is how much of a grader's note fits beside a case's id.
const noteLimit = 400

func (c Case) summary() string {
	line := "case " + Clip(c.ID, noteLimit)
	switch {
	case c.Own.Score == nil:
		line += " of " + c.Own.Arm + " is " + c.Own.Result
	case c.Baseline != nil:
		line += " went from " + c.Baseline.Result + " to " + c.Own.Result
	default:
		line += " scored " + c.Own.Result
	}
	if c.Own.Note != "" {
		line += ": " + Clip(c.Own.Note, noteLimit)
	}
	return line
}

// excerpt returns the case with its texts shortened and made safe to display.
func (c Case) excerpt(limit int) Case {
	c.Input, c.Expected, c.Own.Output = indented(c.Input), indented(c.Expected), indented(c.Own.Output)
	if c.Baseline != nil {
		c.Baseline = new(*c.Baseline)
		c.Baseline.Output, c.Own.Output = Excerpts(indented(c.Baseline.Output), c.Own.Output, limit)
		c.Baseline.makeSafe(limit)
		c.Expected = Excerpt(c.Expected, limit)
	} else {
		c.Expected, c.Own.Output = Excerpts(c.Expected, c.Own.Output, limit)
	}
	c.Own.makeSafe(limit)
	c.ID, c.Group, c.Metric = Line(Clip(c.ID, limit)), Line(Clip(c.Group, limit)), Line(c.Metric)
	c.Input, c.Expected = prose.Printable(Excerpt(c.Input, limit)), prose.Printable(c.Expected)
	return c
}

func (s *Side) makeSafe(limit int) {
	s.Arm, s.Output, s.Note = Line(s.Arm), prose.Printable(s.Output), prose.Printable(Excerpt(s.Note, limit))
}
