package bundlefmt

import (
	"bytes"
	"errors"
	"fmt"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// Signer signs manifests with an SSH key.
type Signer struct{ key ssh.Signer }

// KeySources are where [NewSigner] turns when a key file alone cannot sign.
// Either may be nil.
type KeySources struct {
	Agent      func() (agent.Agent, error)
	Passphrase func() ([]byte, error)
}

// NewSigner takes the content of an OpenSSH key file. A private key signs by
// itself. For a public key, or an encrypted private one, the agent signs; only
// if it cannot is the passphrase asked for.
func NewSigner(keyFile []byte, sources KeySources) (*Signer, error) {
	key, err := ssh.ParsePrivateKey(keyFile)
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
		key, err = sources.unlock(keyFile, locked.PublicKey)
	} else if err != nil {
		public, _, _, _, publicErr := ssh.ParseAuthorizedKey(keyFile)
		if publicErr != nil {
			return nil, fmt.Errorf("it is not an OpenSSH key that can sign (%w); for a key in ssh-agent, name its .pub file", err)
		}
		key, err = sources.fromAgent(public)
	}
	if err != nil {
		return nil, err
	}
	return &Signer{key}, nil
}

func (s KeySources) unlock(keyFile []byte, public ssh.PublicKey) (ssh.Signer, error) {
	if public != nil {
		if key, err := s.fromAgent(public); err == nil {
			return key, nil
		}
	}
	if s.Passphrase == nil {
		return nil, errors.New("the key has a passphrase: load it into ssh-agent with ssh-add")
	}
	passphrase, err := s.Passphrase()
	if err != nil {
		return nil, err
	}
	return ssh.ParsePrivateKeyWithPassphrase(keyFile, passphrase)
}

func (s KeySources) fromAgent(public ssh.PublicKey) (ssh.Signer, error) {
	if s.Agent == nil {
		return nil, errors.New("it is a public key and no ssh-agent is running: name the private key")
	}
	keyring, err := s.Agent()
	if err != nil {
		return nil, fmt.Errorf("ssh-agent: %w", err)
	}
	keys, err := keyring.Signers()
	if err != nil {
		return nil, fmt.Errorf("ssh-agent: %w", err)
	}
	for _, key := range keys {
		if sameKey(key.PublicKey(), public) {
			return key, nil
		}
	}
	return nil, fmt.Errorf("ssh-agent does not hold the key %s: load it with ssh-add", ssh.FingerprintSHA256(public))
}

func sameKey(a, b ssh.PublicKey) bool { return bytes.Equal(a.Marshal(), b.Marshal()) }

// Sign returns the content of manifest.sig for an encoded manifest.
func (s *Signer) Sign(manifest []byte) ([]byte, error) {
	e := envelope{Version: 1, PublicKey: s.key.PublicKey().Marshal(), Namespace: Namespace, Hash: "sha512"}
	data, err := signedData(e.Hash, manifest)
	if err != nil {
		return nil, err
	}
	// With no source of randomness ECDSA follows RFC 6979, and so is as
	// repeatable as Ed25519 and RSA are.
	var signature *ssh.Signature
	kind := s.key.PublicKey().Type()
	if key, ok := s.key.(ssh.AlgorithmSigner); ok && (kind == ssh.KeyAlgoRSA || kind == ssh.CertAlgoRSAv01) {
		signature, err = key.SignWithAlgorithm(nil, data, ssh.KeyAlgoRSASHA512)
	} else if kind != ssh.InsecureKeyAlgoDSA { //nolint:staticcheck // named in order to refuse it
		signature, err = s.key.Sign(nil, data)
	} else {
		err = errors.New("DSA keys are not accepted")
	}
	if err != nil {
		return nil, fmt.Errorf("signing: %w", err)
	}
	e.Signature = ssh.Marshal(signature)
	return e.armor(), nil
}
