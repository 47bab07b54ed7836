package rewrite

import "github.com/gradebox/gradebox/wasm/internal/format"

// This file steers round code that wazero 1.12 miscompiles.

// popcnt32 emits i32.popcnt, which on arm64 would also count the upper half of a sign-extended load.
func (f *function) popcnt32() {
	f.code.Op(format.I64ExtendI32U).Op(format.I64Popcnt).Op(format.I32WrapI64)
}

// hideMask disguises an and, with an or of 0, if it may reach an ordered comparison.
// wazero compiles a branch on a comparison of a&b with 0 to a single test of bits,
// which is right only for eq and ne: amd64 gets 0 < a&b wrong, and arm64 a&b > 0.
func (f *function) hideMask(i int) {
	s := &f.steps[i]
	if s.Op != format.I32And && s.Op != format.I64And {
		return
	}
	if s.consumer != unknown {
		user := f.steps[s.consumer].Op
		isCondition := s.consumer == i+1 && (user == format.If || user == format.BrIf)
		if isCondition || user >= format.I32Load && !isOrdering(user) && !isShift(user) {
			return
		}
	}
	if s.Op == format.I32And {
		f.code.I32(0).Op(format.I32Or)
	} else {
		f.code.I64(0).Op(format.I64Or)
	}
}

func isOrdering(op format.Op) bool {
	return format.I32LtS <= op && op <= format.I32GeU || format.I64LtS <= op && op <= format.I64GeU
}

// isShift matters because wazero drops a shift by 0.
func isShift(op format.Op) bool {
	return format.I32Shl <= op && op <= format.I32ShrU || format.I64Shl <= op && op <= format.I64ShrU
}
