package campaign

import (
	"encoding/hex"
	"path"
	"path/filepath"
	"strings"

	"github.com/gradebox/gradebox/graders"
)

// checkPacked keeps a stranger's campaign inside its own folder, and away from
// everything that runs on the host.
func (c *Campaign) checkPacked() error {
	packed := c.Packed
	if packed == nil {
		return nil
	}
	const fix = "; to edit a bundle's campaign as your own, remove [packed]"
	if packed.Engine != graders.Engine {
		return c.Errorf(Key{"packed", "engine"}, "packed for engine %d, and this gradebox has engine %d; upgrade gradebox", packed.Engine, graders.Engine)
	}
	if !packed.validHalves(len(c.Arms)) {
		return c.Errorf(Key{"packed"}, "withheld cases need val_cases and one of val_arms for each arm, each a SHA-256; unpack the bundle again")
	}
	for i, cases := range c.Cases {
		if !cases.isPackedTable() {
			return c.Errorf(Key{"cases", i}, "a packed campaign reads only .jsonl files in its own folder"+fix)
		}
	}
	for i, arm := range c.Arms {
		contained := arm.Program == "" && arm.isPackedTable() || arm.Path == "" && isPackedFile(arm.Program, ".grader")
		if !contained || arm.Incumbent || len(arm.Command)+len(arm.Include) > 0 {
			return c.Errorf(Key{"arm", i}, "a packed campaign's arm is a .jsonl file or a packed program in its own folder, with no command"+fix)
		}
	}
	for i, grader := range c.Graders {
		if !isPackedFile(grader.Use, ".grader") || len(grader.Include) > 0 {
			return c.Errorf(Key{"grader", i, "use"}, "a packed campaign uses only the graders packed with it"+fix)
		}
	}
	if len(c.Bundle.Attach)+len(c.Seal.Globs) > 0 {
		return c.Errorf(Key{"packed"}, "a packed campaign cannot attach or seal files"+fix)
	}
	return nil
}

func (p *Packed) validHalves(arms int) bool {
	if p.Withheld == 0 {
		return p.ValCases == "" && len(p.ValArms) == 0
	}
	for _, half := range append([]string{p.ValCases}, p.ValArms...) {
		if sum, err := hex.DecodeString(half); err != nil || len(sum) != 32 {
			return false
		}
	}
	return len(p.ValArms) == arms
}

func (s Source) isPackedTable() bool {
	// One star stands for the numbers of a table that was split.
	name := path.Join(path.Dir(s.Path), strings.Replace(path.Base(s.Path), "*", "0", 1))
	return path.Clean(s.Path) == s.Path && isPackedFile(name, ".jsonl") && s.Format == "" && s.Records == "" && len(s.Where) == 0
}

func isPackedFile(name, extension string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
	return filepath.IsLocal(name) && path.Ext(name) == extension && strings.Trim(name, plain) == ""
}
