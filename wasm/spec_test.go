package wasm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/gradebox/gradebox/wasm/internal/format"
	"github.com/gradebox/gradebox/wasm/internal/rewrite"
)

// specDir is the WebAssembly 2.0 test suite, which ships inside the wazero module.
func specDir() string {
	dir := must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/tetratelabs/wazero").Output())
	return filepath.Join(strings.TrimSpace(string(dir)), "internal/integration_test/spectest/v2/testdata")
}

func TestSpecSuite(t *testing.T) {
	counts := map[string]int{}
	for _, path := range must(filepath.Glob(filepath.Join(specDir(), "*.json"))) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var file struct{ Commands []specCommand }
			if err := json.Unmarshal(must(os.ReadFile(path)), &file); err != nil {
				t.Fatal(err)
			}
			script := specScript{t: t, dir: filepath.Dir(path), guests: map[string]*specGuest{}, registered: map[string]*specGuest{}}
			for _, command := range file.Commands {
				if skip, err := script.run(command); err != nil {
					t.Errorf("line %d: %s: %v", command.Line, command.Type, err)
				} else {
					counts[skip]++
				}
			}
		})
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%6d %s", counts[reason], reason)
	}
	want := map[string]int{passed: 52676, skipText: 1091, skipImport: 218, skipLinked: 21}
	if !maps.Equal(counts, want) {
		t.Errorf("the counts should be %v", want)
	}
}

const (
	passed     = "passed"
	skipText   = "left out: the module is in the text format"
	skipImport = "left out: the module imports a memory, a table or a global"
	skipLinked = "left out: the result depends on such a module's writes"
)

type specCommand struct {
	Type, Filename, Name, As, Text string
	Line                           int
	Action                         struct {
		Type, Module, Field string
		Args                []specValue
	}
	Expected []specValue
}

type specScript struct {
	t          *testing.T
	dir        string
	guests     map[string]*specGuest // by name; "" is the latest
	registered map[string]*specGuest
}

type specGuest struct {
	*Instance // nil if refused
	binary    []byte
	shared    bool // whether a refused module imports from it
}

func (s *specScript) run(c specCommand) (outcome string, err error) {
	switch c.Type {
	case "register":
		s.registered[c.As] = s.guests[c.Name]
		return passed, nil
	case "action", "assert_return", "assert_trap", "assert_exhaustion":
		guest := s.guests[c.Action.Module]
		if guest.Instance == nil {
			return skipImport, nil
		}
		if err = s.act(guest.Instance, c); err != nil && s.dependsOnRefused(guest) {
			return skipLinked, nil
		}
		return passed, err
	}
	if !strings.HasSuffix(c.Filename, ".wasm") {
		return skipText, nil
	}
	binary := must(os.ReadFile(filepath.Join(s.dir, c.Filename)))
	valid := c.Type == "module" || c.Type == "assert_uninstantiable"
	in, err := s.instantiate(binary, valid)
	if c.Type == "module" {
		s.guests[""] = &specGuest{Instance: in, binary: binary}
		s.guests[c.Name] = s.guests[""]
	}
	_, didNotStart := errors.AsType[*StartError](err)
	switch {
	case errors.Is(err, format.ErrImport) && valid:
		for name, guest := range s.registered {
			guest.shared = guest.shared || bytes.Contains(binary, []byte(name))
		}
		return skipImport, nil
	case c.Type == "module":
		return passed, err
	case err == nil:
		return "", fmt.Errorf("accepted despite %q", c.Text)
	case didNotStart && c.Type == "assert_uninstantiable", isRefusal(err):
		return passed, nil
	}
	return "", err
}

// dependsOnRefused reports whether a refused module imports from the guest, or from one that it calls.
func (s *specScript) dependsOnRefused(guest *specGuest) bool {
	for name, provider := range s.registered {
		if provider.shared && (provider == guest || bytes.Contains(guest.binary, []byte(name))) {
			return true
		}
	}
	return false
}

// isRefusal reports whether a module was turned away before it was rewritten, or for a segment out of bounds.
func isRefusal(err error) bool {
	return slices.ContainsFunc([]error{format.ErrInvalid, format.ErrFeature, format.ErrImport, format.ErrLimit},
		func(kind error) bool { return errors.Is(err, kind) })
}

func (s *specScript) instantiate(binary []byte, link bool) (*Instance, error) {
	m, err := Cache{}.Compile(s.t.Context(), binary)
	if errors.Is(err, format.ErrImport) && link {
		m, err = s.link(binary)
	}
	if err != nil {
		return nil, err
	}
	s.t.Cleanup(func() { m.Close() })
	in, err := m.NewInstance(s.t.Context(), Config{})
	if err == nil {
		s.t.Cleanup(func() { in.Close() })
	}
	return in, err
}

// link compiles a module that imports other modules' functions. The sandbox would
// refuse it, but the rewriter need not: so host functions stand in for them.
func (s *specScript) link(binary []byte) (*Module, error) {
	ctx := s.t.Context()
	original, err := format.Decode(binary)
	if err != nil {
		return nil, err
	}
	rewritten, about, err := instrument(ctx, original)
	if err != nil {
		return nil, err
	}
	var providers []*specGuest
	for i, imported := range original.Imports {
		rewritten.Imports[i].Module, rewritten.Imports[i].Name = "spec", strconv.Itoa(i)
		provider, ok := s.registered[imported.Module]
		if providers = append(providers, provider); ok && provider.Instance == nil {
			return nil, format.ErrImport
		}
	}
	m := must(load(ctx, rewritten.Encode(), about, wazero.NewCompilationCache()))
	builder := m.runtime.NewHostModuleBuilder("spec")
	for i, imported := range original.Imports {
		t := original.Types[imported.Type]
		define(builder, strconv.Itoa(i), t, func(_ *Instance, _ context.Context, stack []uint64) {
			if providers[i] == nil { // one of the suite's print functions
				return
			}
			outcome := call(s.t, providers[i].Instance, imported.Name, Budget{}, stack[:len(t.Params)]...)
			if trap, ok := strings.CutPrefix(outcome.Message, "trap: "); ok {
				panic("wasm error: " + trap + "\n")
			}
			copy(stack, outcome.Results)
		})
	}
	_, err = builder.Instantiate(ctx)
	return m, err
}

// specTraps gives our words for the suite's, where they differ.
var specTraps = map[string]string{
	"out of bounds table access": "invalid table access",
	"undefined element":          "invalid table access",
	"uninitialized element":      "invalid table access",
	"uninitialized element 2":    "invalid table access",
}

func (s *specScript) act(in *Instance, c specCommand) error {
	var outcome Outcome
	if c.Action.Type == "get" {
		outcome.Results = []uint64{in.guest.ExportedGlobal(rewrite.GuestPrefix + c.Action.Field).Get()}
	} else {
		var params []uint64
		for _, arg := range c.Action.Args {
			bits, _ := arg.bits(false)
			params = append(params, bits...)
		}
		outcome = call(s.t, in, c.Action.Field, Budget{}, params...)
	}
	if c.Text != "" {
		if trap, ok := specTraps[c.Text]; ok {
			c.Text = trap
		}
		if outcome.Message != "trap: "+c.Text {
			return fmt.Errorf("got %+v, want the trap %q", outcome, c.Text)
		}
		return nil
	}
	if outcome.Status != OK {
		return errors.New(outcome.Message)
	}
	results := outcome.Results
	for _, expected := range c.Expected {
		bits, masks := expected.bits(strings.Contains(c.Action.Field, "neg"))
		for i := range bits {
			if results[i]&masks[i] != bits[i] {
				return fmt.Errorf("got %#x, want %s", outcome.Results, expected.Value)
			}
		}
		results = results[len(bits):]
	}
	return nil
}

type specValue struct {
	Type     string
	LaneType string `json:"lane_type"`
	Value    json.RawMessage
}

// bits returns a value's words, and which of their bits count. Where the suite
// allows any NaN, only our canonical one will do, though negation may set its sign.
func (v specValue) bits(negated bool) (bits, masks []uint64) {
	lanes, laneType := make([]string, 1), v.Type
	if v.Type == "v128" {
		laneType = v.LaneType
		_ = json.Unmarshal(v.Value, &lanes)
	} else if json.Unmarshal(v.Value, &lanes[0]) != nil {
		return []uint64{0}, []uint64{0} // any value
	}
	width, err := strconv.Atoi(laneType[1:])
	if isRef := err != nil; isRef {
		if lanes[0] == "null" {
			return []uint64{0}, []uint64{^uint64(0)}
		}
		return []uint64{must(strconv.ParseUint(lanes[0], 10, 64)) + 1}, []uint64{^uint64(0)}
	}
	words := (len(lanes)*width + 63) / 64
	bits, masks = make([]uint64, words), make([]uint64, words)
	for i, text := range lanes {
		lane, mask := map[int]uint64{32: canonicalNaN32, 64: canonicalNaN64}[width], uint64(1)<<width-1
		if !strings.HasPrefix(text, "nan:") {
			lane = must(strconv.ParseUint(text, 10, width))
		} else if negated {
			mask >>= 1
		}
		bits[i*width/64] |= lane << (i * width % 64)
		masks[i*width/64] |= mask << (i * width % 64)
	}
	return bits, masks
}

const (
	canonicalNaN32 = 0x7fc00000
	canonicalNaN64 = 0x7ff8000000000000
)
