// Package rewrite instruments a module so that a host can meter it, interrupt it
// and undo its writes, and so that it computes the same bits on every CPU.
//
// Each concern has a file: fuel.go (fuel, call depth, yielding), marks.go (the
// card table), bulk.go (bulk memory and tables), nan.go, command.go and workarounds.go.
// They are applied together, in one walk over each function (function.go), once
// the go_ files have straightened out what Go's compiler emits.
package rewrite

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

// HookModule is where a rewritten module imports its hooks from.
const HookModule = "sandbox"

// A Hook is a function that the host supplies.
type Hook uint32

// The hooks.
const (
	Refuel Hook = iota // () -> (): the meter has run out of fuel or of stack
	Grow               // (pages) -> (old size or -1): memory.grow
	Pause              // (fd) -> (again): fd_read is about to be called
	Resume             // () -> (): a command is about to start
)

// Hooks gives each hook's import name and type.
var Hooks = [...]struct {
	Name string
	Type format.FuncType
}{
	Refuel: {"refuel", format.FuncType{}},
	Grow:   {"grow", i32ToI32},
	Pause:  {"pause", i32ToI32},
	Resume: {"resume", format.FuncType{}},
}

var i32ToI32 = format.FuncType{Params: []format.ValueType{format.I32}, Results: []format.ValueType{format.I32}}

// The exports of a rewritten module.
const (
	GuestPrefix   = "guest:"  // precedes each of the original's names
	ExportMeter   = "meter"   // see fuel.go
	ExportTainted = "tainted" // not zero once the guest has changed state that the host cannot restore
	ExportStart   = "start"   // the original's start function, if any, which no longer runs unasked
	ExportCommand = "command" // Resume and then _start, if there is one
)

// Layout is what a host must know about a rewritten module.
type Layout struct {
	MinPages, MaxPages uint32   // of the guest's memory
	DataStart, DataEnd uint32   // the span that data segments fill
	Globals            []string // the exports that hold the guest's mutable numbers
}

type rewriter struct {
	in, out        *format.Module
	meter, tainted uint32            // globals
	command        bool              // it exports _start
	refuel         uint32            // see addRefuel
	types          map[string]uint32 // appended types
	funcRefs       map[uint32]uint32 // the global that holds each ref.func
	bulkFuncs      map[bulkOp]uint32
	standIns       map[uint32]uint32 // the function that is called in place of an import
}

// Rewrite instruments a module that has passed Check and full validation. In an
// invalid one, an index could be out of range and so name something appended here.
func Rewrite(in *format.Module) (*format.Module, Layout, error) {
	r := &rewriter{
		in: in,
		out: &format.Module{
			Types:   slices.Clone(in.Types),
			Imports: slices.Clone(in.Imports),
			Funcs:   make([]format.Func, len(in.Funcs)),
			Globals: slices.Clone(in.Globals),
		},
		types:     map[string]uint32{},
		funcRefs:  map[uint32]uint32{},
		bulkFuncs: map[bulkOp]uint32{},
		standIns:  map[uint32]uint32{},
	}
	for _, hook := range Hooks {
		r.out.Imports = append(r.out.Imports, format.Import{Module: HookModule, Name: hook.Name, Type: r.addType(hook.Type)})
	}
	r.meter = r.addGlobal(format.Global{Type: format.I64, Mutable: true, Init: format.Instr{Op: format.I64Const}})
	r.tainted = r.addGlobal(format.Global{Type: format.I32, Mutable: true, Init: format.Instr{Op: format.I32Const}})
	r.export(ExportMeter, format.KindGlobal, r.meter)
	r.export(ExportTainted, format.KindGlobal, r.tainted)
	r.refuel = r.addRefuel()
	r.interceptReads()

	layout, err := r.shiftMemory()
	if err != nil {
		return nil, Layout{}, err
	}
	if err := r.boundTables(); err != nil {
		return nil, Layout{}, err
	}
	layout.Globals = r.exportGlobals()
	r.exportFuncs()
	f := function{rewriter: r}
	for i := range in.Funcs {
		rewritten := f.rewrite(uint32(len(in.Imports) + i)) // may append to r.out.Funcs
		r.out.Funcs[i] = rewritten
	}
	return r.out, layout, nil
}

// funcIndex returns the new index of one of the original's functions. The hooks
// follow its imports, so these are the only indexes that change.
func (r *rewriter) funcIndex(old uint32) uint32 {
	if int(old) >= len(r.in.Imports) {
		return old + uint32(len(Hooks))
	}
	if standIn, ok := r.standIns[old]; ok {
		return standIn
	}
	return old
}

func (r *rewriter) hook(h Hook) uint32 { return uint32(len(r.in.Imports)) + uint32(h) }

func (r *rewriter) addType(t format.FuncType) uint32 {
	index, ok := r.types[t.String()]
	if !ok {
		index = uint32(len(r.out.Types))
		r.out.Types = append(r.out.Types, t)
		r.types[t.String()] = index
	}
	return index
}

func (r *rewriter) addFunc(t format.FuncType, body *format.Code) uint32 {
	r.out.Funcs = append(r.out.Funcs, format.Func{Type: r.addType(t), Body: *body.Op(format.End)})
	return r.out.NumFuncs() - 1
}

func (r *rewriter) addGlobal(g format.Global) uint32 {
	r.out.Globals = append(r.out.Globals, g)
	return uint32(len(r.out.Globals) - 1)
}

func (r *rewriter) export(name string, kind format.Kind, index uint32) {
	r.out.Exports = append(r.out.Exports, format.Export{Name: name, Kind: kind, Index: index})
}

// restorable reports whether the host can read and write a global of this type.
func restorable(t format.ValueType) bool {
	return t == format.I32 || t == format.I64 || t == format.F32 || t == format.F64
}

func (r *rewriter) exportGlobals() (names []string) {
	for i, g := range r.in.Globals {
		if g.Init.Op == format.RefFunc {
			r.out.Globals[i].Init.Index = r.funcIndex(g.Init.Index)
		}
		if g.Mutable && restorable(g.Type) {
			names = append(names, "global:"+strconv.Itoa(i))
			r.export(names[len(names)-1], format.KindGlobal, uint32(i))
		}
	}
	return names
}

func (r *rewriter) exportFuncs() {
	// An import is exported through a wrapper, so that every call starts in guest code.
	entry := func(old uint32) uint32 {
		if _, ok := r.standIns[old]; !ok && int(old) < len(r.in.Imports) {
			r.standIns[old] = r.addForwarder(new(format.Code), old)
		}
		return r.funcIndex(old)
	}
	for _, e := range r.in.Exports {
		if e.Kind == format.KindFunc {
			if t := r.in.TypeOf(e.Index); e.Name == "_start" && len(t.Params)+len(t.Results) == 0 {
				r.addCommand(entry(e.Index))
			}
			e.Index = entry(e.Index)
		}
		r.export(GuestPrefix+e.Name, e.Kind, e.Index)
	}
	if r.in.Start != nil {
		r.export(ExportStart, format.KindFunc, entry(*r.in.Start))
	}
}

// addForwarder adds a function that runs prologue and then passes its arguments to an import.
func (r *rewriter) addForwarder(prologue *format.Code, imported uint32) uint32 {
	t := r.in.TypeOf(imported)
	for i := range t.Params {
		prologue.Get(uint32(i))
	}
	return r.addFunc(t, prologue.With(format.Call, imported))
}

// boundTables gives every table a maximum, since tables lie outside the memory cap.
func (r *rewriter) boundTables() error {
	spare := int64(format.MaxElements)
	for _, t := range r.in.Tables {
		spare -= int64(t.Min)
	}
	if spare < 0 {
		return fmt.Errorf("%w: its tables hold more than %d elements", format.ErrLimit, format.MaxElements)
	}
	for _, t := range r.in.Tables {
		if !t.HasMax {
			t.Max, t.HasMax = math.MaxUint32, true
		}
		t.Max = min(t.Max, t.Min+uint32(spare)/uint32(len(r.in.Tables)))
		r.out.Tables = append(r.out.Tables, t)
	}
	for _, e := range r.in.Elements {
		if e.Mode == format.Active && uint64(e.Offset)+uint64(len(e.Funcs)) > uint64(r.in.Tables[e.Table].Min) {
			return fmt.Errorf("%w: an element segment lies outside its table", format.ErrInvalid)
		}
		e.Funcs = slices.Clone(e.Funcs)
		for i, index := range e.Funcs {
			if index != format.Null {
				e.Funcs[i] = r.funcIndex(index)
			}
		}
		r.out.Elements = append(r.out.Elements, e)
	}
	return nil
}

// funcRef returns a constant global to use for ref.func, which in wazero allocates every time it runs.
func (r *rewriter) funcRef(old uint32) uint32 {
	global, ok := r.funcRefs[old]
	if !ok {
		global = r.addGlobal(format.Global{Type: format.FuncRef, Init: format.Instr{Op: format.RefFunc, Index: r.funcIndex(old)}})
		r.funcRefs[old] = global
	}
	return global
}
