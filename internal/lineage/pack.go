package lineage

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/runner"
)

// RowsFor returns a bundle's lineage.json: the ledger's rows about a dataset's arms,
// and the seal in force. It is nil for a campaign with no such rows.
func RowsFor(d *runner.Dataset) ([]byte, error) {
	digests := map[string]bool{}
	for _, arm := range d.Results().Arms {
		digests[arm.Digest] = true
	}
	var seal *ledger.Row
	var rows []*ledger.Row
	_, err := ledger.Replay(folderOf(d.Campaign), func(row *ledger.Row, _ []byte) {
		if row.Seal != nil {
			seal = row
		} else if row.Trial != nil && slices.ContainsFunc(row.Trial.Candidates, func(c ledger.Candidate) bool { return digests[c.Digest] }) {
			rows = append(rows, row)
		}
	})
	if err != nil || seal == nil || seal.Seal.Fingerprint != d.Fingerprint() && len(rows) == 0 {
		return nil, err
	}
	rows = append(rows, seal)
	slices.SortFunc(rows, func(a, b *ledger.Row) int { return a.Number - b.Number })
	text, err := json.Marshal(map[string]any{"rows": rows}, json.Deterministic(true))
	return append(text, '\n'), err
}
