package graders

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Limits on a result, so that no grader can swell the host or its reports.
const (
	maxNote     = 4096 // bytes; a longer note is cut
	maxStderr   = 2048 // bytes of stderr in a failure's note
	maxJSON     = 1 << 20
	maxParts    = 256
	maxPartName = 128
	maxCounts   = 64
	maxCount    = 1 << 36 // so that a campaign's sum fits an int64
)

var errTooManyParts = invalid("more than %d parts", maxParts)

func invalid(format string, args ...any) error {
	return &failure{Error, "invalid result: " + fmt.Sprintf(format, args...)}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (w *Worker) setScore(score float64) error {
	if !finite(score) {
		return invalid("the score is %v, not a finite number", score)
	}
	if score != 0 { // which leaves 0 for -0
		w.result.Score = score
	}
	return nil
}

func (w *Worker) addPart(name []byte, score float64) error {
	r := &w.result
	if len(r.Parts) == maxParts {
		return errTooManyParts
	}
	if len(name) == 0 || len(name) > maxPartName {
		return invalid("a part's name has %d bytes, not 1 to %d", len(name), maxPartName)
	}
	known, ok := w.partNames[string(name)]
	if !ok {
		if !utf8.Valid(name) || bytes.ContainsFunc(name, unicode.IsControl) {
			return invalid("the part name %q is not plain text", name)
		}
		if known = string(name); len(w.partNames) < maxParts {
			w.partNames[known] = known
		}
	}
	if !finite(score) {
		return invalid("the part %q is %v, not a finite number", known, score)
	}
	if slices.ContainsFunc(r.Parts, func(p Part) bool { return p.Name == known }) {
		return invalid("the part %q is given twice", known)
	}
	r.Parts = append(r.Parts, Part{known, score})
	return nil
}

func (w *Worker) addCount(count int64) error {
	if len(w.result.Counts) == maxCounts {
		return invalid("more than %d counts", maxCounts)
	}
	if count < 0 || count > maxCount {
		return invalid("the count %d is not from 0 to %d", count, int64(maxCount))
	}
	w.result.Counts = append(w.result.Counts, count)
	return nil
}

// appendNote appends note as valid UTF-8 of at most maxNote bytes.
func appendNote(dst, note []byte) []byte {
	if len(note) <= maxNote && utf8.Valid(note) {
		return append(dst, note...)
	}
	const ellipsis = "…"
	note = bytes.ToValidUTF8(note[:min(len(note), 2*maxNote)], []byte(string(utf8.RuneError)))
	if len(note) <= maxNote {
		return append(dst, note...)
	}
	return append(append(dst, bytes.ToValidUTF8(note[:maxNote-len(ellipsis)], nil)...), ellipsis...)
}
