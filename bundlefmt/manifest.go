package bundlefmt

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// Format is the version of the format that this package writes.
	Format = 1
	// Algorithm is the hash function behind every digest in a bundle.
	Algorithm = "sha256"

	// ManifestPath and SignaturePath are the members that a manifest does not list.
	ManifestPath  = "manifest.json"
	SignaturePath = "manifest.sig"

	// MaxMembers is the most members that a manifest may list.
	MaxMembers = 20_000
	// MaxMemberLength is the most bytes that a USTAR header can announce.
	MaxMemberLength = 1<<33 - 1

	maxManifestLength  = 8 << 20
	maxSignatureLength = 64 << 10
)

// Manifest is a bundle's first member. It pins all the others.
type Manifest struct {
	Format      int        `json:"format"`
	Engine      int        `json:"engine"`
	Algorithm   string     `json:"algorithm"`
	Fingerprint string     `json:"fingerprint"`
	Provenance  Provenance `json:"provenance"`
	Members     []Member   `json:"members"` // sorted bytewise by path
}

// Provenance is what the packer says of a bundle's origin. Nothing can check
// it. A nil field is unknown.
type Provenance struct {
	Gradebox *string           `json:"gradebox"` // the version that packed
	Commits  map[string]string `json:"commits"`  // by arm, the git commit that produced it
}

// Member is one file of a bundle.
type Member struct {
	Path   string `json:"path"`
	Length int64  `json:"length"`
	SHA256 string `json:"sha256"` // lower-case hexadecimal
}

// ID returns the id of the bundle that has this encoded manifest.
func ID(manifest []byte) string {
	sum := sha256.Sum256(manifest)
	return Algorithm + ":" + hex.EncodeToString(sum[:])
}

// Member finds a member by its path.
func (m *Manifest) Member(path string) (Member, bool) {
	i, found := slices.BinarySearchFunc(m.Members, path, func(member Member, path string) int {
		return strings.Compare(member.Path, path)
	})
	if !found {
		return Member{}, false
	}
	return m.Members[i], true
}

// Size returns the length of all listed members together.
func (m *Manifest) Size() int64 {
	var size int64
	for _, member := range m.Members {
		size += member.Length
	}
	return size
}

// Encode returns the one spelling of a valid manifest.
func (m *Manifest) Encode() ([]byte, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	data, err := json.Marshal(m, jsontext.WithIndent("  "), json.Deterministic(true), json.FormatNilMapAsNull(true))
	if err != nil {
		return nil, err
	}
	if len(data) >= maxManifestLength {
		return nil, fmt.Errorf("the manifest is longer than %d bytes", maxManifestLength)
	}
	return append(data, '\n'), nil
}

// ParseManifest decodes what [Manifest.Encode] wrote, and refuses all else.
func ParseManifest(data []byte) (*Manifest, error) {
	// The version comes first: a later format may well have other keys.
	var version struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(data, &version); err != nil {
		return nil, err
	}
	if err := checkFormat(version.Format); err != nil {
		return nil, err
	}
	// Millions of empty objects fit in a manifest, and each would become a Member.
	if bytes.Count(data, []byte("{")) > 2*MaxMembers {
		return nil, errTooManyMembers
	}
	m := new(Manifest)
	if err := json.Unmarshal(data, m, json.RejectUnknownMembers(true)); err != nil {
		var semantic *json.SemanticError
		if errors.As(err, &semantic) && errors.Is(err, json.ErrUnknownName) {
			return nil, fmt.Errorf("unknown key %q", semantic.JSONPointer.LastToken())
		}
		return nil, err
	}
	encoded, err := m.Encode()
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(encoded, data) {
		return nil, errors.New("it is not in canonical form: a key is missing or out of order, or the spacing differs")
	}
	return m, nil
}

var errTooManyMembers = fmt.Errorf("there are more than %d members", MaxMembers)

func checkFormat(format int) error {
	if format != Format {
		return fmt.Errorf("format %d is unknown: this gradebox reads format %d, and a later release may read more", format, Format)
	}
	return nil
}

func (m *Manifest) validate() error {
	if err := checkFormat(m.Format); err != nil {
		return err
	}
	fingerprint, prefixed := strings.CutPrefix(m.Fingerprint, Algorithm+":")
	switch {
	case m.Algorithm != Algorithm:
		return fmt.Errorf("the digest algorithm %q is unknown: only %q is", m.Algorithm, Algorithm)
	case m.Engine < 1:
		return fmt.Errorf("engine %d is unknown", m.Engine)
	case !prefixed || !isSHA256(fingerprint):
		return errors.New(`the fingerprint is not "sha256:" and 64 lower-case hexadecimal digits`)
	case len(m.Members) > MaxMembers:
		return errTooManyMembers
	}
	taken := names{}
	for _, path := range []string{ManifestPath, SignaturePath} {
		taken[path] = name{spelling: path}
	}
	for i, member := range m.Members {
		err := taken.add(member.Path)
		switch {
		case err != nil:
			return fmt.Errorf("member %q: %w", member.Path, err)
		case i > 0 && member.Path < m.Members[i-1].Path:
			return fmt.Errorf("member %q is out of order", member.Path)
		case member.Length < 0 || member.Length > MaxMemberLength:
			return fmt.Errorf("member %q: the length must be from 0 to %d", member.Path, int64(MaxMemberLength))
		case !isSHA256(member.SHA256):
			return fmt.Errorf("member %q: the hash is not 64 lower-case hexadecimal digits", member.Path)
		}
	}
	return nil
}

func isSHA256(s string) bool {
	return len(s) == 2*sha256.Size && strings.Trim(s, "0123456789abcdef") == ""
}
