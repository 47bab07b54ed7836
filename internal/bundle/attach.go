package bundle

import (
	"fmt"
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
func (p *packing) stageAttachments(d *runner.Dataset) (err error) {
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
	attached := map[string]bool{}
	for _, pattern := range c.Bundle.Attach {
		// Neither an earlier bundle nor this one, half written, belongs in it.
		files := slices.DeleteFunc(matching(c, pattern), func(file string) bool { return sameFile(file, p.file) || isPartial(file) })
		if len(files) == 0 {
			return c.Errorf(campaign.Key{"bundle", "attach"}, "%q matches no file; correct it, or remove it", pattern)
		}
		for _, file := range files {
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
	return p.stage.copyFile(AttachmentsDir+filepath.ToSlash(name), file)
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

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return first != nil && second != nil && os.SameFile(first, second)
}
