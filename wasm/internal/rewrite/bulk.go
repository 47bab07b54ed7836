package rewrite

import (
	"math"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// A bulk memory instruction costs one more unit of fuel for every 1<<bulkFuelBits bytes.
const bulkFuelBits = 3

type bulkOp struct {
	op      format.Op
	segment uint32
}

// bulkFunc returns a function that stands in for memory.fill, memory.copy or
// memory.init. It takes their operands and the meter, and returns the meter.
func (r *rewriter) bulkFunc(bulk bulkOp) uint32 {
	if index, ok := r.bulkFuncs[bulk]; ok {
		return index
	}
	const target, source, length, meter = 0, 1, 2, 3
	code := new(format.Code)
	pushShifted(code, target)
	if bulk.op == format.MemoryCopy {
		pushShifted(code, source)
	} else {
		code.Get(source)
	}
	code.Get(length).With(bulk.op, bulk.segment)

	markCard(code.Get(target))
	code.Get(meter).Get(length).I32(bulkFuelBits).Op(format.I32ShrU).Op(format.I64ExtendI32U).Op(format.I64Sub).Set(meter)

	// A short write is covered by that one mark, and is cheap enough to wait for the next check.
	code.Get(length).I32(Overhang).Op(format.I32GtU).Open(format.If)
	code.Get(target).I32(CardBits).Op(format.I32ShrU).I32(Dirty)
	code.Get(length).Get(target).I32(1<<CardBits - 1).Op(format.I32And).Op(format.I32Add).
		I32(1<<CardBits - 1).Op(format.I32Add).I32(CardBits).Op(format.I32ShrU)
	code.Op(format.MemoryFill)
	r.refuelIfSpent(code, meter)
	code.Op(format.End).Get(meter)

	r.bulkFuncs[bulk] = r.addFunc(format.FuncType{
		Params:  []format.ValueType{format.I32, format.I32, format.I32, format.I64},
		Results: []format.ValueType{format.I64},
	}, code)
	return r.bulkFuncs[bulk]
}

// A short copy or fill, such as that of a struct, is done in place with words: a call would cost far more.
const (
	wordSize = 8
	maxShort = 16 * wordSize
)

// isShort reports whether an instruction is one of those, given the instruction before it.
func isShort(op format.Op, previous *format.Instr) bool {
	return (op == format.MemoryCopy || op == format.MemoryFill) &&
		previous.Op == format.I32Const && wordSize <= previous.Value && previous.Value <= maxShort
}

// shortBulk reads every word before it writes any, as the two may overlap. It writes
// the last word first, so that a trap leaves nothing written.
func (f *function) shortBulk(op format.Op, length int64) {
	target, source, word := f.temp(addressRole, format.I32), f.temp(sourceRole, format.I32), f.temp(valueRole, format.I64)
	access := func(op format.Op, offset int64) format.Instr {
		return format.Instr{Op: op, Value: shiftOffset(min(offset, length-wordSize))}
	}
	if f.code.Op(format.Drop); op == format.MemoryCopy {
		f.code.Tee(source).Add(access(format.I64Load, length))
	} else {
		f.code.I32(0xff).Op(format.I32And).Op(format.I64ExtendI32U).I64(0x0101010101010101).Op(format.I64Mul)
	}
	f.code.Set(word).Set(target)
	for offset := int64(0); offset < length; offset += wordSize {
		if f.code.Get(target); op == format.MemoryCopy {
			f.code.Get(source).Add(access(format.I64Load, offset))
		} else {
			f.code.Get(word)
		}
	}
	for offset := (length - 1) &^ (wordSize - 1); offset >= 0; offset -= wordSize {
		f.code.Add(access(format.I64Store, offset))
	}
	markCard(f.code.Get(target))
	f.owed += length >> bulkFuelBits
}

// pushShifted saturates, so that no address wraps round into the card table.
func pushShifted(code *format.Code, address uint32) {
	code.Get(address).I32(Shift).Op(format.I32Add).I32(math.MaxUint32).
		Get(address).I32(math.MaxUint32 - Shift).Op(format.I32LtU).Op(format.Select)
}

// bulkTable emits table.fill, table.copy or table.init, at one more unit of fuel an element.
func (f *function) bulkTable(in format.Instr) {
	length := f.temp(valueRole, format.I32)
	f.taint().Tee(length).Add(in)
	f.code.Get(f.fuel).Get(length).Op(format.I64ExtendI32U).Op(format.I64Sub).Set(f.fuel)
	f.checkFuel()
}
