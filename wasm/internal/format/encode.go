package format

import (
	"encoding/binary"
	"slices"
)

// Encode returns the module's binary form.
func (m *Module) Encode() []byte {
	b := []byte(magic + version)
	b = appendSection(b, sectionType, m.Types, func(b []byte, t FuncType) []byte {
		return appendBytes(appendBytes(append(b, funcTypeTag), t.Params), t.Results)
	})
	b = appendSection(b, sectionImport, m.Imports, func(b []byte, i Import) []byte {
		return appendU32(append(appendBytes(appendBytes(b, i.Module), i.Name), byte(KindFunc)), i.Type)
	})
	b = appendSection(b, sectionFunction, m.Funcs, func(b []byte, f Func) []byte { return appendU32(b, f.Type) })
	b = appendSection(b, sectionTable, m.Tables, func(b []byte, t Table) []byte {
		return appendLimits(append(b, t.Type), t.Limits)
	})
	if m.Memory != nil {
		b = appendSection(b, sectionMemory, []Limits{*m.Memory}, appendLimits)
	}
	b = appendSection(b, sectionGlobal, m.Globals, func(b []byte, g Global) []byte {
		return appendConstant(append(b, g.Type, flag(g.Mutable)), g.Init)
	})
	b = appendSection(b, sectionExport, m.Exports, func(b []byte, e Export) []byte {
		return appendU32(append(appendBytes(b, e.Name), byte(e.Kind)), e.Index)
	})
	if m.Start != nil {
		b = appendBytes(append(b, sectionStart), appendU32(nil, *m.Start))
	}
	b = appendSection(b, sectionElement, m.Elements, appendElement)
	if len(m.Data) > 0 {
		b = appendBytes(append(b, sectionDataCount), appendU32(nil, uint32(len(m.Data))))
	}
	b = appendSection(b, sectionCode, m.Funcs, func(b []byte, f Func) []byte {
		locals := appendVector(nil, f.Locals, func(b []byte, l Locals) []byte { return append(appendU32(b, l.Count), l.Type) })
		return append(append(appendU32(b, uint32(len(locals)+len(f.Body))), locals...), f.Body...)
	})
	return appendSection(b, sectionData, m.Data, func(b []byte, d Data) []byte {
		if b = append(b, byte(d.Mode)); d.Mode == Active {
			b = appendOffset(b, d.Offset)
		}
		return appendBytes(b, d.Bytes)
	})
}

func appendElement(b []byte, e Element) []byte {
	const expressions = 4
	flags := [...]byte{Active: 2, Passive: 1, Declarative: 3}[e.Mode]
	kind, appendItem := byte(0), appendU32
	if e.Type != FuncRef || slices.Contains(e.Funcs, Null) {
		flags, kind = flags|expressions, e.Type
		appendItem = func(b []byte, index uint32) []byte {
			if index == Null {
				return appendConstant(b, Instr{Op: RefNull, Value: int64(e.Type)})
			}
			return appendConstant(b, Instr{Op: RefFunc, Index: index})
		}
	}
	if b = append(b, flags); e.Mode == Active {
		b = appendOffset(appendU32(b, e.Table), e.Offset)
	}
	return appendVector(append(b, kind), e.Funcs, appendItem)
}

func appendSection[T any](b []byte, id byte, items []T, appendItem func([]byte, T) []byte) []byte {
	if len(items) == 0 {
		return b
	}
	return appendBytes(append(b, id), appendVector(nil, items, appendItem))
}

func appendVector[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	b = appendU32(b, uint32(len(items)))
	for _, item := range items {
		b = appendItem(b, item)
	}
	return b
}

func appendBytes[T string | []byte](b []byte, data T) []byte {
	return append(appendU32(b, uint32(len(data))), data...)
}

func appendLimits(b []byte, l Limits) []byte {
	if b = appendU32(append(b, flag(l.HasMax)), l.Min); l.HasMax {
		b = appendU32(b, l.Max)
	}
	return b
}

func appendConstant(b []byte, in Instr) []byte {
	code := Code(b)
	return *code.Add(in).Op(End)
}

func appendOffset(b []byte, offset uint32) []byte {
	return appendConstant(b, Instr{Op: I32Const, Value: int64(int32(offset))})
}

func appendU32(b []byte, v uint32) []byte { return binary.AppendUvarint(b, uint64(v)) }

func appendSigned(b []byte, v int64) []byte {
	for ; v < -0x40 || v >= 0x40; v >>= 7 {
		b = append(b, byte(v)|0x80)
	}
	return append(b, byte(v)&0x7f)
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}
