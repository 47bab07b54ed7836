package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/builtin/internal/overlap"
	"github.com/gradebox/gradebox/graders/builtin/internal/wrapped"
	"github.com/gradebox/gradebox/graders/sdk"
)

// A similarity scores an answer from 0 to 1 against its best alternative.
type similarity struct {
	*reader
	normalize  func(string) string
	score      func(answer, expected string) float64
	takesBlank bool // a blank expected text can be scored against
}

func (s *similarity) grader(o *sdk.Options) (_ sdk.Grader, err error) {
	s.reader, err = newReader(o)
	return sdk.Grader{Info: comparesExpected, Grade: s.grade}, err
}

func (s *similarity) grade(record sdk.Record) (result sdk.Result) {
	var space [4]string
	alternatives := s.alternatives(space[:0], record.Expected)
	if !s.takesBlank {
		alternatives = slices.DeleteFunc(alternatives, isBlank)
	}
	if len(alternatives) == 0 {
		return s.unusable(record.Expected, "text")
	}
	if s.isStructured(record.Output) {
		return wrapped.Structured
	}
	answer, matched := s.answer(record.Output)
	if !matched {
		return unmatched
	}
	answer = s.normalize(answer)
	for _, alternative := range alternatives {
		result.Score = max(result.Score, s.score(answer, s.normalize(alternative)))
	}
	return result
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func newF1(o *sdk.Options) (sdk.Grader, error) {
	s := similarity{normalize: normalizeSQuAD}
	s.score = func(answer, expected string) float64 { return overlap.Grams(answer, expected, 1).F1() }
	return s.grader(o)
}

func newLevenshtein(o *sdk.Options) (sdk.Grader, error) {
	s, normalize := similarity{takesBlank: true}, normalizeOption(o)
	s.normalize = func(text string) string { return s.fold(normalize(text)) }
	s.score = func(answer, expected string) float64 {
		longer := max(utf8.RuneCountInString(answer), utf8.RuneCountInString(expected), 1)
		return float64(longer-overlap.Distance(answer, expected)) / float64(longer)
	}
	return s.grader(o)
}

func newROUGE(o *sdk.Options) (sdk.Grader, error) {
	count := overlap.Subsequence
	if variant := o.OneOf("variant", "L", "1", "2"); variant != "L" {
		count = func(answer, expected string) overlap.Count {
			return overlap.Grams(answer, expected, int(variant[0]-'0'))
		}
	}
	measure := overlap.Count.F1
	switch o.OneOf("measure", "f1", "precision", "recall") {
	case "precision":
		measure = overlap.Count.Precision
	case "recall":
		measure = overlap.Count.Recall
	}
	asciiOnly := o.OneOf("tokenize", "unicode", "ascii") == "ascii"
	s := similarity{
		normalize: func(text string) string { return lowerWords(text, asciiOnly) },
		score:     func(answer, expected string) float64 { return measure(count(answer, expected)) },
	}
	return s.grader(o)
}
