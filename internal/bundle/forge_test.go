package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/internal/testenv"
	"github.com/gradebox/gradebox/runner/campaign"
)

// The tools of a forger, who writes tar with archive/tar and not with bundlefmt.

var vectorDir = filepath.Join(testenv.Root(), "fixtures", "bundles")

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// files are those of a campaign's folder or of a bundle, by path. No method changes them.
type files map[string]string

func readFiles(dir string) files {
	f := files{}
	check(filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			f[filepath.ToSlash(must(filepath.Rel(dir, path)))] = string(must(os.ReadFile(path)))
		}
		return err
	}))
	return f
}

func source() files { return readFiles(filepath.Join(vectorDir, "source")) }

func (f files) with(path, content string) files {
	f = maps.Clone(f)
	f[path] = content
	return f
}

func (f files) without(path string) files {
	f = maps.Clone(f)
	delete(f, path)
	return f
}

// edit replaces the first match of a pattern, which must be there.
func (f files) edit(path, pattern, replacement string) files {
	re, text := regexp.MustCompile(pattern), f[path]
	match := re.FindStringSubmatchIndex(text)
	if match == nil {
		panic(fmt.Sprintf("%s has no %s", path, pattern))
	}
	return f.with(path, text[:match[0]]+string(re.ExpandString(nil, replacement, text, match))+text[match[1]:])
}

func (f files) withheld() files {
	return f.edit(CampaignPath, "publish_val = true", "publish_val = false")
}

func (f files) writeTo(dir string) string {
	for path, content := range f {
		check(os.MkdirAll(filepath.Dir(inside(dir, path)), 0o777))
		check(os.WriteFile(inside(dir, path), []byte(content), 0o666))
	}
	return dir
}

// tryPack packs a campaign's folder and returns the bundle's members.
func (f files) tryPack(t testing.TB, options PackOptions) (files, error) {
	t.Helper()
	return packDir(t, f.writeTo(t.TempDir()), options)
}

func packDir(t testing.TB, dir string, options PackOptions) (files, error) {
	t.Helper()
	out := t.TempDir()
	if _, err := Pack(t.Context(), must(campaign.Load(dir)), filepath.Join(out, "b.tgz"), options); err != nil {
		if left := readFiles(out); len(left) > 0 {
			t.Errorf("a failed pack left %v", slices.Collect(maps.Keys(left)))
		}
		return nil, err
	}
	members := files{}
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(out, "b.tgz")))))))
	for header, err := archive.Next(); err != io.EOF; header, err = archive.Next() {
		members[header.Name] = string(must(io.ReadAll(archive)))
	}
	return members, nil
}

func (f files) pack(t testing.TB) files {
	t.Helper()
	members, err := f.tryPack(t, PackOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return members
}

func hexSum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// rehashed brings the report's hash of the rows, and then the manifest, up to date.
func (f files) rehashed() files {
	f = f.edit(ReportPath, `("results_sha256": ")\w+`, "${1}"+hexSum(f[ResultsPath]))
	manifest := must(bundlefmt.ParseManifest([]byte(f[bundlefmt.ManifestPath])))
	manifest.Members = nil
	for _, path := range f.paths()[1:] {
		if path != bundlefmt.SignaturePath {
			manifest.Members = append(manifest.Members, bundlefmt.Member{Path: path, Length: int64(len(f[path])), SHA256: hexSum(f[path])})
		}
	}
	return f.with(bundlefmt.ManifestPath, string(must(manifest.Encode())))
}

// claiming keeps f's evidence, and puts in the claim of another bundle under f's
// own fingerprint and digests: the most careful forgery that there is.
func (f files) claiming(other files) files {
	identifiers := regexp.MustCompile(`sha256:\w+`)
	var pairs []string
	for i, theirs := range identifiers.FindAllString(other[ReportPath], -1) {
		pairs = append(pairs, theirs, identifiers.FindAllString(f[ReportPath], -1)[i])
	}
	for _, path := range []string{ReportPath, ReadmePath, ResultsPath} {
		f = f.with(path, strings.NewReplacer(pairs...).Replace(other[path]))
	}
	return f.rehashed()
}

// paths lists the manifest first.
func (f files) paths() []string {
	return append([]string{bundlefmt.ManifestPath}, slices.Sorted(maps.Keys(f.without(bundlefmt.ManifestPath)))...)
}

// entry returns a member's header, content and padding.
func entry(header tar.Header, content string) []byte {
	var out bytes.Buffer
	header.Size, header.Mode = int64(len(content)), header.Mode|0o644
	if header.Format == tar.FormatUnknown {
		header.Format = tar.FormatUSTAR
	}
	w := tar.NewWriter(&out)
	check(w.WriteHeader(&header))
	must(w.Write([]byte(content)))
	check(w.Flush())
	return out.Bytes()
}

// patched changes an entry's header where archive/tar would not, and mends its checksum.
func patched(entry []byte, offset int, text string) []byte {
	copy(entry[offset:], text)
	copy(entry[148:], "        ")
	sum := 0
	for _, c := range entry[:512] {
		sum += int(c)
	}
	copy(entry[148:], fmt.Sprintf("%06o\x00 ", sum))
	return entry
}

var endMarker = make([]byte, 1024)

// entries returns the tar without its end marker.
func (f files) entries() (archive []byte) {
	for _, path := range f.paths() {
		archive = append(archive, entry(tar.Header{Name: path}, f[path])...)
	}
	return archive
}

// bundle returns the .tar.zst, with any further entries after the members.
func (f files) bundle(more ...[]byte) []byte {
	return zstdOf(f.entries(), slices.Concat(more...), endMarker)
}

func zstdOf(parts ...[]byte) []byte { return zstd.EncodeTo(nil, slices.Concat(parts...)) }

func gzipOf(parts ...[]byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write(slices.Concat(parts...)))
	check(w.Close())
	return out.Bytes()
}

func inspectBytes(t testing.TB, bundle []byte, options InspectOptions) (*Inspection, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bundle")
	check(os.WriteFile(path, bundle, 0o666))
	in, err := Inspect(t.Context(), path, options)
	t.Cleanup(func() { check(in.Close()) })
	return in, err
}

func codes(in *Inspection) (codes []string) {
	for _, caveat := range in.Caveats {
		codes = append(codes, caveat.Code)
	}
	return codes
}
