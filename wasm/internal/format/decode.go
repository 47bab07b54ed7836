package format

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
)

// Limits on the parts of a module.
const (
	MaxSize     = 64 << 20
	maxTypes    = 10_000
	maxArity    = 1_000
	maxImports  = 1_000
	maxFuncs    = 200_000
	maxTables   = 100
	maxGlobals  = 100_000
	maxExports  = 100_000
	maxSegments = 100_000
	MaxElements = 1 << 20 // in all tables, and in all element segments
	MaxLocals   = 50_000  // in a function
)

var sectionOrder = []byte{
	sectionType, sectionImport, sectionFunction, sectionTable, sectionMemory, sectionGlobal,
	sectionExport, sectionStart, sectionElement, sectionDataCount, sectionCode, sectionData,
}

// goProducer matches the releases whose code the rewriter has been checked against.
var goProducer = regexp.MustCompile(`(?s)Go cmd/compile.go1\.2[1-7]\b`)

type decoder struct {
	reader
	Module
	funcTypes []uint32
	dataCount *uint32
	elements  int
}

// Decode parses a module without validating it. The result refers to binary.
func Decode(binary []byte) (*Module, error) {
	rest, ok := bytes.CutPrefix(binary, []byte(magic))
	switch {
	case !ok:
		return nil, fmt.Errorf(`%w: it does not start with "\0asm"`, ErrInvalid)
	case len(binary) > MaxSize:
		return nil, fmt.Errorf("%w: %d bytes, and the most is %d", ErrLimit, len(binary), MaxSize)
	}
	d := &decoder{reader: reader{data: rest}}
	if v := string(d.bytes(4)); len(v) == 4 && v[2:] == "\x01\x00" {
		d.refuse(ErrFeature, "the component model; build a core module for wasip1")
	} else if v != version {
		d.invalid("unknown version")
	}
	for later := sectionOrder; len(d.data) > 0; {
		id := d.byte()
		if position := slices.Index(later, id); position >= 0 {
			later = later[position+1:]
		} else if id == sectionTag {
			d.needs(featureExceptions)
		} else if id != sectionCustom {
			d.invalid("section %d is unknown or out of order", id)
		}
		d.within(func() { d.section(id) })
	}
	if len(d.funcTypes) != len(d.Funcs) {
		d.invalid("%d functions have %d bodies", len(d.funcTypes), len(d.Funcs))
	}
	if d.dataCount != nil && int(*d.dataCount) != len(d.Data) {
		d.invalid("the count of data segments is wrong")
	}
	if d.err != nil {
		return nil, d.err
	}
	for i, t := range d.funcTypes {
		d.Funcs[i].Type = t
	}
	return &d.Module, nil
}

func (d *decoder) section(id byte) {
	r := &d.reader
	switch id {
	case sectionCustom:
		d.FromGo = d.name() == "producers" && goProducer.Match(d.data) || d.FromGo
		d.data = nil
	case sectionType:
		d.Types = vector(r, "types", maxTypes, d.funcType)
	case sectionImport:
		d.Imports = vector(r, "imports", maxImports, d.importEntry)
	case sectionFunction:
		d.funcTypes = vector(r, "functions", maxFuncs, d.typeIndex)
	case sectionTable:
		d.Tables = vector(r, "tables", maxTables, func() Table { return Table{d.refType(), d.limits()} })
	case sectionMemory:
		if memories := vector(r, "memories", maxTables, d.limits); len(memories) > 1 {
			d.needs(featureMemories)
		} else if len(memories) == 1 {
			d.Memory = &memories[0]
		}
	case sectionGlobal:
		d.Globals = vector(r, "globals", maxGlobals, d.global)
	case sectionExport:
		d.Exports = vector(r, "exports", maxExports, func() Export { return Export{d.name(), d.kind(), d.u32()} })
	case sectionStart:
		d.Start = new(d.u32())
	case sectionElement:
		d.Elements = vector(r, "element segments", maxSegments, d.element)
	case sectionDataCount:
		d.dataCount = new(d.u32())
	case sectionCode:
		d.Funcs = vector(r, "functions", maxFuncs, d.function)
	case sectionData:
		d.Data = vector(r, "data segments", maxSegments, d.dataSegment)
	}
}

func (d *decoder) funcType() FuncType {
	switch d.byte() {
	case funcTypeTag:
	case 0x4e, 0x4f, 0x50, 0x5e, 0x5f:
		d.needs(featureGC)
	default:
		d.invalid("unknown form of type")
	}
	return FuncType{
		Params:  vector(&d.reader, "parameters", maxArity, d.valueType),
		Results: vector(&d.reader, "results", maxArity, d.valueType),
	}
}

func (d *decoder) typeIndex() uint32 {
	index := d.u32()
	if index >= uint32(len(d.Types)) {
		d.invalid("unknown type %d", index)
	}
	return index
}

func (d *decoder) kind() Kind {
	kind := Kind(d.byte())
	if kind == kindTag {
		d.needs(featureExceptions)
	} else if kind > kindTag {
		d.invalid("unknown kind of import or export")
	}
	return kind
}

func (d *decoder) importEntry() Import {
	module, name, kind := d.name(), d.name(), d.kind()
	if kind == KindMemory {
		d.limits() // a shared memory is better explained as threads
	}
	if kind != KindFunc && d.err == nil {
		what := [...]string{KindTable: "table", KindMemory: "memory", KindGlobal: "global"}[kind]
		d.refuse(ErrImport, "the %s %q; define it in the module", what, module+"."+name)
	}
	return Import{module, name, d.typeIndex()}
}

func (d *decoder) limits() Limits {
	flags := d.byte()
	switch {
	case flags > 7:
		d.invalid("unknown form of limits")
	case flags&4 != 0:
		d.needs("64-bit memory")
	case flags&2 != 0:
		d.needs(featureThreads)
	}
	limits := Limits{Min: d.u32(), HasMax: flags == 1}
	if limits.HasMax {
		limits.Max = d.u32()
	}
	return limits
}

func (d *decoder) global() Global {
	t, mutability := d.valueType(), d.byte()
	if mutability > 1 {
		d.invalid("unknown mutability")
	}
	return Global{t, mutability == 1, d.constant(I32Const, I64Const, F32Const, F64Const, V128Const, RefNull, RefFunc)}
}

// constant reads a constant expression. With no imported globals, it is a single instruction.
func (d *decoder) constant(allowed ...Op) Instr {
	in := d.instr()
	if in.Op == GlobalGet || in.Op != End && d.instr().Op != End {
		d.needs("extended constant expressions")
	} else if !slices.Contains(allowed, in.Op) {
		d.invalid("a constant has the wrong type")
	}
	return in
}

func (d *decoder) offset() uint32 { return uint32(d.constant(I32Const).Value) }

func (d *decoder) element() Element {
	const notActive, explicit, expressions = 1, 2, 4
	e := Element{Type: FuncRef}
	flags := d.u32()
	switch {
	case flags > 7:
		d.invalid("unknown form of element segment")
	case flags&notActive == 0:
		if flags&explicit != 0 {
			e.Table = d.u32()
		}
		e.Offset = d.offset()
	case flags&explicit == 0:
		e.Mode = Passive
	default:
		e.Mode = Declarative
	}
	if typed := flags&(notActive|explicit) != 0; typed && flags&expressions != 0 {
		e.Type = d.refType()
	} else if typed && d.byte() != 0 {
		d.invalid("unknown kind of element")
	}
	e.Funcs = vector(&d.reader, "elements", MaxElements, func() uint32 {
		in := Instr{Op: RefFunc}
		if flags&expressions == 0 {
			in.Index = d.u32()
		} else {
			in = d.constant(RefFunc, RefNull)
		}
		if in.Op == RefNull && ValueType(in.Value) == e.Type {
			return Null
		}
		if in.Op == RefNull || e.Type != FuncRef || in.Index == Null {
			d.invalid("an element has the wrong type")
		}
		return in.Index
	})
	if d.elements += len(e.Funcs); d.elements > MaxElements {
		d.refuse(ErrLimit, "more than %d elements", MaxElements)
	}
	return e
}

func (d *decoder) dataSegment() (data Data) {
	switch flags := d.u32(); {
	case flags == 1:
		data.Mode = Passive
	case flags > 2:
		d.invalid("unknown form of data segment")
	case flags == 2 && d.u32() != 0:
		d.needs(featureMemories)
	default:
		data.Offset = d.offset()
	}
	data.Bytes = d.bytes(d.u32())
	return data
}

func (d *decoder) function() (f Func) {
	d.within(func() {
		f.Locals = vector(&d.reader, "locals in a function", MaxLocals, func() Locals { return Locals{d.u32(), d.valueType()} })
		f.Body = make(Code, 0, len(d.data))
		for depth := 0; depth >= 0 && d.err == nil; {
			in := d.instr()
			switch in.Op {
			case Block, Loop, If:
				depth++
			case End:
				depth--
			case MemoryInit, DataDrop:
				if d.dataCount == nil {
					d.invalid("the count of data segments is missing")
				}
			}
			f.Body.Add(in)
		}
	})
	return f
}
