package bundle

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// isPinnedOnly reports whether a member is of those that no check can vouch for.
func isPinnedOnly(path string) bool {
	return path == LineagePath || strings.HasPrefix(path, AttachmentsDir)
}

// stageAttachments stages the caller's members, and those of [bundle] attach.
func (p *packing) stageAttachments(d *runner.Dataset, withholdVal bool) (err error) {
	var extra map[string][]byte
	if p.Admit != nil {
		if extra, err = p.Admit(d); err != nil {
			return err
		}
	}
	for path, content := range extra {
		if !isPinnedOnly(path) {
			return fmt.Errorf("%s is neither %s nor in %s", path, LineagePath, AttachmentsDir)
		}
		if err := p.stage.writeBytes(path, content); err != nil {
			return err
		}
	}
	c := p.campaign
	var sources []string
	if withholdVal {
		sources = sourceFiles(c)
	}
	attached := map[string]bool{}
	for _, pattern := range c.Bundle.Attach {
		// Neither an earlier bundle nor this one, half written, belongs in it.
		files := slices.DeleteFunc(matching(c, pattern), func(file string) bool { return sameFile(file, p.file) || isPartial(file) })
		if len(files) == 0 {
			return c.Errorf(campaign.Key{"bundle", "attach"}, "%q matches no file; correct it, or remove it", pattern)
		}
		for _, file := range files {
			if slices.ContainsFunc(sources, func(source string) bool { return sameFile(file, source) }) {
				return &Refusal{c.Errorf(campaign.Key{"bundle", "attach"}, "%s is one of the campaign's sources, whose val cases are withheld; do not attach it", file)}
			}
			if !attached[file] {
				attached[file] = true
				if err := p.attach(file); err != nil {
					return c.Errorf(campaign.Key{"bundle", "attach"}, "%w", err)
				}
			}
		}
	}
	return nil
}

// attach keeps a file's path if it is within the campaign's folder, and else only its name.
func (p *packing) attach(file string) error {
	dir, _ := filepath.Abs(p.campaign.Dir)
	name, err := filepath.Rel(dir, file)
	if err != nil || !filepath.IsLocal(name) {
		name = filepath.Base(file)
	}
	return p.stage.write(AttachmentsDir+filepath.ToSlash(name), func(w io.Writer) error {
		content, err := os.Open(file)
		if err != nil {
			return err
		}
		defer content.Close()
		_, err = io.Copy(w, content)
		return err
	})
}

// matching returns the absolute paths of the regular files that a path names:
// a file, all within a folder, or a glob's matches.
func matching(c *campaign.Campaign, written string) (files []string) {
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(written))
	var found []string
	if info, err := os.Stat(c.Path(written)); err == nil && info.IsDir() {
		base, pattern = written, "**"
	} else if err == nil {
		base, found = written, []string{"."}
	}
	if found == nil {
		found, _ = doublestar.Glob(os.DirFS(c.Path(base)), pattern, doublestar.WithNoFollow())
	}
	for _, name := range found {
		file, _ := filepath.Abs(filepath.Join(c.Path(base), name))
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			files = append(files, file)
		}
	}
	return files
}

func sourceFiles(c *campaign.Campaign) (files []string) {
	sources := slices.Clone(c.Cases)
	for _, arm := range c.Arms {
		sources = append(sources, arm.Source)
	}
	for _, source := range sources {
		if source.Path != "" {
			files = append(files, matching(c, source.Path)...)
		}
	}
	return files
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return first != nil && second != nil && os.SameFile(first, second)
}
