package bundlefmt

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/gradebox/gradebox/internal/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func testKey(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

func testSigner() *Signer { return &Signer{must(ssh.NewSignerFromKey(testKey(1)))} }

func TestAgreesWithSSHKeygen(t *testing.T) {
	keygen := testenv.Tool(t, "ssh-keygen")
	manifest := must(manifestOf(sample).Encode())
	for _, kind := range [][]string{{"ed25519"}, {"ecdsa"}, {"rsa", "-b", "2048"}} {
		dir := t.TempDir()
		run := func(args ...string) []byte {
			t.Helper()
			cmd := exec.Command(keygen, args...)
			cmd.Dir, cmd.Stdin, cmd.Env = dir, bytes.NewReader(manifest), []string{}
			out, err := cmd.Output()
			if err != nil {
				t.Fatalf("%s: ssh-keygen %v: %v", kind[0], args, err)
			}
			return out
		}
		run(append([]string{"-q", "-N", "", "-f", "key", "-t"}, kind...)...)
		signer := must(NewSigner(must(os.ReadFile(filepath.Join(dir, "key"))), KeySources{}))
		ours := must(signer.Sign(manifest))
		if !bytes.Equal(ours, must(signer.Sign(manifest))) {
			t.Errorf("%s: signing twice differs", kind[0])
		}
		allowed := append([]byte("peer "), ssh.MarshalAuthorizedKey(signer.key.PublicKey())...)
		if err := errors.Join(os.WriteFile(filepath.Join(dir, "sig"), ours, 0o600), os.WriteFile(filepath.Join(dir, "allowed"), allowed, 0o600)); err != nil {
			t.Fatal(err)
		}
		run("-Y", "verify", "-f", "allowed", "-I", "peer", "-n", Namespace, "-s", "sig")

		if key, err := Verify(manifest, run("-Y", "sign", "-f", "key", "-n", Namespace)); err != nil || !sameKey(key, signer.key.PublicKey()) {
			t.Errorf("%s: ssh-keygen's signature: %v", kind[0], err)
		}
		if _, err := Verify(manifest, run("-Y", "sign", "-f", "key", "-n", "git")); err == nil {
			t.Errorf("%s: accepted a signature made for git", kind[0])
		}
	}
}

func TestAnyChangeBreaksASignature(t *testing.T) {
	manifest := []byte("a manifest")
	signature := must(testSigner().Sign(manifest))
	must(Verify(manifest, signature))
	forged := [][]byte{nil, append([]byte("rider\n"), signature...), append(bytes.Clone(signature), "rider\n"...)}
	for i := range signature {
		forged = append(forged, bytes.Clone(signature))
		forged[len(forged)-1][i] ^= 1
	}
	for _, signature := range forged {
		if _, err := Verify(manifest, signature); err == nil {
			t.Errorf("accepted %s", signature)
		}
	}
	_, err := Verify([]byte("another"), signature)
	if e, ok := errors.AsType[*Error](err); !ok || e.Step != StepSignature {
		t.Errorf("another manifest: %v", err)
	}
}

func TestKeySources(t *testing.T) {
	holding := func(key ed25519.PrivateKey) func() (agent.Agent, error) {
		keyring := agent.NewKeyring()
		err := keyring.Add(agent.AddedKey{PrivateKey: key})
		return func() (agent.Agent, error) { return keyring, err }
	}
	passphrase := func() ([]byte, error) { return []byte("open sesame"), nil }
	public := ssh.MarshalAuthorizedKey(testSigner().key.PublicKey())
	locked := pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(testKey(1), "", must(passphrase()))))
	want := must(testSigner().Sign(nil))
	for name, test := range map[string]struct {
		file    []byte
		sources KeySources
		err     string
	}{
		"public, in the agent":     {public, KeySources{Agent: holding(testKey(1))}, ""},
		"locked, in the agent":     {locked, KeySources{Agent: holding(testKey(1))}, ""},
		"locked, with passphrase":  {locked, KeySources{Agent: holding(testKey(2)), Passphrase: passphrase}, ""},
		"locked, with neither":     {locked, KeySources{}, "ssh-add"},
		"public, not in the agent": {public, KeySources{Agent: holding(testKey(2))}, "does not hold"},
		"public, no agent":         {public, KeySources{}, "no ssh-agent"},
		"no key":                   {[]byte("hello"), KeySources{}, "not an OpenSSH key"},
	} {
		signer, err := NewSigner(test.file, test.sources)
		if test.err != "" {
			if err == nil || !strings.Contains(err.Error(), test.err) {
				t.Errorf("%s: got %v, want %q", name, err, test.err)
			}
		} else if err != nil || !bytes.Equal(must(signer.Sign(nil)), want) {
			t.Errorf("%s: error %v, or another signature", name, err)
		}
	}
}

func TestSigners(t *testing.T) {
	key, authority := testSigner().key.PublicKey(), must(ssh.NewSignerFromKey(testKey(2)))
	certificate := &ssh.Certificate{Key: key, CertType: ssh.UserCert, ValidPrincipals: []string{"ci@example.org"}, ValidBefore: ssh.CertTimeInfinity}
	if err := certificate.SignCert(strings.NewReader(strings.Repeat("n", 32)), authority); err != nil {
		t.Fatal(err)
	}
	spell := strings.NewReplacer("KEY", string(ssh.MarshalAuthorizedKey(key)), "CA", string(ssh.MarshalAuthorizedKey(authority.PublicKey())))
	for _, test := range []struct {
		file string
		key  ssh.PublicKey
		want string
	}{
		{"\ufeff# peers\r\n\r\nother CA  peer\tKEY", key, "peer"},
		{`"a peer" namespaces="git,grade*" KEY`, key, "a peer"},
		{`peer namespaces="git" KEY`, key, ""},
		{`peer namespaces="*,!gradebox" KEY`, key, ""},
		{`peer valid-after="20200101",valid-before="203001011200Z" KEY`, key, "peer"},
		{`peer valid-before="20210101" KEY`, key, ""},
		{`peer valid-after="20290101" KEY`, key, ""},
		{"other CA", key, ""},
		{"*@example.org cert-authority CA", certificate, "ci@example.org"},
		{"*@example.com cert-authority CA", certificate, ""},
		{"* cert-authority KEY", certificate, ""},
		{"* cert-authority KEY", key, ""},
	} {
		got, err := must(ParseSigners([]byte(spell.Replace(test.file)))).Identify(test.key, time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC))
		if got != test.want || (err == nil) != (test.want != "") {
			t.Errorf("%s: got %q, %v; want %q", test.file, got, err, test.want)
		}
	}
	for _, file := range []string{"KEY", "peer", "peer no-such-option KEY", `peer valid-after="2020" KEY`} {
		if _, err := ParseSigners([]byte("\n" + spell.Replace(file))); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%s: %v", file, err)
		}
	}
}
