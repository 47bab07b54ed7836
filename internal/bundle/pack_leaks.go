package bundle

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/graders/builtin"
	"github.com/gradebox/gradebox/graders/runtimes"
	"github.com/gradebox/gradebox/runner/campaign"
)

// spellings returns a folder's absolute path, with and without links resolved.
func spellings(dir string) []string {
	absolute, err := filepath.Abs(dir)
	if dir == "" || err != nil {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil && resolved != absolute {
		return []string{absolute, resolved}
	}
	return []string{absolute}
}

// unchecked returns the members that were staged since it was last called. It
// leaves out gradebox's own files, which are public whatever they happen to spell.
func (p *packing) unchecked() (fresh []bundlefmt.Member) {
	stock := sync.OnceValue(runtimes.Stock)
	isStock := func(member bundlefmt.Member) bool {
		mayBe := strings.HasPrefix(member.Path, gradersDir) && !strings.HasSuffix(member.Path, ".grader")
		return isBuiltin(member) || mayBe && stock()[sumOf(member)]
	}
	for _, member := range p.stage.list() {
		if !p.scanned[member.Path] && !isStock(member) {
			fresh = append(fresh, member)
		}
		p.scanned[member.Path] = true
	}
	return fresh
}

// check refuses members that hold a secret.
func (p *packing) check(ctx context.Context, members []bundlefmt.Member) error {
	found, err := p.scanner.scanFiles(ctx, p.stage.dir, members)
	if err != nil {
		return err
	}
	return p.refuseLeak(found)
}

func isBuiltin(member bundlefmt.Member) bool { return builtin.Known(sumOf(member)) }

func sumOf(member bundlefmt.Member) (sum [sha256.Size]byte) {
	_, _ = hex.Decode(sum[:], []byte(member.SHA256)) // a valid manifest has only such hashes
	return sum
}

// checkNoSource refuses an attachment or a grader's file that has the bytes of one of
// the campaign's sources, as those hold the val cases.
func (p *packing) checkNoSource() error {
	c := p.campaign
	sources := slices.Clone(c.Cases)
	for _, arm := range c.Arms {
		sources = append(sources, arm.Source)
	}
	byLength := map[int64][]bundlefmt.Member{}
	for _, member := range p.stage.list() {
		if member.Length > 0 && (isPinnedOnly(member.Path) || strings.HasPrefix(member.Path, gradersDir)) {
			byLength[member.Length] = append(byLength[member.Length], member)
		}
	}
	for _, source := range slices.DeleteFunc(sources, func(s campaign.Source) bool { return s.Path == "" }) {
		for _, file := range matching(c, source.Path) {
			info, err := os.Stat(file)
			if err != nil || byLength[info.Size()] == nil {
				continue
			}
			hashed := newStage(p.stage.ctx, "")
			if err := hashed.copyFile("source", file); err != nil {
				return err
			}
			for _, member := range byLength[info.Size()] {
				if member.SHA256 == hashed.members["source"].SHA256 {
					return refuse("%s would be a copy of %s, one of the campaign's sources, whose val cases are withheld; do not attach it, and keep it out of any folder that a grader includes", member.Path, file)
				}
			}
		}
	}
	return nil
}

// refuseLeak words a leak, if there is one, without repeating the secret.
func (p *packing) refuseLeak(found *leak) error {
	if found == nil {
		return nil
	}
	member := found.member
	if newScanner(p.private, nil, 1).scanText("", []byte(member)) != nil {
		member = "a member whose name is itself secret"
	}
	fix := "remove it there, or add its text to [bundle] allow if it may be published"
	switch {
	case found.Pin != "":
		fix = fmt.Sprintf("revoke and remove it, or, if it is a false alarm, add %q to [bundle] allow", found.Pin)
	case strings.HasSuffix(member, ".wasm"):
		fix = "build the module without it (Go: -trimpath; Rust: --remap-path-prefix), or add its text to [bundle] allow"
	case !strings.HasPrefix(member, "arms/"):
		fix = "only outputs and notes are masked, so " + fix
	}
	return refuse("%s:%d holds %s, so nothing was written; %s", member, found.Line, found.Kind, fix)
}
