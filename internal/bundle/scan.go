package bundle

import (
	"context"
	"io"
	"maps"
	"os"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/internal/bundle/secrets"
)

// A leak is a secret in a member.
type leak struct {
	member string
	*secrets.Finding
}

// A scanner searches members for secrets.
type scanner struct {
	private secrets.Private
	allow   []string
	jobs    int
	allowed map[string]bool // the pins of the credentials that allow let through
}

func newScanner(private secrets.Private, allow []string, jobs int) *scanner {
	return &scanner{private, allow, jobs, map[string]bool{}}
}

func (s *scanner) pins() []string { return slices.Sorted(maps.Keys(s.allowed)) }

// scanText returns the first leak in a member that is held in memory, or nil.
func (s *scanner) scanText(member string, text []byte) *leak {
	gate := secrets.NewGate(s.private, s.allow)
	_, _ = gate.Write(text)
	if finding := gate.Finish(); finding != nil {
		return &leak{member, finding}
	}
	maps.Copy(s.allowed, gate.Allowed())
	return nil
}

// scanFiles returns the first leak in the first of the members that has one, or nil.
func (s *scanner) scanFiles(ctx context.Context, dir string, members []bundlefmt.Member) (*leak, error) {
	findings := make([]*secrets.Finding, len(members))
	var gates []*secrets.Gate
	var taken atomic.Int64
	var group errgroup.Group
	for range min(workers(s.jobs), len(members)) {
		gate := secrets.NewGate(s.private, s.allow)
		gates = append(gates, gate)
		group.Go(func() error {
			buffer := make([]byte, 128<<10)
			for i := taken.Add(1) - 1; i < int64(len(members)); i = taken.Add(1) - 1 {
				file, err := os.Open(inside(dir, members[i].Path))
				if err != nil {
					return err
				}
				_, err = io.CopyBuffer(gate, interruptible{ctx, file}, buffer)
				if file.Close(); err != nil {
					return err
				}
				findings[i] = gate.Finish()
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, finding := range findings {
		if finding != nil {
			return &leak{members[i].Path, finding}, nil
		}
	}
	for _, gate := range gates {
		maps.Copy(s.allowed, gate.Allowed())
	}
	return nil, nil
}
