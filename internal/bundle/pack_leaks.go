package bundle

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/graders/builtin"
	"github.com/gradebox/gradebox/graders/runtimes"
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
		mayBe := strings.HasPrefix(member.Path, "graders/") && !strings.HasSuffix(member.Path, ".grader")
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
