package wasm

import (
	"math"
	"slices"
	"strings"
	"testing"

	f "github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
)

func TestRefusals(t *testing.T) {
	edited := func(edit func(*f.Module)) []byte {
		m := tiny(code().I64(0))
		edit(m)
		return m.Encode()
	}
	body := func(c *f.Code) []byte { return tiny(c.I64(0)).Encode() }
	repeated := func(n int, parts ...*f.Code) []byte {
		var all f.Code
		for _, part := range parts {
			all = append(all, slices.Repeat(*part, n)...)
		}
		return body(&all)
	}
	imports := func(module, name string) []byte {
		m := importing("fd_close", code().I64(0))
		m.Imports[0].Module, m.Imports[0].Name = module, name
		return m.Encode()
	}
	const header = "\x00asm\x01\x00\x00\x00"
	for name, test := range map[string]struct {
		binary []byte
		want   string
	}{
		"text":          {[]byte("(module)"), `does not start with "\0asm"`},
		"cut short":     {body(code())[:18], "ends too soon"},
		"huge count":    {[]byte(header + "\x01\x05\xff\xff\xff\xff\x0f"), "ends too soon"},
		"component":     {[]byte("\x00asm\x0d\x00\x01\x00"), "the component model"},
		"shared memory": {[]byte(header + "\x05\x04\x01\x03\x01\x01"), "threads"},
		"atomics":       {body(&f.Code{0xfe, 0x03, 0x00}), "threads"},
		"tag":           {[]byte(header + "\x0d\x01\x00"), "exceptions"},
		"try":           {body(&f.Code{0x06, 0x40, 0x0b}), "exceptions"},
		"tail call":     {body(&f.Code{0x12, 0x00}), "tail calls"},
		"relaxed SIMD":  {body(&f.Code{0xfd, 0x80, 0x02}), "relaxed SIMD"},
		"struct":        {[]byte(header + "\x01\x03\x01\x5f\x00"), "garbage collection"},
		"memory64":      {[]byte(header + "\x05\x03\x01\x04\x01"), "64-bit memory"},
		"two memories":  {[]byte(header + "\x05\x05\x02\x00\x01\x00\x01"), "multiple memories"},

		"imported memory":   {[]byte(header + "\x02\x0a\x01\x03env\x01m\x02\x00\x01"), `the memory "env.m"`},
		"imported function": {imports("env", "system"), `the function "env.system"`},
		"a socket":          {imports("wasi_snapshot_preview1", "sock_open"), `"wasi_snapshot_preview1.sock_open"`},
		"our hook":          {imports(rewrite.HookModule, "grow"), `the function "sandbox.grow"`},
		"WASI, mistyped":    {imports("wasi_snapshot_preview1", "fd_read"), "its type is (i32, i32, i32, i32) -> (i32)"},

		"our global":   {body(code().I64(1<<62).With(f.GlobalSet, 0)), "not a valid"},
		"our local":    {body(code().I64(1 << 62).Set(1)), "not a valid"},
		"our function": {body(code().With(f.Call, 1)), "not a valid"},
		"our type":     {body(code().Add(f.Instr{Op: f.Block, Value: 1}).Op(f.End)), "not a valid"},
		"our memory":   {edited(func(m *f.Module) { m.Memory, m.Funcs[0].Body = nil, *code().I32(0).Op(f.I64Load).Op(f.End) }), "not a valid"},
		"our global, exported": {edited(func(m *f.Module) {
			m.Exports = append(m.Exports, f.Export{Name: "g", Kind: f.KindGlobal})
		}), "not a valid"},
		"our function, in a table": {edited(func(m *f.Module) {
			withTable(m).Elements = []f.Element{{Type: f.FuncRef, Funcs: []uint32{1}}}
		}), "not a valid"},
		"our function, in a global": {edited(func(m *f.Module) {
			m.Globals = []f.Global{{Type: f.FuncRef, Init: f.Instr{Op: f.RefFunc, Index: 1}}}
		}), "not a valid"},
		"data at the cards": {edited(func(m *f.Module) {
			m.Data = []f.Data{{Offset: math.MaxUint32 - rewrite.Shift + 1, Bytes: []byte{1}}}
		}), "outside its memory"},

		"20 million locals": {edited(func(m *f.Module) { m.Funcs[0].Locals = []f.Locals{{Count: 20e6, Type: f.I64}} }), "20000001 locals"},
		"20 million locals, spread": {edited(func(m *f.Module) {
			m.Funcs[0].Locals = []f.Locals{{Count: 39_999, Type: f.I64}}
			m.Funcs = slices.Repeat(m.Funcs, 500)
		}), "20000000 locals in all"},
		"huge table":    {edited(func(m *f.Module) { withTable(m).Tables[0].Min = 100e6 }), "tables hold more than"},
		"deep nesting":  {repeated(1e6, code().Open(f.Block), code().Op(f.End)), "nest more than 10000 deep"},
		"many branches": {repeated(1e5, code().Get(0).Open(f.If).Op(f.End)), "too large to compile"},
		"many stores":   {repeated(1e5, code().Get(0).Get(0).Op(f.I32Store)), "too large to compile"},
	} {
		t.Run(name, func(t *testing.T) {
			defer mustStayUnder512MiB(t)()
			if _, err := (Cache{}).Compile(t.Context(), test.binary); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}

func TestNestingUpToTheLimitCompiles(t *testing.T) {
	defer mustStayUnder512MiB(t)()
	c := slices.Concat(slices.Repeat(*code().Open(f.Block), 9_999), slices.Repeat(*code().Op(f.End), 9_999))
	in := newInstance(t, compile(t, tiny(c.I64(0))), Config{})
	if got := call(t, in, "run", Budget{}, 0); got.Status != OK || got.Fuel != 10_001 {
		t.Errorf("got %+v", got)
	}
}
