package view

import (
	"math"
	"strconv"
	"strings"
)

// These stand where a number was not measured, so that it cannot be read as a zero.
const (
	NotAssessed = "not assessed"
	NoInterval  = "no interval"
)

// maxDecimals is the precision of report.json.
const maxDecimals = 9

// A Scale is the number of decimals that a metric's figures share, so that they line up.
type Scale int

const rateScale Scale = 4

// ScaleFor suits figures of about the given size: 0.3904, 41.33, 1250.0, 0.000412.
func ScaleFor(size float64) Scale {
	switch size = math.Abs(size); {
	case size >= 1000:
		return 1
	case size >= 10:
		return 2
	}
	decimals := rateScale
	for limit := 0.01; size > 0 && size < limit && decimals < maxDecimals; limit /= 10 {
		decimals++
	}
	return decimals
}

// Format prints v. It adds decimals where rounding would pass a near miss off as exactly 0 or,
// on the scale of a rate, 1.
func (s Scale) Format(v float64) string {
	if math.Abs(v) >= 1e15 {
		return strconv.FormatFloat(v, 'g', 5, 64)
	}
	for decimals := int(s); ; decimals++ {
		text := strconv.FormatFloat(v, 'f', decimals, 64)
		shown, _ := strconv.ParseFloat(text, 64)
		if shown != v && (shown == 0 || shown == 1 && s >= rateScale) && decimals < maxDecimals {
			continue
		}
		if shown == 0 {
			return strings.TrimPrefix(text, "-")
		}
		return text
	}
}

// Signed prints a difference, with a plus sign if it is above zero.
func (s Scale) Signed(v float64) string {
	if v > 0 {
		return "+" + s.Format(v)
	}
	return s.Format(v)
}

// Brief prints one case's score, with no trailing zeros: 1, 0.25, 37.41.
func (s Scale) Brief(v float64) string {
	text := s.Format(v)
	if strings.Contains(text, "e") {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}
