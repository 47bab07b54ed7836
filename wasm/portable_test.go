package wasm

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"testing"

	f "github.com/gradebox/gradebox/wasm/internal/format"
)

// These tests pin results that every CPU must give. wasm/portability.sh runs them on others.
// A pinned value may change only together with the engine number.

func TestPortableNaNs(t *testing.T) {
	// Signalling and negative NaNs, infinities of both signs, zero and -1: as f32 in either half, and as f64.
	operands := []uint64{0x7fa00001ffc12345, 0xfff4000000000123, 0x7f8000007f800000, 0xff800000ff800000,
		0x7ff0000000000000, 0xfff0000000000000, 0, 0xbff00000bf800000}
	m := &f.Module{}
	for _, s := range signatures() {
		if s.op.Shape().MakesNaN == f.NoFloats {
			continue
		}
		body, index := code(), uint32(len(m.Funcs))
		for i := range s.Params {
			body.Get(uint32(i))
		}
		m.Types, m.Funcs = append(m.Types, s.FuncType), append(m.Funcs, f.Func{Type: index, Body: *body.Op(s.op).Op(f.End)})
		m.Exports = append(m.Exports, f.Export{Name: strconv.Itoa(int(s.op)), Index: index})
	}
	in, hash := newInstance(t, compile(t, m), Config{}), sha256.New()
	for i, export := range m.Exports {
		for _, a := range operands {
			for _, b := range operands {
				var params []uint64
				for j, kind := range m.Types[i].Params {
					if params = append(params, []uint64{a, b}[j]); kind == f.V128 {
						params = append(params, []uint64{b, a}[j])
					}
				}
				_, masks := words(m.Types[i].Results, []uint64{0})
				for j, word := range call(t, in, export.Name, Budget{}, params...).Results {
					fmt.Fprintln(hash, word&masks[j])
				}
			}
		}
	}
	if got, want := fmt.Sprintf("%d %.8x", len(m.Exports), hash.Sum(nil)), "48 0082815070ddf9c9"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPortableNaNAsAScore(t *testing.T) {
	const f64Div, i64ReinterpretF64 f.Op = 0xa3, 0xbd
	in := newInstance(t, compile(t, tiny(code().Op(f.F64Const).Op(f.F64Const).Op(f64Div).Op(i64ReinterpretF64))), Config{})
	if got := call(t, in, "run", Budget{}, 0); !slices.Equal(got.Results, []uint64{canonicalNaN64}) || got.Fuel != 5 {
		t.Errorf("got %+v", got)
	}
}

func TestPortableCallDepth(t *testing.T) {
	for _, test := range []struct {
		locals  uint32
		deepest uint64 // 2²¹ slots over 4 + 1 parameter + locals + 2 operands + 2 ends, less the first call
	}{{0, 233_015}, {100, 19_238}} {
		// Returns its argument by counting calls.
		c := code().Get(0).Op(f.I32Eqz).Open(f.If).I64(0).Op(f.Return).Op(f.End)
		c.Get(0).I32(1).Op(f.I32Sub).With(f.Call, 0).I64(1).Op(f.I64Add)
		m := tiny(c)
		m.Funcs[0].Locals = []f.Locals{{Count: test.locals, Type: f.I64}}
		in := newInstance(t, compile(t, m), Config{})
		if got := call(t, in, "run", Budget{}, test.deepest); got.Status != OK || got.Results[0] != test.deepest || got.Fuel != 10*test.deepest+5 {
			t.Errorf("%d deep: got %+v", test.deepest, got)
		}
		reset(t, in)
		if got := call(t, in, "run", Budget{}, test.deepest+1); got.Message != "trap: call stack exhausted" || got.Fuel != 7*(test.deepest+1) {
			t.Errorf("%d deep: got %+v", test.deepest+1, got)
		}
	}
}

// TestPortableCallDepthOfFullFrames recurses for ever with 200 vectors alive in each frame. Our
// count must stop it before wazero's own limit does, which would be at another depth on each CPU.
func TestPortableCallDepthOfFullFrames(t *testing.T) {
	c := code()
	for i := range uint32(200) {
		c.I32(16 * i).Op(f.V128Load).Set(1 + i)
	}
	c.Get(0).With(f.Call, 0)
	for i := range uint32(200) {
		c.I32(16 * i).Get(1 + i).Op(f.V128Store)
	}
	m := tiny(c)
	m.Funcs[0].Locals = []f.Locals{{Count: 200, Type: f.V128}}
	const frames = 1 << 21 / (4 + 201 + 3 + 1 + 1203/128)
	if got := call(t, newInstance(t, compile(t, m), Config{}), "run", Budget{}, 0); got.Message != "trap: call stack exhausted" || got.Fuel != 602*frames {
		t.Errorf("got %+v, want %d fuel", got, 602*frames)
	}
}

func TestPortableRandomPrograms(t *testing.T) {
	hash := sha256.New()
	for seed := range uint64(100) {
		in := newInstance(t, compile(t, randomModule(seed, nil)), Config{Memory: 4 * f.PageSize})
		for _, name := range []string{"a", "b", "c", "d"} {
			got := call(t, in, name, Budget{Fuel: 3000}, 1020, 66_000)
			memory, _ := in.Read(0, uint32(got.Memory))
			fmt.Fprintln(hash, got, sha256.Sum256(memory))
			reset(t, in)
		}
	}
	if got, want := fmt.Sprintf("%.8x", hash.Sum(nil)), "4afe610c499b1636"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPortableWASI(t *testing.T) {
	for name, test := range map[string]struct {
		code       *f.Code
		want, fuel uint64
	}{
		"random_get":     {code().I32(0).I32(8), 0xe220a8397b1dcdaf, 100 + 8 + 7},
		"clock_time_get": {code().I32(0).I64(0).I32(0), 946_684_800e9 + 1000, 100 + 8 + 8},
	} {
		in := newInstance(t, compile(t, importing(name, test.code.With(f.Call, 0).Op(f.Drop).I32(0).Op(f.I64Load))), Config{})
		for range 2 {
			if got := call(t, in, "run", Budget{}, 0); got.Results[0] != test.want || got.Fuel != test.fuel {
				t.Errorf("%s: got %+v, want %d for %d fuel", name, got, test.want, test.fuel)
			}
			reset(t, in)
		}
	}
}

// TestPortableComparisonsOfMasks branches on every comparison of a&b with 0, by every route that the mask can take to it.
func TestPortableComparisonsOfMasks(t *testing.T) {
	for _, width := range []struct {
		kind                   f.ValueType
		constant, and, shl, eq f.Op
	}{{f.I32, f.I32Const, f.I32And, f.I32Shl, f.I32Eq}, {f.I64, f.I64Const, f.I64And, f.I64Shl, f.I64Eq}} {
		zero := *code().Op(width.constant)
		for _, route := range []*f.Code{code(), code().Tee(0), code().Set(0).Get(0), code().Op(width.constant).Op(width.shl)} {
			for _, bits := range []int64{0, 1, -1} {
				mask := append(*code().Add(f.Instr{Op: width.constant, Value: bits}).Add(f.Instr{Op: width.constant, Value: -1}).Op(width.and), *route...)
				m := &f.Module{Types: []f.FuncType{{Params: []f.ValueType{width.kind}, Results: []f.ValueType{f.I32}}}}
				for i := range uint32(20) {
					c := slices.Concat(mask, zero)
					if i >= 10 {
						c = slices.Concat(zero, mask)
					}
					c.Op(width.eq + f.Op(i%10)).Open(f.If).I32(1).Op(f.Return).Op(f.End).I32(0).Op(f.End)
					m.Funcs, m.Exports = append(m.Funcs, f.Func{Body: c}), append(m.Exports, f.Export{Name: strconv.Itoa(int(i)), Index: i})
				}
				if returned := compareWithOriginal(t, m.Encode()); returned != 20 {
					t.Errorf("%d of 20 functions returned", returned)
				}
			}
		}
	}
}

func TestPortablePopcntOfASignedLoad(t *testing.T) {
	const i32Load8S f.Op = 0x2c
	m := tiny(code().Get(0).Op(i32Load8S).Op(f.I32Popcnt).Op(f.I64ExtendI32U))
	m.Data = []f.Data{{Bytes: []byte{0xff}}}
	if got := call(t, newInstance(t, compile(t, m), Config{}), "run", Budget{}, 0); got.Results[0] != 32 || got.Fuel != 5 {
		t.Errorf("got %+v", got)
	}
}
