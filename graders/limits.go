package graders

import (
	"cmp"
	"time"

	"github.com/gradebox/gradebox/wasm"
)

// The default limits. A record's fuel is DefaultFuel, and DefaultFuelPerByte for
// each byte of its fields.
const (
	DefaultMemory      = 256 << 20
	DefaultFuel        = 10_000_000_000
	DefaultFuelPerByte = 100_000
	DefaultTimeout     = 60 * time.Second
)

// Limits cap the grading of one record. A zero field means the default.
type Limits struct {
	Memory  uint64 // bytes
	Fuel    uint64 // about one unit an instruction
	Timeout time.Duration
}

func (l Limits) memory() uint64 { return cmp.Or(l.Memory, DefaultMemory) }

func (l Limits) forRecord(in *Input) wasm.Budget {
	size := uint64(len(in.Output.Data)) + uint64(len(in.Expected.Data)) + uint64(len(in.Input.Data))
	return wasm.Budget{
		Fuel:    cmp.Or(l.Fuel, DefaultFuel+DefaultFuelPerByte*size),
		Timeout: cmp.Or(l.Timeout, DefaultTimeout),
	}
}

// forStart caps what runs before the first record. Tight limits on records do not
// stop a grader from starting, and a script may import large packages.
func (l Limits) forStart(p *program) wasm.Budget {
	budget := wasm.Budget{Fuel: DefaultFuel, Timeout: DefaultTimeout}
	if len(p.files) > 0 {
		budget = wasm.Budget{Fuel: 20 * DefaultFuel, Timeout: 5 * DefaultTimeout}
	}
	return wasm.Budget{Fuel: max(budget.Fuel, l.Fuel), Timeout: max(budget.Timeout, l.Timeout)}
}
