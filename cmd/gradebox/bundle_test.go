package main

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/gradebox/gradebox/internal/testenv"
)

var bundleVectors = filepath.Join(testenv.Root(), "fixtures", "bundles")

func TestBundleVectors(t *testing.T) {
	vectors, _ := filepath.Glob(filepath.Join(bundleVectors, "exit*"))
	if len(vectors) == 0 {
		t.Fatal("no vectors")
	}
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	for _, vector := range vectors {
		name := filepath.Base(vector)
		var exit, step int
		if _, err := fmt.Sscanf(name, "exit%d-step%d-", &exit, &step); err != nil {
			t.Fatal(name, err)
		}
		for _, command := range []string{"inspect", "unpack"} {
			args := []string{command, vector, "--json", "--out", filepath.Join(scratch, "out")}
			if strings.Contains(name, "-signers-") {
				args = append(args, "--signers", filepath.Join(bundleVectors, "allowed_signers"))
			}
			if command == "unpack" && step == 9 {
				continue // withheld cases do not stop it
			}
			var stdout, stderr bytes.Buffer
			var got struct {
				Step    int
				Verdict *string
			}
			code := execute(t.Context(), args, nil, &stdout, &stderr)
			if err := json.Unmarshal(stdout.Bytes(), &got); err != nil || code != exit || got.Step != step || got.Verdict != nil {
				t.Errorf("%s %s: exit %d\n%s%s", command, name, code, &stdout, &stderr)
			}
			if left, _ := os.ReadDir(scratch); len(left) > 0 || strings.Contains(stdout.String()+stderr.String(), "\x1b") {
				t.Fatalf("%s %s left %v, or printed an escape character", command, name, left)
			}
		}
	}
}

func TestPackSignsThroughAnAgent(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(t.TempDir()) // a socket's path must be short
	listener, err := net.Listen("unix", "agent")
	must(err)
	defer listener.Close()
	t.Setenv("SSH_AUTH_SOCK", "agent")
	public, private, err := ed25519.GenerateKey(nil)
	must(err)
	keyring := agent.NewKeyring()
	must(keyring.Add(agent.AddedKey{PrivateKey: private}))
	go func() {
		if connection, err := listener.Accept(); err == nil {
			_ = agent.ServeAgent(keyring, connection)
		}
	}()
	key, err := ssh.NewPublicKey(public)
	must(err)
	must(os.WriteFile("key.pub", ssh.MarshalAuthorizedKey(key), 0o600))
	must(os.WriteFile("allowed", append([]byte("peer "), ssh.MarshalAuthorizedKey(key)...), 0o600))

	printed(t, "pack", filepath.Join(bundleVectors, "source"), "-o", "b.tgz", "--sign", "key.pub")
	if got := printed(t, "inspect", "b.tgz", "--signers", "allowed"); !strings.Contains(got, "made by peer") {
		t.Error(got)
	}
}
