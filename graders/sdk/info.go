package sdk

import "strconv"

// Info is what a grader declares about itself. Every field is optional.
type Info struct {
	TakesInput      bool        // Record.Input is left absent unless this is set
	NeedsInput      bool        // a campaign with no inputs is an error
	NeedsExpected   bool        // a campaign with no expected values is an error
	IgnoresExpected bool        // expected values are not read at all
	Recorded        bool        // the score is copied from the record, not measured
	Replay          bool        // a golden replay, which is gated at 1 by default
	OnFailureWorst  bool        // a crash or a cap is the output's fault
	Range           *[2]float64 // the lowest and highest score
	Corpus          string      // the formula that turns summed Counts into the metric
	Parts           []string    // the names of the parts that results can hold
}

// json returns the declaration as the ABI has it.
func (i Info) json(name string) string {
	text := `{"name":` + Quote(name) +
		`,"expected":` + use(!i.IgnoresExpected, i.NeedsExpected) +
		`,"input":` + use(i.TakesInput, i.NeedsInput) +
		`,"recorded":` + strconv.FormatBool(i.Recorded) +
		`,"replay":` + strconv.FormatBool(i.Replay) +
		`,"on_failure_worst":` + strconv.FormatBool(i.OnFailureWorst) +
		`,"corpus":` + Quote(i.Corpus)
	if r := i.Range; r != nil {
		text += `,"range":[` + strconv.FormatFloat(r[0], 'g', -1, 64) + "," + strconv.FormatFloat(r[1], 'g', -1, 64) + "]"
	}
	text += `,"parts":[`
	for n, part := range i.Parts {
		if n > 0 {
			text += ","
		}
		text += Quote(part)
	}
	return text + "]}"
}

func use(takes, needs bool) string {
	switch {
	case needs:
		return `"required"`
	case takes:
		return `"optional"`
	}
	return `"unused"`
}
