// Package opening finds the text that long values start with alike, so that it is
// hashed and stored once. A system prompt is often a third of every transcript.
package opening

import (
	"bytes"
	"crypto/sha256"
	"encoding"
	"hash"
)

// Step is the unit in which openings are measured.
const Step = 512

// Length returns how many bytes two texts start with alike, in whole steps.
func Length(a, b []byte) (n int) {
	for n+Step <= min(len(a), len(b)) && string(a[n:n+Step]) == string(b[n:n+Step]) {
		n += Step
	}
	return n
}

// A Hasher takes the SHA-256 of one text after another, and does not hash again an opening
// that they share. Texts must not change while it is in use. The zero Hasher is ready.
type Hasher struct {
	hash          resumable
	last, opening []byte
	state         []byte // of hash, after opening
}

type resumable interface {
	hash.Hash
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// Sum appends the hash of a text.
func (h *Hasher) Sum(to, text []byte) []byte {
	if h.hash == nil {
		h.hash = sha256.New().(resumable)
	}
	if len(h.opening) > 0 && bytes.HasPrefix(text, h.opening) {
		_ = h.hash.UnmarshalBinary(h.state) // it takes what it wrote
	} else {
		h.opening = text[:Length(text, h.last)]
		h.hash.Reset()
		h.hash.Write(h.opening)
		h.state, _ = h.hash.AppendBinary(h.state[:0])
	}
	h.last = text
	h.hash.Write(text[len(h.opening):])
	return h.hash.Sum(to)
}
