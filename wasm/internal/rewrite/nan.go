package rewrite

import "github.com/gradebox/gradebox/wasm/internal/format"

const (
	nan32 = 0x7fc00000
	nan64 = 0x7ff8000000000000
)

// canonicalNaNs says, for each view, how to choose between a value and the one NaN that guests may compute.
var canonicalNaNs = [...]struct {
	kind          format.ValueType
	nan           format.Instr
	equal, choose format.Op
}{
	format.OneF32:  {format.F32, format.Instr{Op: format.F32Const, Value: nan32}, format.F32Eq, format.Select},
	format.OneF64:  {format.F64, format.Instr{Op: format.F64Const, Value: nan64}, format.F64Eq, format.Select},
	format.FourF32: {format.V128, format.Instr{Op: format.V128Const, Value: nan32<<32 | nan32, High: nan32<<32 | nan32}, format.F32x4Eq, format.V128Bitselect},
	format.TwoF64:  {format.V128, format.Instr{Op: format.V128Const, Value: nan64, High: nan64}, format.F64x2Eq, format.V128Bitselect},
}

// canonicaliseNaN follows a step that may have made a NaN, unless nothing can see that NaN's bits.
func (f *function) canonicaliseNaN(s *step) {
	view := s.Op.Shape().MakesNaN
	if view == format.NoFloats || s.consumer != unknown && f.steps[s.consumer].Op.Shape().Blind == view {
		return
	}
	c := &canonicalNaNs[view]
	value := f.temp(valueRole, c.kind)
	f.code.Tee(value).Add(c.nan).Get(value).Get(value).Op(c.equal).Op(c.choose)
}
