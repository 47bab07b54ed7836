package text

import (
	"slices"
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
	switch cell {
	case "true", "1":
		return sdk.Pass(true)
	case "false", "0":
		return sdk.Pass(false)
	}
	if number, ok := parseCell(cell); ok {
		return sdk.Result{Score: number}
	}
	switch strings.ToLower(cell) {
	case "true":
		return sdk.Pass(true)
	case "false":
		return sdk.Pass(false)
	case "", "null", "none", "na", "n/a", "<na>", "nan", "-nan",
		"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!",
		"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity":
		return sdk.Missing("no value was recorded: " + quote(cell))
	}
	return sdk.Result{Status: sdk.Error, Note: quote(cell) + " is not true, false or a number such as 1234.5"}
}

// parseCell reads a finite decimal, and none of Go's own spellings such as 0x1p4.
func parseCell(cell string) (float64, bool) {
	grouped := false
	for i := range len(cell) {
		if c := cell[i]; c > '9' && c|0x20 != 'e' {
			return 0, false
		} else if c == ',' {
			grouped = true
		}
	}
	if grouped {
		cell = withoutSeparators(cell)
	}
	number, err := strconv.ParseFloat(cell, 64)
	return number, err == nil
}

// withoutSeparators drops commas that can only be thousands separators. The one
// in 1,234 could be a decimal comma.
func withoutSeparators(cell string) string {
	whole, fraction, pointed := strings.Cut(cell, ".")
	groups := strings.Split(strings.TrimLeft(whole, "+-"), ",")
	if len(groups) < 3 && !pointed || groups[0] == "" || len(groups[0]) > 3 || strings.Contains(fraction, ",") ||
		slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 }) {
		return cell
	}
	return strings.ReplaceAll(cell, ",", "")
}
