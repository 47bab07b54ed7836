package bundlefmt

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"
	"unicode"

	"golang.org/x/crypto/ssh"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Signers is an allowed-signers file, in the form that ssh-keygen(1) defines.
type Signers struct{ entries []allowedSigner }

type allowedSigner struct {
	principals    string
	key           ssh.PublicKey
	namespaces    string
	authority     bool
	after, before time.Time
}

// ParseSigners reads an allowed-signers file.
func ParseSigners(file []byte) (*Signers, error) {
	text, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, err
	}
	signers := new(Signers)
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		entry, err := parseSigner(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		signers.entries = append(signers.entries, entry)
	}
	return signers, nil
}

func parseSigner(line string) (allowedSigner, error) {
	entry := allowedSigner{namespaces: "*"}
	var rest string
	if line[0] == '"' {
		entry.principals, rest, _ = strings.Cut(line[1:], `"`)
	} else if space := strings.IndexFunc(line, unicode.IsSpace); space > 0 {
		entry.principals, rest = line[:space], line[space:]
	}
	key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(rest))
	if err != nil {
		return entry, errors.New("expected a name and then a public key, as in: me@example.org ssh-ed25519 AAAA…")
	}
	entry.key = key
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		switch value = strings.Trim(value, `"`); strings.ToLower(name) {
		case "cert-authority":
			entry.authority = true
		case "namespaces":
			entry.namespaces = value
		case "valid-after":
			entry.after, err = parseTime(value)
		case "valid-before":
			entry.before, err = parseTime(value)
		default:
			err = fmt.Errorf("the option %q is unknown", name)
		}
		if err != nil {
			return entry, err
		}
	}
	return entry, nil
}

func parseTime(value string) (time.Time, error) {
	digits, utc := strings.CutSuffix(strings.ToUpper(value), "Z")
	zone := time.Local
	if utc {
		zone = time.UTC
	}
	if n := len(digits); n != 8 && n != 12 && n != 14 {
		return time.Time{}, fmt.Errorf("the time %q is not YYYYMMDD[HHMM[SS]][Z]", value)
	}
	return time.ParseInLocation("20060102150405"[:len(digits)], digits, zone)
}

// Identify returns the name under which a key may sign bundles at this time.
func (s *Signers) Identify(key ssh.PublicKey, now time.Time) (string, error) {
	for _, entry := range s.entries {
		if name, ok := entry.identify(key, now); ok {
			return name, nil
		}
	}
	return "", fault(StepSignature, SignaturePath, "the key %s is not an allowed signer", ssh.FingerprintSHA256(key))
}

func (e allowedSigner) identify(key ssh.PublicKey, now time.Time) (string, bool) {
	if !matchList(e.namespaces, Namespace) || now.Before(e.after) || (!e.before.IsZero() && now.After(e.before)) {
		return "", false
	}
	if !e.authority {
		return e.principals, sameKey(key, e.key)
	}
	certificate, ok := key.(*ssh.Certificate)
	if !ok || certificate.CertType != ssh.UserCert || !sameKey(certificate.SignatureKey, e.key) {
		return "", false
	}
	checker := ssh.CertChecker{Clock: func() time.Time { return now }}
	for _, name := range certificate.ValidPrincipals {
		if matchList(e.principals, name) && checker.CheckCert(name, certificate) == nil {
			return name, true
		}
	}
	return "", false
}

// matchList matches as OpenSSH does: some pattern must fit, and none that starts with "!".
func matchList(patterns, name string) bool {
	// Only * and ? are special, and they match a slash too.
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`, "/", "\x00")
	matched := false
	for pattern := range strings.SplitSeq(patterns, ",") {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if fits, _ := path.Match(literal.Replace(pattern), strings.ReplaceAll(name, "/", "\x00")); fits {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}
