package secrets

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/internal/testenv"
)

// The credentials here are made up, and put together at run time so that other
// scanners leave this file alone.
var (
	awsKey     = "AKIA" + "Q7ZP4M2XW9RT5BNC"
	pemHeader  = "-----BEGIN OPENSSH " + "PRIVATE KEY-----"
	privateKey = pemHeader + "\n" + strings.Repeat("b3Bl", 17) + "\n" + strings.Repeat("QUFB", 17) + "\n"
	private    = Private{
		Home:     []string{"/home/al", `C:\Users\Al B`},
		Campaign: []string{"/home/al/evals/"},
		Literals: []string{"Acme Corp", `p%41"ss\new`, "naïve😀"},
	}
)

func scan(g *Gate, text string) *Finding {
	_, _ = g.Write([]byte(text))
	return g.Finish()
}

func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted[1 : len(quoted)-1])
}

func each[T any](format string, units []T) string {
	var b strings.Builder
	for _, unit := range units {
		fmt.Fprintf(&b, format, unit)
	}
	return b.String()
}

var spellings = map[string]func(string) string{
	"plain":         func(s string) string { return s },
	"JSON":          quote,
	"JSON twice":    func(s string) string { return quote(quote(s)) },
	"JSON slashes":  func(s string) string { return strings.ReplaceAll(quote(s), "/", `\/`) },
	"JSON units":    func(s string) string { return each(`\u%04X`, utf16.Encode([]rune(s))) },
	"units in JSON": func(s string) string { return quote(each(`\u%04x`, utf16.Encode([]rune(s)))) },
	"C":             func(s string) string { return each(`\x%02x`, []byte(s)) },
	"octal":         func(s string) string { return each(`\%03o`, []byte(s)) },
	"URL":           url.PathEscape,
	"form":          url.QueryEscape,
	"URL twice":     func(s string) string { return url.PathEscape(each("%%%02x", []byte(s))) },
	"HTML":          func(s string) string { return each("&#%d;", []rune(s)) },
	"HTML hex":      func(s string) string { return each("&#x%X;", []rune(s)) },
}

func TestEverySpellingIsFound(t *testing.T) {
	secrets := append([]string{awsKey, privateKey, "-----BEGIN PGP " + "PRIVATE KEY BLOCK-----", "/home/al", `C:\Users\Al B`}, private.Literals...)
	for _, format := range tokenFormats {
		for _, prefix := range format.prefixes {
			if format.assigned {
				prefix += `="`
			}
			secrets = append(secrets, prefix+strings.Repeat("7", format.length))
		}
	}
	gate := NewGate(private, nil)
	for _, secret := range secrets {
		for name, spell := range spellings {
			for _, before := range []string{"", "key: ", `line\n`, `\u001b[31m`} {
				if f := scan(gate, "first\n"+before+spell(secret)+" and so on"); f == nil || f.Line != 2 {
					t.Errorf("%q after %q as %s: %+v", secret, before, name, f)
				}
			}
		}
	}
	if scan(gate, each("%c\x00", []byte("key "+awsKey+"\r\n"))) == nil {
		t.Error("missed a key in UTF-16")
	}
}

func TestOrdinaryTextPasses(t *testing.T) {
	gate := NewGate(private, nil)
	for _, text := range []string{
		"task-abcdefghijklmnopqrstuvwxyz", "sk-learn-is-a-library-for-python", "MAKIAQ7ZP4M2XW9RT5BNC", awsKey + "LONGER",
		"-----BEGIN PUBLIC KEY-----", "PRIVATE KEY", "hf_hub_download_and_cache_the_whole_model", "/home/alice", "100% &#; \\u12 \\", "",
		"aws_secret_access_key = os.environ['X']", "123e4567-e89b-12d3-a456-426614174000",
	} {
		if f := scan(gate, text); f != nil {
			t.Errorf("%q: %+v", text, f)
		}
	}
}

func TestAllowClearsOneFindingOnly(t *testing.T) {
	pin := scan(NewGate(Private{}, nil), quote(privateKey)).Pin
	gate := NewGate(private, []string{awsKey, pin, pemHeader, "/home/al/.bashrc"})
	for text, passes := range map[string]bool{
		awsKey: true, quote(privateKey): true, pemHeader + " starts a key": true, "cat /home/al/.bashrc": true,
		awsKey + " " + awsKey[:19] + "X": false, "/home/al/.bashrc /home/al/.ssh": false,
		quote(strings.Replace(privateKey, "QUFB", "QUFC", 1)): false,
	} {
		if f := scan(gate, text); (f == nil) != passes {
			t.Errorf("%q: %+v", text, f)
		}
	}
	if got := gate.Allowed(); len(got) != 3 || !got[pin] {
		t.Errorf("allowed %v", got)
	}
}

func TestWindowsHideNothingAndInventNothing(t *testing.T) {
	gate := NewGate(private, nil)
	rapid.Check(t, func(t *rapid.T) {
		edge := window + gate.margin*rapid.IntRange(-1, 1).Draw(t, "margins")
		lines := edge + rapid.IntRange(-130, 10).Draw(t, "offset")
		text, isSecret := spellings["JSON units"](awsKey), rapid.Bool().Draw(t, "secret")
		if !isSecret {
			text = "X" + awsKey + " " + awsKey + "X /home/alice"
		}
		file := []byte(strings.Repeat("\n", lines) + text + strings.Repeat(" ", 2*gate.margin))
		cut := rapid.IntRange(0, len(file)).Draw(t, "cut")
		_, _ = gate.Write(file[:cut])
		if f := scan(gate, string(file[cut:])); (f != nil) != isSecret || (isSecret && f.Line != lines+1) {
			t.Fatalf("after %d lines: %+v", lines, f)
		}
	})
}

func TestMask(t *testing.T) {
	masker := NewMasker(private)
	for secret, want := range map[string]string{
		"/home/al": "<HOME>", `C:\Users\Al B`: "<HOME>", "C:/Users/Al B": "<HOME>", "/home/al/evals": "<CAMPAIGN>",
		private.Literals[0]: "<MASKED-1>", private.Literals[1]: "<MASKED-2>", private.Literals[2]: "<MASKED-3>",
	} {
		for name, spell := range spellings {
			got, _ := masker.Text([]byte(`a\/b %41 ` + spell(secret) + "/x.py " + spell(secret)))
			if want := `a\/b %41 ` + want + "/x.py " + want; string(got) != want {
				t.Errorf("%q as %s: got %q", secret, name, got)
			}
		}
	}
}

func TestShortHomeLeavesOrdinaryTextAlone(t *testing.T) {
	short := Private{Home: []string{"/root", "/", "", "root"}}
	masker, gate := NewMasker(short), NewGate(short, nil)
	for _, text := range []string{
		"the root of it", "square/root", "</root>", "/rooted", "/root-cause", "/root.html", "./root/x", "(a+b)/root", "https://example.org/root/x", "1 / 2",
	} {
		if got, changed := masker.Text([]byte(text)); changed || scan(gate, quote(text)) != nil {
			t.Errorf("%q became %q, or was refused", text, got)
		}
	}
	for _, text := range []string{"/root", "in /root.", `File "/root/x.py"`, "PATH=/bin:/root/bin", "file:///root/x", "a\n/root/x", `a\n/root/x`} {
		if got, _ := masker.Text([]byte(text)); string(got) != strings.Replace(text, "/root", "<HOME>", 1) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestMaskJSON(t *testing.T) {
	masker := NewMasker(private)
	mask := func(text string) (string, error) {
		v, _, err := masker.Value(canon.Value{Kind: canon.JSON, Data: []byte(text)})
		return string(v.Data), err
	}
	got, err := mask(`{"0":1.50,"/home/al/a":["Acme Corp",9007199254740993],"z":"{\"p\":\"\\/home\\/al\"}"}`)
	if want := `{"0":1.50,"<HOME>/a":["<MASKED-1>",9007199254740993],"z":"{\"p\":\"<HOME>\"}"}`; err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := mask(`{"/home/al":1,"<HOME>":2}`); err == nil || strings.Contains(err.Error(), "/home/al") {
		t.Errorf("colliding keys: %v", err)
	}
}

// FuzzMask checks that masking takes out a literal wherever it stands, and
// that it changes nothing else.
func FuzzMask(f *testing.F) {
	f.Add(`\u00`, `%41&#x41;\\`)
	masker, gate := NewMasker(private), NewGate(private, nil)
	f.Fuzz(func(t *testing.T, before, after string) {
		scan(gate, before+after)
		masked, changed := masker.Text([]byte(before + "Acme Corp" + after))
		if !changed || bytes.Contains(masked, []byte("Acme Corp")) {
			t.Fatalf("got %q", masked)
		}
		_, inBefore := masker.Text([]byte(before + " "))
		_, inAfter := masker.Text([]byte(" " + after))
		masked, _ = masker.Text([]byte(before + " Acme Corp " + after))
		if !inBefore && !inAfter && string(masked) != before+" <MASKED-1> "+after {
			t.Fatalf("got %q", masked)
		}
	})
}

func BenchmarkGate(b *testing.B) {
	packed, err := os.ReadFile(testenv.Shared(b, "data/gsm8k/example_model_solutions.jsonl.zst"))
	if err != nil {
		b.Fatal(err)
	}
	text, err := zstd.DecodeTo(nil, packed)
	if err != nil {
		b.Fatal(err)
	}
	for name, p := range map[string]Private{"credentials": {}, "all": {Home: private.Home[:1], Campaign: private.Campaign}} {
		b.Run(name, func(b *testing.B) {
			gate := NewGate(p, nil)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_, _ = gate.Write(text)
				if f := gate.Finish(); f != nil {
					b.Fatal(f)
				}
			}
		})
	}
}

func TestCouldMask(t *testing.T) {
	for masked, want := range map[string]bool{
		"saw acme in /root/x": true, "saw <MASKED-12> in <HOME>/x": true, "<CAMPAIGN>": true,
		"saw acme": false, "saw <MASKED-1> in <HOME>/y": false, "no <HOME>": false, "saw <HOME> on <HOME>": false, "saw acme in /root/x<HOME>x": false,
	} {
		if got := CouldMask([]byte("saw acme in /root/x"), []byte(masked)); got != want {
			t.Errorf("%q: got %v", masked, got)
		}
	}
}
