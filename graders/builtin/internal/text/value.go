package text

import (
	"math"
	"strconv"
	"strings"

	"github.com/gradebox/gradebox/graders/sdk"
)

func newValue(*sdk.Options) (sdk.Grader, error) {
	return sdk.Grader{Info: sdk.Info{Recorded: true, IgnoresExpected: true}, Grade: gradeValue}, nil
}

// gradeValue reads a number or a boolean, from JSON or as a CSV cell spells it.
func gradeValue(record sdk.Record) sdk.Result {
	cell := strings.TrimSpace(record.Output.Data)
	// ParseFloat also reads Go's own spellings, in hexadecimal and with underscores.
	if !strings.ContainsAny(cell, "xX_tTsS") {
		if number, err := strconv.ParseFloat(cell, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
			return sdk.Result{Score: number}
		}
	}
	switch strings.ToLower(cell) {
	case "true":
		return sdk.Pass(true)
	case "false":
		return sdk.Pass(false)
	case "", "null", "none", "na", "n/a", "#n/a", "<na>", "nan", "-nan",
		"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity":
		return sdk.Missing("no value was recorded: " + quote(cell))
	}
	return sdk.Result{Status: sdk.Error, Note: quote(cell) + " is not a number, true or false"}
}
