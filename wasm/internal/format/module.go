// Package format decodes and encodes the WebAssembly 2.0 binary format.
//
// Decode keeps only what affects execution, and respells every instruction in
// its shortest form. Whatever reads Encode's output therefore sees exactly the
// module that this package saw, however oddly the original was written.
package format

import (
	"fmt"
	"strings"
)

// PageSize is the unit of memory in bytes.
const PageSize = 1 << 16

// A Module is a decoded module. It can import only functions.
type Module struct {
	Types    []FuncType
	Imports  []Import // they take the first function indexes
	Funcs    []Func
	Tables   []Table
	Memory   *Limits
	Globals  []Global
	Exports  []Export
	Start    *uint32
	Elements []Element
	Data     []Data
	FromGo   bool // it names a known release of Go's compiler as its producer; Encode leaves that out
}

// NumFuncs counts imported and defined functions.
func (m *Module) NumFuncs() uint32 { return uint32(len(m.Imports) + len(m.Funcs)) }

// TypeIndex returns the index of a function's type.
func (m *Module) TypeIndex(function uint32) uint32 {
	if int(function) < len(m.Imports) {
		return m.Imports[function].Type
	}
	return m.Funcs[int(function)-len(m.Imports)].Type
}

// TypeOf returns a function's type.
func (m *Module) TypeOf(function uint32) FuncType { return m.Types[m.TypeIndex(function)] }

// A ValueType is the type of a local, a global or an operand.
type ValueType = byte

// The value types.
const (
	I32       ValueType = 0x7f
	I64       ValueType = 0x7e
	F32       ValueType = 0x7d
	F64       ValueType = 0x7c
	V128      ValueType = 0x7b
	FuncRef   ValueType = 0x70
	ExternRef ValueType = 0x6f
)

var typeNames = [256]string{
	I32: "i32", I64: "i64", F32: "f32", F64: "f64", V128: "v128", FuncRef: "funcref", ExternRef: "externref",
}

// A FuncType is the type of a function or a block.
type FuncType struct{ Params, Results []ValueType }

// String spells the type as in "(i32, i32) -> (i64)".
func (t FuncType) String() string {
	list := func(types []ValueType) string {
		names := make([]string, len(types))
		for i, t := range types {
			names[i] = typeNames[t]
		}
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("(%s) -> (%s)", list(t.Params), list(t.Results))
}

// An Import is an imported function.
type Import struct {
	Module, Name string
	Type         uint32
}

// A Func is a defined function.
type Func struct {
	Type   uint32
	Locals []Locals
	Body   Code // with its final end
}

// Locals declares Count locals of one type.
type Locals struct {
	Count uint32
	Type  ValueType
}

// NumLocals counts a function's parameters and locals.
func (m *Module) NumLocals(f *Func) uint64 {
	n := uint64(len(m.Types[f.Type].Params))
	for _, locals := range f.Locals {
		n += uint64(locals.Count)
	}
	return n
}

// Limits are the sizes of a memory, in pages, or of a table.
type Limits struct {
	Min, Max uint32
	HasMax   bool
}

// A Table holds references.
type Table struct {
	Type ValueType
	Limits
}

// A Global is a variable of the module.
type Global struct {
	Type    ValueType
	Mutable bool
	Init    Instr
}

// A Kind is a kind of import or export.
type Kind byte

// The kinds.
const (
	KindFunc Kind = iota
	KindTable
	KindMemory
	KindGlobal
	kindTag
)

// An Export names a part of the module.
type Export struct {
	Name  string
	Kind  Kind
	Index uint32
}

// A Mode says when a segment is used.
type Mode byte

// The modes.
const (
	Active      Mode = iota // copied in when the module is instantiated
	Passive                 // copied in by an instruction
	Declarative             // only declares functions for ref.func
)

// An Element is a segment of references for a table.
type Element struct {
	Mode          Mode
	Table, Offset uint32
	Type          ValueType
	Funcs         []uint32 // function indexes, or Null
}

// Null is the null reference in an Element.
const Null = ^uint32(0)

// Data is a segment of bytes for the memory.
type Data struct {
	Mode   Mode
	Offset uint32
	Bytes  []byte
}

// Section ids.
const (
	sectionCustom = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount
	sectionTag
)

const (
	magic       = "\x00asm"
	version     = "\x01\x00\x00\x00"
	funcTypeTag = 0x60
)
