package record

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/runner/campaign"
)

// A worktree is a temporary checkout of one commit. It is a clone that borrows the
// repository's objects, so that not even a kill leaves a trace in the user's own.
type worktree struct {
	root   string
	dir    string // the campaign's folder within it
	commit string
	patch  []byte // what the commit changes since it left the user's branch
}

func (w *worktree) remove() { _ = os.RemoveAll(w.root) }

func checkOut(ctx context.Context, c *campaign.Campaign, arm int) (_ *worktree, err error) {
	ref, at := c.Arms[arm].GitRef, campaign.Key{"arm", arm, "git_ref"}
	// git runs a command unless an earlier one failed.
	git := func(dir string, args ...string) string {
		if err != nil {
			return ""
		}
		var stderr bytes.Buffer
		command := exec.CommandContext(ctx, "git", args...)
		command.Dir, command.Stderr = dir, &stderr
		// In a git hook these would aim the checkout at the user's repository.
		command.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
		})
		output, failure := command.Output()
		if failure != nil {
			err = c.Errorf(at, "cannot check out %q, which must name a commit of the repository that holds the campaign: git %s: %v: %s", ref, args[0], failure, bytes.TrimSpace(stderr.Bytes()))
		}
		return string(output)
	}
	line := func(args ...string) string { return strings.TrimSuffix(git(c.Dir, args...), "\n") }

	w := &worktree{commit: line("rev-parse", "--verify", "--end-of-options", ref+"^{commit}")}
	top, prefix := line("rev-parse", "--show-toplevel"), line("rev-parse", "--show-prefix")
	// git apply skips the line that names the commit.
	w.patch = []byte("commit " + w.commit + "\n\n" + git(top, "diff-tree", "--patch", "--binary", line("merge-base", "HEAD", w.commit), w.commit))
	tracked := strings.Split(git(top, "ls-tree", "-r", "-z", "--name-only", "HEAD"), "\x00")
	if err != nil {
		return nil, err
	}
	if w.root, err = os.MkdirTemp("", "gradebox-worktree-"); err != nil {
		return nil, err
	}
	w.dir = filepath.Join(w.root, prefix)
	git(top, "clone", "--quiet", "--shared", "--no-checkout", "--", ".", w.root)
	git(w.root, "checkout", "--quiet", "--detach", w.commit)
	if err == nil {
		err = w.checkSealed(c, at, func(file string) bool { return slices.Contains(tracked, filepath.ToSlash(filepath.Join(prefix, file))) })
	}
	if err != nil {
		w.remove()
		return nil, err
	}
	return w, nil
}

// checkSealed refuses a commit that changes a sealed file. One that git does not
// track, such as a holdout, is rightly absent.
func (w *worktree) checkSealed(c *campaign.Campaign, at campaign.Key, tracked func(file string) bool) error {
	changed, err := lineage.ChangedInCopy(c, w.dir, tracked)
	if err != nil {
		return err
	} else if len(changed) > 0 {
		return c.Errorf(at, "commit %.12s touches sealed files: %s; undo that in the commit", w.commit, strings.Join(changed, ", "))
	}
	return os.MkdirAll(w.dir, 0o777)
}

// patchPath is where an arm's patch waits for a bundle.
func patchPath(c *campaign.Campaign, arm campaign.Arm) string {
	return strings.TrimSuffix(c.Path(arm.Path), ".jsonl") + ".patch.diff"
}

// savePatch keeps the patch of a recording's first calls, as the branch that it is
// measured from may move before the last.
func savePatch(c *campaign.Campaign, arm campaign.Arm, patch []byte, resumed bool) error {
	if _, err := os.Stat(patchPath(c, arm)); arm.GitRef == "" || resumed && err == nil {
		return nil
	}
	return os.WriteFile(patchPath(c, arm), patch, 0o666)
}

// Patches returns the patches of a campaign's recorded commits, by the names that
// they have among a bundle's attachments, and the commits, by arm.
func Patches(c *campaign.Campaign) (patches map[string][]byte, commits map[string]string, err error) {
	patches = map[string][]byte{}
	for i, arm := range c.Arms {
		if arm.GitRef == "" {
			continue
		}
		patch, err := os.ReadFile(patchPath(c, arm))
		if err != nil {
			return nil, nil, c.Errorf(campaign.Key{"arm", i, "git_ref"}, "the patch of arm %q is gone; `gradebox record` writes it again: %w", arm.Name, err)
		}
		name := "patch.diff"
		if slices.ContainsFunc(c.Arms, func(other campaign.Arm) bool { return other.GitRef != "" && other.Name != arm.Name }) {
			name = fmt.Sprintf("arm-%d/patch.diff", i)
		}
		patches[name] = patch
		var commit string
		if _, err := fmt.Sscanf(string(patch), "commit %s", &commit); err == nil {
			if commits == nil {
				commits = map[string]string{}
			}
			commits[arm.Name] = commit
		}
	}
	return patches, commits, nil
}
