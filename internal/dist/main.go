// Command dist builds the release archives and their checksums. The same commit,
// Go version and runtimes give the same bytes.
//
//	go run ./internal/dist [-o DIR] [-tags TAGS] [OS/ARCH...]
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var everyTarget = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	log.SetFlags(0)
	out := flag.String("o", "dist", "the folder to write")
	tags := flag.String("tags", "", "build tags")
	licences := flag.String("licences", "", "a glob of further licence files, each named by its folder")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = everyTarget
	}
	version := string(regexp.MustCompile(`(?m)^## (\S+)`).FindSubmatch(must(os.ReadFile("CHANGELOG.md")))[1])
	check(os.MkdirAll(*out, 0o777))

	var sums strings.Builder
	for _, target := range targets {
		system, arch, _ := strings.Cut(target, "/")
		env := []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-trimpath -buildvcs=false -tags=" + *tags}
		name, binary, extension, pack := fmt.Sprintf("gradebox-%s-%s-%s", version, system, arch), "gradebox", ".tar.gz", packTar
		if system == "windows" {
			binary, extension, pack = "gradebox.exe", ".zip", packZip
		}
		files := slices.Concat([]file{{binary, 0o755, build(env, version)}, notices(env, *licences)}, manual())
		for i := range files {
			files[i].name = path.Join(name, files[i].name)
		}
		var archive bytes.Buffer
		check(pack(&archive, files))
		check(os.WriteFile(filepath.Join(*out, name+extension), archive.Bytes(), 0o666))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name+extension)
	}
	check(os.WriteFile(filepath.Join(*out, "SHA256SUMS"), []byte(sums.String()), 0o666))
	fmt.Print(&sums)
}

func build(env []string, version string) []byte {
	dir := must(os.MkdirTemp("", "gradebox-dist-"))
	defer os.RemoveAll(dir)
	run(env, "go", "build", "-ldflags=-s -w -buildid= -X main.version="+version, "-o", filepath.Join(dir, "gradebox"), "./cmd/gradebox")
	return must(os.ReadFile(filepath.Join(dir, "gradebox")))
}

// manual returns the committed docs and examples.
func manual() (files []file) {
	names := run(nil, "git", "ls-files", "-z", "README.md", "CHANGELOG.md", "LICENSE", "docs", "fixtures")
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		files = append(files, file{name, 0o644, must(os.ReadFile(name))})
	}
	return files
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)(\.md|\.txt)?$`)

// notices gathers the licences of Go, of each module in the binary or its built-in graders, and of the runtimes.
func notices(env []string, more string) file {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	modules := run(env, "go", "list", "-deps", "-f", format, "./cmd/gradebox") +
		run([]string{"GOOS=wasip1", "GOARCH=wasm"}, "go", "list", "-deps", "-f", format, "./graders/builtin/guests/...") +
		"Go " + run(nil, "go", "env", "GOROOT")
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(modules))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		names := slices.DeleteFunc(must(fs.Glob(os.DirFS(dir), "*")), func(name string) bool { return !licenceName.MatchString(name) })
		if len(names) == 0 {
			log.Fatalf("%s has no licence file", module)
		}
		for _, name := range names {
			fmt.Fprintf(&text, "======== %s ========\n\n%s\n", module, must(os.ReadFile(filepath.Join(dir, name))))
		}
	}
	for _, name := range must(filepath.Glob(more)) {
		fmt.Fprintf(&text, "======== the %s runtime ========\n\n%s\n", filepath.Base(filepath.Dir(name)), must(os.ReadFile(name)))
	}
	return file{"THIRD_PARTY_LICENSES.txt", 0o644, text.Bytes()}
}

func run(env []string, argv ...string) string {
	command := exec.Command(argv[0], argv[1:]...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	return string(must(command.Output()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
