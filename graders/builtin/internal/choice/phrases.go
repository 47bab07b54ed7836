package choice

import "math/bits"

// Phrases are what to look for at either end of a text, in any ASCII case.
type phrases struct {
	list        []string
	first, last [256]uint64 // for each byte, which phrases start or end with it, as bits
}

func anyOf(list ...string) *phrases {
	p := &phrases{list: list}
	for i, phrase := range list {
		first, last := phrase[0], phrase[len(phrase)-1]
		p.first[first] |= 1 << i
		p.last[last] |= 1 << i
		if isLetter(first) {
			p.first[first^0x20] |= 1 << i
		}
		if isLetter(last) {
			p.last[last^0x20] |= 1 << i
		}
	}
	return p
}

func (p *phrases) or(others ...string) *phrases { return anyOf(append(others, p.list...)...) }

// start reports whether one of the phrases starts text, and end whether one ends it.
func (p *phrases) start(text string) bool { return p.prefixLength(text) > 0 }
func (p *phrases) end(text string) bool   { return p.suffixLength(text) > 0 }

func (p *phrases) prefixLength(text string) int {
	if text == "" {
		return 0
	}
	for candidates := p.first[text[0]]; candidates != 0; candidates &= candidates - 1 {
		phrase := p.list[bits.TrailingZeros64(candidates)]
		if n := len(phrase); n == 1 || n <= len(text) && equalFold(text[:n], phrase) {
			return n
		}
	}
	return 0
}

func (p *phrases) suffixLength(text string) int {
	if text == "" {
		return 0
	}
	for candidates := p.last[text[len(text)-1]]; candidates != 0; candidates &= candidates - 1 {
		phrase := p.list[bits.TrailingZeros64(candidates)]
		if n := len(phrase); n == 1 || n <= len(text) && equalFold(text[len(text)-n:], phrase) {
			return n
		}
	}
	return 0
}

// skip returns text without all the phrases that start it.
func (p *phrases) skip(text string) string {
	for n := 1; n > 0; text = text[n:] {
		n = p.prefixLength(text)
	}
	return text
}

// drop returns text without all the phrases that end it.
func (p *phrases) drop(text string) string {
	for n := 1; n > 0; text = text[:len(text)-n] {
		n = p.suffixLength(text)
	}
	return text
}

// within reports whether one of the phrases is anywhere in text.
func (p *phrases) within(text string) bool {
	for i := range len(text) {
		if p.first[text[i]] != 0 && p.start(text[i:]) {
			return true
		}
	}
	return false
}

// equalFold compares a text with a phrase of its length, and is inlined.
func equalFold(text, phrase string) bool {
	for i := range len(phrase) {
		if c := text[i]; c != phrase[i] && (c|0x20 != phrase[i] || !isCapital(c)) {
			return false
		}
	}
	return true
}
