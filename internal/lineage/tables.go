package lineage

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"github.com/gradebox/gradebox/internal/ledger"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// tableFile names a table by its hash, so that storing one never harms another.
func tableFile(table *ledger.Table) string { return "arm-" + path.Base(table.SHA256) + ".jsonl.zst" }

// storeArm keeps a copy of an arm's records beside the ledger.
func storeArm(dir string, d *runner.Dataset, arm int) (*ledger.Table, error) {
	var table ledger.Table
	return &table, ledger.WriteFile(dir, func(w io.Writer) (string, error) {
		hash := sha256.New()
		compressed, err := zstd.NewWriter(io.MultiWriter(w, hash))
		if err != nil {
			return "", err
		}
		stored, err := d.Store(compressed, arm)
		err = errors.Join(err, compressed.Close())
		table = ledger.Table{SHA256: hex.EncodeToString(hash.Sum(nil)), Fields: stored.Fields, Repeats: stored.Repeats}
		return tableFile(&table), err
	})
}

// storedArm returns the arm that reads a kept table.
func storedArm(name string, table *ledger.Table) campaign.Arm {
	return campaign.Arm{Name: name, Stored: true, Repeats: table.Repeats, Source: campaign.Source{Path: path.Join(FolderName, tableFile(table)), Fields: table.Fields}}
}

func incumbentArm(name string, incumbent *ledger.Incumbent) campaign.Arm {
	arm := storedArm(name, &incumbent.Table)
	arm.Incumbent = true
	return arm
}

// duel returns a copy of a campaign in which one candidate meets the incumbent.
func duel(c *campaign.Campaign, incumbent *ledger.Incumbent, candidate campaign.Arm) *campaign.Campaign {
	name := "incumbent"
	if candidate.Name == name {
		name = "baseline"
	}
	pair := *c
	pair.Arms = []campaign.Arm{incumbentArm(name, incumbent), candidate}
	return &pair
}

func checkTable(dir string, table *ledger.Table) error {
	file := filepath.Join(dir, tableFile(table))
	if sum, err := hashFile(file); err != nil || sum != table.SHA256 {
		return &ledger.Damage{Place: file, Problem: "these stored outputs were changed or removed"}
	}
	return nil
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

func armOf(d *runner.Dataset, i int) ledger.Arm {
	arm := d.Results().Arms[i]
	return ledger.Arm{Name: arm.Name, Digest: arm.Digest, Outputs: d.Deciding(i)}
}
