package lineage

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/runner/campaign"
)

// hashGlobs hashes the files that some globs match, by their paths from dir. A
// folder stands for all the files in it.
func hashGlobs(dir string, globs []string, mustMatch bool) (map[string]string, error) {
	hashes := map[string]string{}
	for _, glob := range globs {
		if filepath.IsAbs(glob) {
			return nil, fmt.Errorf("the glob %q is absolute; write it from the campaign's folder", glob)
		}
		base, pattern := doublestar.SplitPattern(path.Clean(filepath.ToSlash(glob)))
		root, matched := os.DirFS(filepath.Join(dir, base)), false
		add := func(name string, _ fs.DirEntry) (err error) {
			name = path.Join(base, name)
			if slices.ContainsFunc(strings.Split(name, "/"), unsealable) {
				return nil
			}
			matched = true
			hashes[name], err = hashFile(filepath.Join(dir, name))
			return err
		}
		for _, pattern := range []string{pattern, pattern + "/**"} {
			if err := doublestar.GlobWalk(root, pattern, add, doublestar.WithFilesOnly()); err != nil {
				return nil, fmt.Errorf("the glob %q: %w", glob, err)
			}
		}
		if mustMatch && !matched {
			return nil, fmt.Errorf("the glob %q matches no file; correct it, or remove it", glob)
		}
	}
	return hashes, nil
}

// unsealable names the folders that change by themselves.
func unsealable(name string) bool {
	return name == FolderName || name == ".git" || name == "gradebox-out" || name == "__pycache__"
}

// changes says how two sets of named hashes differ.
func changes(before, now map[string]string) (list []string) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(now))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch {
		case before[name] == "":
			list = append(list, name+" was added")
		case now[name] == "":
			list = append(list, name+" was removed")
		case before[name] != now[name]:
			list = append(list, name+" changed")
		}
	}
	return list
}

// ChangedInCopy says which sealed files differ in a copy of the campaign's folder,
// such as a checkout of another commit. Of the files that the copy lacks, only
// those count that belongs says it should have. A campaign that is not sealed is
// held to its files as they are now.
func ChangedInCopy(c *campaign.Campaign, copyDir string, belongs func(file string) bool) ([]string, error) {
	l, err := ledger.Open(folderOf(c))
	if err != nil {
		return nil, err
	}
	seal := l.Seal
	if seal == nil {
		seal = &ledger.Seal{Globs: c.Seal.Globs}
		if seal.Files, err = hashGlobs(c.Dir, seal.Globs, true); err != nil {
			return nil, c.Errorf(campaign.Key{"seal", "globs"}, "%w", err)
		}
	}
	copied, err := hashGlobs(copyDir, seal.Globs, false)
	maps.DeleteFunc(seal.Files, func(file, _ string) bool { return copied[file] == "" && !belongs(file) })
	return changes(seal.Files, copied), err
}
