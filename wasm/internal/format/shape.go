package format

// A Shape is what an opcode does to the operand stack. For control
// instructions it leaves out the operands that depend on a type or a label.
type Shape struct {
	Pops, Pushes int
	Blind        Floats // the operands whose NaN bits cannot affect the result, but for its own NaN bits
	MakesNaN     Floats // the result, if it can be a NaN whose bits depend on the CPU
	immediate    immediate
}

// Floats is a floating-point view of a value.
type Floats uint8

// The views.
const (
	NoFloats Floats = iota
	OneF32
	OneF64
	FourF32
	TwoF64
)

// An immediate is the form of what follows an opcode.
type immediate uint8

const (
	undefined immediate = iota
	noArg
	blockArg
	indexArg
	twoIndexArg
	labelsArg
	typesArg
	refTypeArg
	memoryArg
	memoryLaneArg
	laneArg
	zeroArg // a memory index
	twoZeroArg
	indexZeroArg
	i32Arg
	i64Arg
	f32Arg
	f64Arg
	v128Arg
)

// Shape returns op's shape.
func (op Op) Shape() *Shape { return &shapes[op] }

// Defined reports whether op is in WebAssembly 2.0.
func (op Op) Defined() bool { return op < NumOps && shapes[op].immediate != undefined }

var shapes = func() (table [NumOps]Shape) {
	// set gives a shape to inclusive ranges of opcodes, written as pairs. Later calls win.
	set := func(shape Shape, base Op, ranges ...Op) {
		for i := 0; i < len(ranges); i += 2 {
			for op := ranges[i]; op <= ranges[i+1]; op++ {
				table[base+op] = shape
			}
		}
	}
	plain := func(pops, pushes int, arg immediate) Shape {
		return Shape{Pops: pops, Pushes: pushes, immediate: arg}
	}
	float := func(pops int, in, out Floats) Shape {
		return Shape{Pops: pops, Pushes: 1, Blind: in, MakesNaN: out, immediate: noArg}
	}
	unary, binary := plain(1, 1, noArg), plain(2, 1, noArg)

	for op, shape := range map[Op]Shape{
		Unreachable: plain(0, 0, noArg), Nop: plain(0, 0, noArg), Return: plain(0, 0, noArg),
		Block: plain(0, 0, blockArg), Loop: plain(0, 0, blockArg), If: plain(1, 0, blockArg),
		Else: plain(0, 0, noArg), End: plain(0, 0, noArg),
		Br: plain(0, 0, indexArg), BrIf: plain(1, 0, indexArg), BrTable: plain(1, 0, labelsArg),
		Call: plain(0, 0, indexArg), CallIndirect: plain(1, 0, twoIndexArg),
		Drop: plain(1, 0, noArg), Select: plain(3, 1, noArg), SelectTyped: plain(3, 1, typesArg),
		LocalGet: plain(0, 1, indexArg), LocalSet: plain(1, 0, indexArg), LocalTee: plain(1, 1, indexArg),
		GlobalGet: plain(0, 1, indexArg), GlobalSet: plain(1, 0, indexArg),
		I32Const: plain(0, 1, i32Arg), I64Const: plain(0, 1, i64Arg),
		F32Const: plain(0, 1, f32Arg), F64Const: plain(0, 1, f64Arg), V128Const: plain(0, 1, v128Arg),
		RefNull: plain(0, 1, refTypeArg), RefFunc: plain(0, 1, indexArg),
		MemorySize: plain(0, 1, zeroArg), MemoryGrow: plain(1, 1, zeroArg), MemoryFill: plain(3, 0, zeroArg),
		MemoryCopy: plain(3, 0, twoZeroArg), MemoryInit: plain(3, 0, indexZeroArg),
		DataDrop: plain(0, 0, indexArg), ElemDrop: plain(0, 0, indexArg),
		TableGet: plain(1, 1, indexArg), TableSet: plain(2, 0, indexArg), TableSize: plain(0, 1, indexArg),
		TableGrow: plain(2, 1, indexArg), TableFill: plain(3, 0, indexArg),
		TableCopy: plain(3, 0, twoIndexArg), TableInit: plain(3, 0, twoIndexArg),
	} {
		table[op] = shape
	}

	set(plain(1, 1, memoryArg), 0, 0x28, 0x35)                    // loads
	set(plain(2, 0, memoryArg), 0, 0x36, 0x3e)                    // stores
	set(binary, 0, 0x46, 0xa6)                                    // comparisons and arithmetic
	set(unary, 0, 0x45, 0x45, 0x50, 0x50, 0x67, 0x69, 0x79, 0x7b) // eqz, bit counts
	set(unary, 0, 0x8b, 0x8c, 0x99, 0x9a, 0xa7, 0xc4, 0xd1, 0xd1) // abs, neg, conversions, ref.is_null
	set(float(2, OneF32, NoFloats), 0, 0x5b, 0x60)                // comparisons
	set(float(2, OneF64, NoFloats), 0, 0x61, 0x66)
	set(float(1, OneF32, OneF32), 0, 0x8d, 0x91) // rounding, sqrt
	set(float(1, OneF64, OneF64), 0, 0x9b, 0x9f)
	set(float(2, OneF32, OneF32), 0, 0x92, 0x97) // add to max
	set(float(2, OneF64, OneF64), 0, 0xa0, 0xa5)
	set(float(1, OneF64, OneF32), 0, 0xb6, 0xb6) // demote
	set(float(1, OneF32, OneF64), 0, 0xbb, 0xbb) // promote
	set(unary, misc, 0x00, 0x07)                 // trunc_sat

	set(binary, simd, 0x0e, 0xff)
	set(plain(1, 1, memoryArg), simd, 0x00, 0x0a, 0x5c, 0x5d) // loads
	set(plain(2, 0, memoryArg), simd, 0x0b, 0x0b)             // store
	set(plain(2, 1, memoryLaneArg), simd, 0x54, 0x57)         // load_lane
	set(plain(2, 0, memoryLaneArg), simd, 0x58, 0x5b)         // store_lane
	set(plain(2, 1, v128Arg), simd, 0x0d, 0x0d)               // shuffle
	set(plain(3, 1, noArg), simd, 0x52, 0x52)                 // bitselect
	set(plain(1, 1, laneArg), simd, 0x15, 0x22)               // extract_lane
	for _, replaceLane := range []Op{0x17, 0x1a, 0x1c, 0x1e, 0x20, 0x22} {
		table[simd+replaceLane].Pops = 2
	}
	set(unary, simd, 0x0f, 0x14, 0x4d, 0x4d, 0x53, 0x53)             // splat, not, any_true
	set(unary, simd, 0x60, 0x64, 0x7c, 0x81, 0x83, 0x84, 0x87, 0x8a) // i8x16 and i16x8: abs, neg, tests, extension
	set(unary, simd, 0xa0, 0xa4, 0xa7, 0xaa, 0xc0, 0xc4, 0xc7, 0xca) // i32x4 and i64x2: the same
	set(unary, simd, 0xe0, 0xe1, 0xec, 0xed, 0xf8, 0xff)             // abs, neg, conversions
	set(float(2, FourF32, NoFloats), simd, 0x41, 0x46)               // comparisons
	set(float(2, TwoF64, NoFloats), simd, 0x47, 0x4c)
	set(float(1, FourF32, FourF32), simd, 0x67, 0x6a, 0xe3, 0xe3) // rounding, sqrt
	set(float(1, TwoF64, TwoF64), simd, 0x74, 0x75, 0x7a, 0x7a, 0x94, 0x94, 0xef, 0xef)
	set(float(2, FourF32, FourF32), simd, 0xe4, 0xe9) // add to max
	set(float(2, TwoF64, TwoF64), simd, 0xf0, 0xf5)
	set(float(1, TwoF64, FourF32), simd, 0x5e, 0x5e) // demote
	set(float(1, FourF32, TwoF64), simd, 0x5f, 0x5f) // promote
	for _, gap := range []Op{
		0x9a, 0xa2, 0xa5, 0xa6, 0xaf, 0xb0, 0xb2, 0xb3, 0xb4, 0xbb, 0xc2, 0xc5, 0xc6, 0xcf, 0xd0, 0xd2, 0xd3, 0xd4, 0xe2, 0xee,
	} {
		table[simd+gap] = Shape{}
	}
	return table
}()
