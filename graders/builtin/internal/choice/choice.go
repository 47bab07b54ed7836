// Package choice finds the letter that an answer to a multiple-choice question picks.
package choice

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gradebox/gradebox/graders/builtin/internal/number"
)

// A rank is how plainly a letter is put forward as the answer.
type rank int

const (
	unranked rank = iota
	bare          // It is B.
	marked        // (B), **B**, option B
	heading       // "B) Paris" starts a line
	chosen        // I choose B. B is correct.
	declared      // The answer is B.
)

// Find returns which of the capital letters a text picks, or "" if it picks none
// or several. The plainest mention counts. Of statements, the last counts, since
// models correct themselves; lesser mentions must agree.
func Find(text, letters string) string {
	letter, _ := find(text, letters)
	return letter
}

// Label is Find for an expected value, in which a letter that merely occurs, as
// in "Vitamin C", is more likely the text of a choice than its label.
func Label(text, letters string) string {
	if letter, best := find(text, letters); best > bare {
		return letter
	}
	return ""
}

func find(text, letters string) (letter string, best rank) {
	if only := strings.TrimSuffix(strings.TrimPrefix(text, "("), ")"); len(only) == 1 && strings.Contains(letters, only) {
		return only, declared
	}
	if box, ok := number.LastBox(text); ok {
		if letter, best := scan(box, letters); best > unranked {
			return letter, declared
		}
	}
	return scan(text, letters)
}

// scan goes backwards, so that the usual closing statement ends it early.
func scan(text, letters string) (letter string, best rank) {
	for i := len(text) - 1; i >= 0 && best < declared; i-- {
		if !isLetter(text[i]) {
			if text[i] == '>' && best > unranked && strings.HasSuffix(text[:i], "</think") {
				break // what a model says outranks what it thought
			}
			continue
		}
		if i > 0 && isLetter(text[i-1]) {
			for i--; i > 0 && isLetter(text[i-1]); i-- {
			}
			continue
		}
		index := strings.IndexByte(letters, text[i]&^0x20)
		if index < 0 || !standsAlone(text, i) {
			continue
		}
		m := mentionAt(text, i)
		r, this := m.rank(), letters[index:index+1]
		if r > unranked && m.hedged() {
			this = ""
		}
		if r > best {
			letter, best = this, r
		} else if r == best && r < chosen && this != letter {
			letter = ""
		}
	}
	return letter, best
}

func isLetter(c byte) bool  { return (c|0x20)-'a' < 26 }
func isCapital(c byte) bool { return c-'A' < 26 }

// standsAlone reports whether the letter at i is no part of a word, such as I'm,
// e.g., X-ray or B12.
func standsAlone(text string, i int) bool {
	previous, width := utf8.DecodeLastRuneInString(text[:i])
	beyond, _ := utf8.DecodeLastRuneInString(text[:i-width])
	if inWord(previous) || previous == '\\' || joins(previous) && inWord(beyond) && (previous != '.' || !isCapital(text[i]) || unicode.IsUpper(beyond)) {
		return false
	}
	next, width := utf8.DecodeRuneInString(text[i+1:])
	beyond, _ = utf8.DecodeRuneInString(text[i+1+width:])
	if next == '.' { // B.Paris is a label, and U.S. is not
		return !inWord(beyond) || unicode.IsDigit(beyond) || i+3 < len(text) && isLetter(text[i+3])
	}
	return !inWord(next) && (!joins(next) || !inWord(beyond))
}

func joins(r rune) bool { return r == '\'' || r == '’' || r == '-' || r == '.' }

func inWord(r rune) bool {
	const firstIdeograph = 0x2E80 // from here on, scripts put no space around a letter
	return r < firstIdeograph && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
