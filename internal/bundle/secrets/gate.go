package secrets

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// window is how much of a file is searched at a time.
const window = 512 << 10

// Finding is a secret in a file. It does not hold the secret.
type Finding struct {
	Line int
	Kind string // such as "a GitHub token"
	// Pin is the entry of [bundle] allow that clears a credential. It is empty
	// for private text, whose hash a guess could match.
	Pin string
}

// Gate searches files for credentials and for private text. It is for one
// goroutine, and one file at a time: write the file to it, then call Finish.
type Gate struct {
	search *search
	allow  []string        // the entries that are text
	pins   map[string]bool // and the others
	used   map[string]bool
	margin int // the context kept on each side of a window

	pending []byte
	start   int // pending[:start] has been searched, and stays as context
	lines   int // line breaks before pending[start]
	first   *Finding
}

// NewGate returns a Gate. An entry of allow clears the findings that lie within
// an occurrence of it, or the credential whose Pin it is.
func NewGate(p Private, allow []string) *Gate {
	g := &Gate{search: newSearch(p.needles(), true), pins: map[string]bool{}, used: map[string]bool{}}
	for _, entry := range allow {
		if IsPin(entry) {
			g.pins[entry] = true
		} else {
			g.allow = append(g.allow, entry)
		}
	}
	longest := longestBody
	for _, text := range slices.Concat(p.Literals, g.allow) {
		longest = max(longest, len(text))
	}
	const widestEscape = 32
	g.margin = widestEscape * longest
	return g
}

const pinPrefix = "sha256:"

// IsPin reports whether an entry of [bundle] allow is a credential's hash rather than text.
func IsPin(entry string) bool {
	return strings.HasPrefix(entry, pinPrefix) && len(entry) == len(pinPrefix)+2*sha256.Size
}

// Write takes more of the file. It never fails.
func (g *Gate) Write(p []byte) (int, error) {
	// Windows fall in the same places however the file is cut into writes.
	for rest := p; len(rest) > 0 && g.first == nil; {
		end := g.start + max(window, g.margin)
		n := min(len(rest), end+g.margin-len(g.pending))
		g.pending, rest = append(g.pending, rest[:n]...), rest[n:]
		if len(g.pending) == end+g.margin {
			g.scan(end)
			g.lines += bytes.Count(g.pending[g.start:end], []byte("\n"))
			g.pending, g.start = append(g.pending[:0], g.pending[end-g.margin:]...), g.margin
		}
	}
	return len(p), nil
}

// Finish returns the file's first finding, or nil, and makes ready for another file.
func (g *Gate) Finish() *Finding {
	if g.first == nil {
		g.scan(len(g.pending))
	}
	first := g.first
	g.pending, g.start, g.lines, g.first = g.pending[:0], 0, 0, nil
	return first
}

// Allowed returns the pins of the credentials that were let through, in any order.
func (g *Gate) Allowed() map[string]bool { return g.used }

// scan takes the first hit that starts in pending[start:end].
func (g *Gate) scan(end int) {
	g.search.run(g.pending, func(layer []byte, h hit) {
		at := g.search.origin(h.start)
		if at < g.start || at >= end {
			return
		}
		pin := ""
		if h.needle == nil {
			pin = fmt.Sprintf("%s%x", pinPrefix, sha256.Sum256(layer[h.start:h.end]))
		}
		if g.pins[pin] || g.covered(layer, h) {
			if pin != "" {
				g.used[pin] = true
			}
			return
		}
		end = at
		g.first = &Finding{Line: g.lines + bytes.Count(g.pending[g.start:at], []byte("\n")) + 1, Kind: h.kind, Pin: pin}
	})
}

func (g *Gate) covered(layer []byte, h hit) bool {
	return slices.ContainsFunc(g.allow, func(entry string) bool {
		from, to := max(h.end-len(entry), 0), min(h.start+len(entry), len(layer))
		return len(entry) >= h.end-h.start && bytes.Contains(layer[from:to], []byte(entry))
	})
}
