package format

import (
	"encoding/binary"
	"iter"
)

// An Instr is an instruction.
type Instr struct {
	Op     Op
	Lane   byte
	Index  uint32   // the first index, the alignment, or br_table's default label
	Value  int64    // a constant's bits, the offset, the second index, or a type
	High   int64    // the upper half of a vector
	Labels []uint32 // br_table's other labels
}

// NoResult is the Value of a block that takes and leaves nothing. A block with
// one result has BlockOf(type), and any other the index of its type.
const NoResult = -0x40

// BlockOf returns the Value of a block with one result.
func BlockOf(t ValueType) int64 { return int64(t) - 0x80 }

// maxLabels is the most targets of one br_table.
const maxLabels = 1 << 16

func (r *reader) opcode() Op {
	first := r.byte()
	op := Op(first)
	switch first {
	case miscPrefix:
		op = misc + Op(min(r.u32(), 0xff))
	case simdPrefix:
		number := r.u32()
		if 0x100 <= number && number <= 0x113 {
			r.needs("relaxed SIMD")
		}
		op = simd + Op(min(number, 0x100))
	}
	if op.Defined() {
		return op
	}
	if feature := laterFeature(first); feature != "" {
		r.needs(feature)
	}
	r.invalid("unknown instruction %#x", first)
	return Nop
}

func (r *reader) instr() Instr {
	in := Instr{Op: r.opcode()}
	switch arg := shapes[in.Op].immediate; arg {
	case blockArg:
		if len(r.data) > 0 && 0x40 < r.data[0] && r.data[0] < 0x80 {
			in.Value = BlockOf(r.valueType())
		} else if in.Value = r.signed(33); in.Value < 0 && in.Value != NoResult {
			r.invalid("unknown block type")
		}
	case indexArg:
		in.Index = r.u32()
	case twoIndexArg:
		in.Index, in.Value = r.u32(), int64(r.u32())
	case labelsArg:
		in.Labels = vector(r, "targets in a br_table", maxLabels, r.u32)
		in.Index = r.u32()
	case typesArg:
		if r.u32() != 1 {
			r.invalid("select must have one type")
		}
		in.Value = int64(r.valueType())
	case refTypeArg:
		in.Value = int64(r.refType())
	case memoryArg, memoryLaneArg:
		if in.Index = r.u32(); in.Index>>6 == 1 {
			r.needs(featureMemories)
		} else if in.Index > 4 {
			r.invalid("an alignment is too large")
		}
		in.Value = int64(r.u32())
		if arg == memoryLaneArg {
			in.Lane = r.byte()
		}
	case laneArg:
		in.Lane = r.byte()
	case indexZeroArg:
		in.Index = r.u32()
		r.memoryIndex()
	case twoZeroArg:
		r.memoryIndex()
		r.memoryIndex()
	case zeroArg:
		r.memoryIndex()
	case i32Arg:
		in.Value = r.signed(32)
	case i64Arg:
		in.Value = r.signed(64)
	case f32Arg:
		in.Value = r.fixed(4)
	case f64Arg:
		in.Value = r.fixed(8)
	case v128Arg:
		in.Value, in.High = r.fixed(8), r.fixed(8)
	}
	return in
}

func (r *reader) memoryIndex() {
	if r.byte() != 0 {
		r.needs(featureMemories)
	}
}

// Code is encoded instructions. Its methods append one each, and can be chained.
type Code []byte

// All decodes code that this package encoded.
func (c Code) All() iter.Seq[Instr] {
	return func(yield func(Instr) bool) {
		for r := (reader{data: c}); len(r.data) > 0 && yield(r.instr()); {
		}
	}
}

// Add appends any instruction.
func (c *Code) Add(in Instr) *Code {
	b := []byte(*c)
	switch {
	case in.Op >= simd:
		b = appendU32(append(b, simdPrefix), uint32(in.Op-simd))
	case in.Op >= misc:
		b = append(b, miscPrefix, byte(in.Op-misc))
	default:
		b = append(b, byte(in.Op))
	}
	switch shapes[in.Op].immediate {
	case blockArg, i32Arg, i64Arg:
		b = appendSigned(b, in.Value)
	case indexArg:
		b = appendU32(b, in.Index)
	case twoIndexArg, memoryArg:
		b = appendU32(appendU32(b, in.Index), uint32(in.Value))
	case memoryLaneArg:
		b = append(appendU32(appendU32(b, in.Index), uint32(in.Value)), in.Lane)
	case labelsArg:
		b = appendU32(appendVector(b, in.Labels, appendU32), in.Index)
	case typesArg:
		b = append(b, 1, byte(in.Value))
	case refTypeArg:
		b = append(b, byte(in.Value))
	case laneArg:
		b = append(b, in.Lane)
	case indexZeroArg:
		b = append(appendU32(b, in.Index), 0)
	case twoZeroArg:
		b = append(b, 0, 0)
	case zeroArg:
		b = append(b, 0)
	case f32Arg:
		b = binary.LittleEndian.AppendUint32(b, uint32(in.Value))
	case f64Arg:
		b = binary.LittleEndian.AppendUint64(b, uint64(in.Value))
	case v128Arg:
		b = binary.LittleEndian.AppendUint64(b, uint64(in.Value))
		b = binary.LittleEndian.AppendUint64(b, uint64(in.High))
	}
	*c = b
	return c
}

// Op appends an instruction whose immediates, if it has any, are zero.
func (c *Code) Op(op Op) *Code { return c.Add(Instr{Op: op}) }

// With appends an instruction that takes an index.
func (c *Code) With(op Op, index uint32) *Code { return c.Add(Instr{Op: op, Index: index}) }

// Open appends a block, loop or if that takes and leaves nothing.
func (c *Code) Open(op Op) *Code { return c.Add(Instr{Op: op, Value: NoResult}) }

// Get appends local.get.
func (c *Code) Get(local uint32) *Code { return c.With(LocalGet, local) }

// Set appends local.set.
func (c *Code) Set(local uint32) *Code { return c.With(LocalSet, local) }

// Tee appends local.tee.
func (c *Code) Tee(local uint32) *Code { return c.With(LocalTee, local) }

// I32 appends i32.const.
func (c *Code) I32(v uint32) *Code { return c.Add(Instr{Op: I32Const, Value: int64(int32(v))}) }

// I64 appends i64.const.
func (c *Code) I64(v int64) *Code { return c.Add(Instr{Op: I64Const, Value: v}) }
