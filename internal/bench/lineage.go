package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/internal/lineage"
	"github.com/gradebox/gradebox/internal/testenv"
)

func init() {
	sections["lineage"] = func(b *bench) {
		plain, dir := filepath.Join(testenv.Root(), "fixtures", "arithmetic"), b.path("sealed")
		check(os.CopyFS(dir, os.DirFS(plain)))
		do(dir, b.gradebox, "seal", ".")
		do(dir, b.gradebox, "run", ".")

		// The worst case: every row brings a new candidate, which the head must remember.
		var last *ledger.Row
		l := must(ledger.Replay(filepath.Join(dir, lineage.FolderName), func(row *ledger.Row, _ []byte) { last = row }))
		count := b.scaled(100_000)
		var rows []*ledger.Row
		for i := range count {
			trial, candidate := *last.Trial, last.Trial.Candidates[0]
			candidate.Outputs = fmt.Sprintf("%016x%048x", i, 0)
			trial.Candidates, trial.Look = []ledger.Candidate{candidate}, i+2
			// In batches, as a child's peak memory counts this process's own.
			if rows = append(rows, &ledger.Row{Kind: ledger.Ran, Trial: &trial}); len(rows) == 1000 {
				check(l.Append(rows...))
				rows = nil
			}
		}
		// Enough looks that the runs below are not overdrawn.
		seal := *l.Seal
		seal.Looks = 2 * count
		check(l.Append(append(rows, &ledger.Row{Kind: ledger.Sealed, Seal: &seal})...))

		runs := b.time(b.ours("run, not sealed", 120, "run", plain), b.ours(fmt.Sprintf("run, with %d ledger rows", count), 120, "run", dir))
		fmt.Printf("    the ledger adds %d ms\n", (runs[1].median().wall - runs[0].median().wall).Milliseconds())
		b.time(b.ours("audit", count, "audit", dir))
	}
}
