package bundlefmt

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gradebox/gradebox/internal/testenv"
)

var sample = map[string]string{
	"README.md":    "# A made-up bundle\n",
	"arms/a.jsonl": strings.Repeat(`{"id":"1","output":"four"}`+"\n", 40),
	"empty":        "",
	"whole block":  strings.Repeat("x", blockSize),
	"graders/" + strings.Repeat("long/", 25) + "name.py": "pass\n",
}

func manifestOf(files map[string]string) *Manifest {
	m := &Manifest{Format: Format, Engine: 1, Algorithm: Algorithm, Fingerprint: ID(nil)}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		m.Members = append(m.Members, Member{path, int64(len(files[path])), fmt.Sprintf("%x", sha256.Sum256([]byte(files[path])))})
	}
	return m
}

func write(t testing.TB, c Compression, files map[string]string, signer *Signer) []byte {
	t.Helper()
	fsys := fstest.MapFS{}
	for path, content := range files {
		fsys[path] = &fstest.MapFile{Data: []byte(content)}
	}
	var bundle bytes.Buffer
	if err := Write(&bundle, c, manifestOf(files), signer, fsys); err != nil {
		t.Fatal(err)
	}
	return bundle.Bytes()
}

type collector struct {
	strings.Builder
	done func(string)
}

func (c *collector) Close() error { c.done(c.String()); return nil }

func read(data []byte) (*Bundle, map[string]string, error) {
	files := map[string]string{}
	b, err := Read(bytes.NewReader(data), 16<<20, func(m Member) (io.WriteCloser, error) {
		return &collector{done: func(content string) { files[m.Path] = content }}, nil
	})
	return b, files, err
}

func gunzip(t testing.TB, data []byte) []byte {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	plain, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return plain
}

func stored(plain []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.NoCompression)
	_, _ = w.Write(plain)
	w.Close()
	return out.Bytes()
}

func TestBothFormsRoundTripWithOneID(t *testing.T) {
	files := maps.Clone(sample)
	var large strings.Builder
	for i := 0; large.Len() < 5*gzipChunk; i++ {
		fmt.Fprintln(&large, i*i)
	}
	files["large"], files["zeros"] = large.String(), string(make([]byte, 1<<20))
	var ids []string
	for _, c := range []Compression{Zstd, Gzip} {
		data := write(t, c, files, nil)
		b, got, err := read(data)
		if err != nil || !maps.Equal(got, files) {
			t.Fatalf("form %d: error %v, same content %t", c, err, maps.Equal(got, files))
		}
		ids = append(ids, b.ID)

		before := runtime.GOMAXPROCS(1)
		alone := write(t, c, files, nil)
		runtime.GOMAXPROCS(before)
		if !bytes.Equal(alone, data) {
			t.Errorf("form %d depends on the number of cores", c)
		}
	}
	if ids[0] != ids[1] {
		t.Errorf("ids differ: %v", ids)
	}
}

func TestHeadersAreThoseOfArchiveTar(t *testing.T) {
	for path, content := range sample {
		var want bytes.Buffer
		err := tar.NewWriter(&want).WriteHeader(&tar.Header{Name: path, Size: int64(len(content)), Mode: 0o644, Format: tar.FormatUSTAR})
		if got := header(path, int64(len(content))); err != nil || !bytes.Equal(got[:], want.Bytes()) {
			t.Errorf("%s: %v\n got %q\nwant %q", path, err, got, want.Bytes())
		}
	}
}

func TestTarListsBothForms(t *testing.T) {
	tar := testenv.Tool(t, "tar")
	testenv.Tool(t, "zstd")
	want := strings.Join(append([]string{ManifestPath}, slices.Sorted(maps.Keys(sample))...), "\n") + "\n"
	for name, c := range map[string]Compression{"b.tar.zst": Zstd, "b.tgz": Gzip} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, write(t, c, sample, nil), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := exec.Command(tar, "-tf", path).CombinedOutput(); err != nil || string(got) != want {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

// checkVerdict fails unless data is refused as a fault of the bundle, or holds
// exactly what its manifest lists.
func checkVerdict(t *testing.T, data []byte) (files map[string]string, accepted bool) {
	t.Helper()
	b, files, err := read(data)
	if err != nil {
		if _, ok := errors.AsType[*Error](err); !ok {
			t.Fatalf("not an *Error: %v", err)
		}
		return nil, false
	}
	if !slices.Equal(manifestOf(files).Members, b.Manifest.Members) {
		t.Fatalf("accepted %q under the manifest %s", files, b.Encoded)
	}
	return files, true
}

func TestDamageNeverChangesContent(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 0))
	plain := gunzip(t, write(t, Gzip, sample, nil))
	forms := []struct {
		data []byte
		wrap func([]byte) []byte
	}{
		{write(t, Zstd, sample, nil), slices.Clone[[]byte]},
		{write(t, Gzip, sample, nil), slices.Clone[[]byte]},
		{plain, stored}, // damage that no checksum of the compression reveals
	}
	for i := range 1500 {
		form := forms[i%len(forms)]
		data, cut := slices.Clone(form.data), random.IntN(4) == 0
		if cut {
			data = data[:random.IntN(len(data))]
		} else {
			data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		}
		if files, accepted := checkVerdict(t, form.wrap(data)); accepted && (cut || !maps.Equal(files, sample)) {
			t.Fatalf("damage %d was accepted", i)
		}
	}
}

func TestBombIsRefusedBeforeAnyMemberIsWritten(t *testing.T) {
	data := write(t, Zstd, map[string]string{"a": "small", "b": string(make([]byte, 2000))}, nil)
	_, err := Read(bytes.NewReader(data), 2004, func(m Member) (io.WriteCloser, error) {
		return nil, fmt.Errorf("%s was written", m.Path)
	})
	if !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if _, err := Read(bytes.NewReader(data), 2005, nil); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }
func (fullDisk) Close() error              { return nil }

func TestFullDiskIsNotTheBundlesFault(t *testing.T) {
	_, err := Read(bytes.NewReader(write(t, Zstd, sample, nil)), 1<<20, func(Member) (io.WriteCloser, error) { return fullDisk{}, nil })
	if _, blamed := errors.AsType[*Error](err); blamed || !errors.Is(err, errFull) {
		t.Errorf("Read: %v", err)
	}
	for _, c := range []Compression{Zstd, Gzip} {
		if err := Write(fullDisk{}, c, manifestOf(nil), nil, fstest.MapFS{}); !errors.Is(err, errFull) {
			t.Errorf("Write, form %d: %v", c, err)
		}
	}
}

func TestNames(t *testing.T) {
	for _, paths := range [][]string{
		{"/a"}, {"../a"}, {"a/../b"}, {"./a"}, {"a//b"}, {"a/"}, {""}, {`a\b`}, {"a\x00b"}, {"a\nb"}, {"é"}, {"C:a"},
		{"a."}, {"a /b"}, {"NUL"}, {"x/aux.py"}, {"com1.txt"}, {strings.Repeat("n", 101)}, {strings.Repeat("a/", maxDepth) + "a"},
		{"a", "a"}, {"a", "A"}, {"a", "a/b"}, {"a/b", "a"}, {"a/x", "A/y"},
	} {
		seen, last := names{}, len(paths)-1
		for i, path := range paths {
			if err := seen.add(path); (err != nil) != (i == last) {
				t.Errorf("%q, at %q: %v", paths, path, err)
			}
		}
	}
}

// FuzzRead takes its input as a whole file, and also as the tar inside a sound
// gzip member, where the fuzzer need not get a checksum right.
func FuzzRead(f *testing.F) {
	files := map[string]string{"a/b": "content"}
	zipped := write(f, Gzip, files, testSigner())
	f.Add(write(f, Zstd, files, nil), false)
	f.Add(zipped, false)
	f.Add(gunzip(f, zipped), true)
	f.Fuzz(func(t *testing.T, data []byte, isTar bool) {
		if !isTar {
			checkVerdict(t, data)
			return
		}
		if _, accepted := checkVerdict(t, stored(data)); !accepted {
			return
		}
		b, files, _ := read(stored(data))
		files[ManifestPath] = string(b.Encoded)
		if b.Signature != nil {
			files[SignaturePath] = string(b.Signature)
			_, _ = Verify(b.Encoded, b.Signature)
		}
		// Another reader must find the very same files.
		other := map[string]string{}
		for archive := tar.NewReader(bytes.NewReader(data)); ; {
			h, err := archive.Next()
			if err != nil {
				break
			}
			content, _ := io.ReadAll(archive)
			other[h.Name] = string(content)
		}
		if !maps.Equal(other, files) {
			t.Fatalf("archive/tar reads %q, but Read %q", other, files)
		}
	})
}
