// Package secrets finds what must not leave a machine in a bundle: credentials,
// local folders, and the literals that a campaign masks. A [Masker] replaces
// the last two in a value; a [Gate] reports all three in a file. Both see
// through escapes.
package secrets

import "sort"

// maxLayers is how many times escapes are undone: JSON in JSON in a URL is three.
const maxLayers = 6

// byteSet is a set of byte values.
type byteSet [256]bool

func setOf(chars string) (s byteSet) {
	for i := range len(chars) {
		s[chars[i]] = true
	}
	return s
}

// hit is a match in one layer of a text.
type hit struct {
	start, end int
	kind       string  // what a message calls it
	needle     *needle // nil for a credential
}

// search matches a text, then the text with its escapes undone, and so on.
// It keeps its buffers from one text to the next.
type search struct {
	needles     []needle
	credentials bool
	wanted      byteSet // the bytes that are worth unescaping
	layers      [maxLayers]layer
	depth       int // how many layers lie between the current text and the original
}

// layer is a text with one round of escapes undone.
type layer struct {
	text   []byte
	shifts []shift
}

// shift says that the layer's text from offset `at` lies `by` bytes later in its source.
type shift struct{ at, by int }

func newSearch(needles []needle, credentials bool) *search {
	wanted := `\%&#;`
	if credentials {
		wanted += tokenChars + " ./+=:"
	}
	for _, n := range needles {
		wanted += string(n.text)
	}
	return &search{needles: needles, credentials: credentials, wanted: setOf(wanted)}
}

// run reports each hit together with the layer that it is in.
func (s *search) run(text []byte, report func(layer []byte, h hit)) {
	for s.depth = 0; ; s.depth++ {
		for i := range s.needles {
			s.needles[i].find(text, report)
		}
		if s.credentials {
			findTokens(text, report)
			findPrivateKeys(text, report)
		}
		if s.depth == maxLayers || !s.layers[s.depth].unescape(text, &s.wanted) {
			return
		}
		text = s.layers[s.depth].text
	}
}

// origin maps an offset in the layer being reported back to the original text.
func (s *search) origin(offset int) int {
	for d := s.depth - 1; d >= 0; d-- {
		shifts := s.layers[d].shifts
		if n := sort.Search(len(shifts), func(i int) bool { return shifts[i].at > offset }); n > 0 {
			offset += shifts[n-1].by
		}
	}
	return offset
}
