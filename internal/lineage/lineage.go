// Package lineage keeps a sealed campaign honest over many tries: what is measured
// cannot move unnoticed, every try is booked and spends error budget, and only a
// person's promotion changes the incumbent.
package lineage

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/runner/campaign"
)

// FolderName is the folder, beside a sealed campaign, that holds its state.
const FolderName = ".gradebox"

// A Refusal is a sound request to which the answer is no.
type Refusal struct{ error }

func refusef(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// ErrNotSealed is the fault of a campaign that has no ledger.
var ErrNotSealed = errors.New("the campaign is not sealed; run `gradebox seal` on it first")

func folderOf(c *campaign.Campaign) string { return filepath.Join(c.Dir, FolderName) }

// Load reads a campaign, and points an arm with incumbent = true at the incumbent.
func Load(path string) (*campaign.Campaign, error) {
	c, err := campaign.Load(path)
	if err != nil || !c.Arms[0].Incumbent {
		return c, err
	}
	l, err := ledger.Open(folderOf(c))
	if err != nil {
		return nil, err
	}
	if l.Incumbent != nil {
		c.Arms[0] = incumbentArm(c.Arms[0].Name, l.Incumbent)
	}
	return c, nil
}

// replay reads the whole ledger of a sealed campaign.
func replay(c *campaign.Campaign, visit func(*ledger.Row, []byte)) (*ledger.Ledger, error) {
	l, err := ledger.Replay(folderOf(c), visit)
	if err == nil && l.Seal == nil {
		return nil, c.Errorf(nil, "%w", ErrNotSealed)
	}
	return l, err
}

// update adds the row that decide makes. It holds the lock from before the ledger
// is read until the row is on the disk, so that no two processes act on one state.
func update(ctx context.Context, c *campaign.Campaign, read func(dir string) (*ledger.Ledger, error), decide func(*ledger.Ledger) (*ledger.Row, error)) (Standing, error) {
	unlock, err := ledger.Lock(ctx, folderOf(c))
	if err != nil {
		return Standing{}, err
	}
	defer func() { _ = unlock() }()
	l, err := read(folderOf(c))
	if err != nil {
		return Standing{}, err
	}
	row, err := decide(l)
	if err == nil {
		err = l.Append(row)
	}
	if err != nil {
		return Standing{}, err
	}
	return standingOf(l), nil
}

// readWhole checks every row, as is due before the seal or the incumbent changes.
func readWhole(dir string) (*ledger.Ledger, error) { return ledger.Replay(dir, nil) }

// A Standing says how much of the error budget is left for the incumbent.
type Standing struct {
	Incumbent ledger.Arm `json:"incumbent"`
	Looks     int        `json:"looks"`
	Spent     int        `json:"looks_spent"`
}

func standingOf(l *ledger.Ledger) Standing {
	return Standing{l.Incumbent.Arm, l.Seal.Looks, l.Budget(l.Incumbent.Outputs).Spent}
}

func (s Standing) String() string {
	if s.Spent > s.Looks {
		return fmt.Sprintf("0 of %d looks left against the incumbent %q, and overdrawn by %d: nothing can be promoted", s.Looks, s.Incumbent.Name, s.Spent-s.Looks)
	}
	return fmt.Sprintf("%d of %d looks left against the incumbent %q", s.Looks-s.Spent, s.Looks, s.Incumbent.Name)
}
