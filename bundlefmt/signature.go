package bundlefmt

import (
	"bytes"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/crypto/ssh"
)

// Namespace keeps a bundle's signature from serving any other purpose. It is
// the -n of ssh-keygen -Y.
const Namespace = "gradebox"

// The envelope is OpenSSH's, as its PROTOCOL.sshsig lays it out.
const (
	sshsigMagic = "SSHSIG"
	armorBegin  = "-----BEGIN SSH SIGNATURE-----\n"
	armorEnd    = "-----END SSH SIGNATURE-----\n"
	armorWidth  = 70
)

type envelope struct {
	Version   uint32
	PublicKey []byte
	Namespace string
	Reserved  string
	Hash      string
	Signature []byte
}

// signedData returns the bytes that the key signs.
func signedData(hash string, manifest []byte) ([]byte, error) {
	var digest []byte
	switch hash {
	case "sha256":
		sum := sha256.Sum256(manifest)
		digest = sum[:]
	case "sha512":
		sum := sha512.Sum512(manifest)
		digest = sum[:]
	default:
		return nil, fmt.Errorf("the hash %q is unknown", hash)
	}
	return append([]byte(sshsigMagic), ssh.Marshal(struct {
		Namespace, Reserved, Hash string
		Digest                    []byte
	}{Namespace, "", hash, digest})...), nil
}

func (e *envelope) armor() []byte {
	text := base64.StdEncoding.AppendEncode(nil, append([]byte(sshsigMagic), ssh.Marshal(e)...))
	armored := []byte(armorBegin)
	for line := range slices.Chunk(text, armorWidth) {
		armored = append(append(armored, line...), '\n')
	}
	return append(armored, armorEnd...)
}

func parseEnvelope(armored []byte) (*envelope, error) {
	text := bytes.TrimSuffix(bytes.TrimPrefix(armored, []byte(armorBegin)), []byte(armorEnd))
	blob, err := base64.StdEncoding.AppendDecode(nil, text)
	e := new(envelope)
	if err == nil {
		err = ssh.Unmarshal(bytes.TrimPrefix(blob, []byte(sshsigMagic)), e)
	}
	// The manifest does not pin this member, so it gets no room for anything else.
	if err != nil || !bytes.Equal(e.armor(), armored) || e.Version != 1 || e.Reserved != "" {
		return nil, errors.New("it is not an SSH signature as ssh-keygen -Y sign writes one")
	}
	return e, nil
}

// Verify checks a signature of an encoded manifest and returns the key that
// made it. Anyone can make a key: see [Signers] for whose it is.
func Verify(manifest, signature []byte) (ssh.PublicKey, error) {
	key, err := verify(manifest, signature)
	if err != nil {
		return nil, &Error{StepSignature, SignaturePath, err}
	}
	return key, nil
}

func verify(manifest, armored []byte) (ssh.PublicKey, error) {
	e, err := parseEnvelope(armored)
	if err != nil {
		return nil, err
	}
	if e.Namespace != Namespace {
		return nil, fmt.Errorf("it was made for %q, not for %q", e.Namespace, Namespace)
	}
	key, err := ssh.ParsePublicKey(e.PublicKey)
	if err != nil {
		return nil, err
	}
	var signature ssh.Signature
	if err := ssh.Unmarshal(e.Signature, &signature); err != nil {
		return nil, err
	}
	if !slices.Contains(signatureAlgorithms, signature.Format) {
		return nil, fmt.Errorf("the signature algorithm %q is not accepted", signature.Format)
	}
	data, err := signedData(e.Hash, manifest)
	if err != nil {
		return nil, err
	}
	// Only a security key appends anything: its flags and counter, which it signs.
	onToken := signature.Format == ssh.KeyAlgoSKED25519 || signature.Format == ssh.KeyAlgoSKECDSA256
	if (len(signature.Rest) > 0 && !onToken) || key.Verify(data, &signature) != nil {
		return nil, errors.New("the signature does not match the manifest")
	}
	return key, nil
}

// signatureAlgorithms leaves out those that rest on SHA-1.
var signatureAlgorithms = []string{
	ssh.KeyAlgoED25519, ssh.KeyAlgoSKED25519, ssh.KeyAlgoRSASHA256, ssh.KeyAlgoRSASHA512,
	ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521, ssh.KeyAlgoSKECDSA256,
}
