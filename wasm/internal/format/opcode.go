package format

// An Op is an opcode. The prefixed ones are numbered from misc and simd.
type Op uint16

const (
	misc Op = 0x100
	simd Op = 0x200

	miscPrefix = 0xfc
	simdPrefix = 0xfd
)

// The opcodes that are emitted or treated specially. shapes has them all.
const (
	Unreachable  Op = 0x00
	Nop          Op = 0x01
	Block        Op = 0x02
	Loop         Op = 0x03
	If           Op = 0x04
	Else         Op = 0x05
	End          Op = 0x0b
	Br           Op = 0x0c
	BrIf         Op = 0x0d
	BrTable      Op = 0x0e
	Return       Op = 0x0f
	Call         Op = 0x10
	CallIndirect Op = 0x11
	Drop         Op = 0x1a
	Select       Op = 0x1b
	SelectTyped  Op = 0x1c

	LocalGet  Op = 0x20
	LocalSet  Op = 0x21
	LocalTee  Op = 0x22
	GlobalGet Op = 0x23
	GlobalSet Op = 0x24
	TableGet  Op = 0x25
	TableSet  Op = 0x26

	I32Load    Op = 0x28
	I64Load    Op = 0x29
	I32Load8U  Op = 0x2d
	I32Store   Op = 0x36
	I64Store   Op = 0x37
	F32Store   Op = 0x38
	F64Store   Op = 0x39
	I32Store8  Op = 0x3a
	I32Store16 Op = 0x3b
	I64Store8  Op = 0x3c
	I64Store32 Op = 0x3e
	MemorySize Op = 0x3f
	MemoryGrow Op = 0x40

	I32Const Op = 0x41
	I64Const Op = 0x42
	F32Const Op = 0x43
	F64Const Op = 0x44

	I32Eqz        Op = 0x45
	I32Eq         Op = 0x46
	I32Ne         Op = 0x47
	I32LtS        Op = 0x48
	I32LtU        Op = 0x49
	I32GtU        Op = 0x4b
	I32GeS        Op = 0x4e
	I32GeU        Op = 0x4f
	I64Eqz        Op = 0x50
	I64Eq         Op = 0x51
	I64LtS        Op = 0x53
	I64GeU        Op = 0x5a
	F32Eq         Op = 0x5b
	F64Eq         Op = 0x61
	I32Popcnt     Op = 0x69
	I32Add        Op = 0x6a
	I32Sub        Op = 0x6b
	I32And        Op = 0x71
	I32Or         Op = 0x72
	I32Shl        Op = 0x74
	I32ShrU       Op = 0x76
	I64Popcnt     Op = 0x7b
	I64Add        Op = 0x7c
	I64Sub        Op = 0x7d
	I64Mul        Op = 0x7e
	I64And        Op = 0x83
	I64Or         Op = 0x84
	I64Shl        Op = 0x86
	I64ShrU       Op = 0x88
	I32WrapI64    Op = 0xa7
	I64ExtendI32U Op = 0xad

	RefNull Op = 0xd0
	RefFunc Op = 0xd2

	MemoryInit = misc + 0x08
	DataDrop   = misc + 0x09
	MemoryCopy = misc + 0x0a
	MemoryFill = misc + 0x0b
	TableInit  = misc + 0x0c
	ElemDrop   = misc + 0x0d
	TableCopy  = misc + 0x0e
	TableGrow  = misc + 0x0f
	TableSize  = misc + 0x10
	TableFill  = misc + 0x11

	V128Load        = simd + 0x00
	V128Store       = simd + 0x0b
	V128Const       = simd + 0x0c
	F32x4Eq         = simd + 0x41
	F64x2Eq         = simd + 0x47
	V128Bitselect   = simd + 0x52
	V128Store8Lane  = simd + 0x58
	V128Store64Lane = simd + 0x5b

	// NumOps is above every opcode.
	NumOps = simd + 0x100
)

// Stores returns the type of value that op stores in memory, or 0.
func (op Op) Stores() ValueType {
	switch {
	case op == I32Store, op == I32Store8, op == I32Store16:
		return I32
	case op == I64Store, I64Store8 <= op && op <= I64Store32:
		return I64
	case op == F32Store:
		return F32
	case op == F64Store:
		return F64
	case op == V128Store, V128Store8Lane <= op && op <= V128Store64Lane:
		return V128
	}
	return 0
}

// MayTrap reports whether op is arithmetic that can trap: an integer division or remainder, or a truncation.
func (op Op) MayTrap() bool {
	return 0x6d <= op && op <= 0x70 || 0x7f <= op && op <= 0x82 || 0xa8 <= op && op <= 0xab || 0xae <= op && op <= 0xb1
}

// HasOffset reports whether op is a load or a store.
func (op Op) HasOffset() bool {
	return shapes[op].immediate == memoryArg || shapes[op].immediate == memoryLaneArg
}

// laterFeature names the proposal beyond WebAssembly 2.0 that an opcode's first byte belongs to.
func laterFeature(first byte) string {
	switch first {
	case 0x06, 0x07, 0x08, 0x09, 0x0a, 0x18, 0x19, 0x1f:
		return featureExceptions
	case 0x12, 0x13:
		return "tail calls"
	case 0x14, 0x15, 0xd4, 0xd5, 0xd6:
		return featureTypedRefs
	case 0xd3, 0xfb:
		return featureGC
	case 0xfe:
		return featureThreads
	}
	return ""
}

const (
	featureExceptions = "exceptions"
	featureGC         = "garbage collection"
	featureMemories   = "multiple memories"
	featureThreads    = "threads"
	featureTypedRefs  = "typed function references"
)
