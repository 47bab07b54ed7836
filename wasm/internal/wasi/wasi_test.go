package wasi

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/gradebox/gradebox/wasm/internal/format"
)

type flatMemory []byte

func (m flatMemory) Read(address, size uint32) ([]byte, bool) {
	if uint64(address)+uint64(size) > uint64(len(m)) {
		return nil, false
	}
	return m[address:][:size], true
}

func (m flatMemory) Writable(address, size uint32) ([]byte, bool) { return m.Read(address, size) }

const root = 3

func newSystem(t *testing.T) (*System, flatMemory) {
	files, err := NewFiles(map[string][]byte{"a": []byte("text"), "bb/c": nil, "bb.txt": nil})
	if err != nil {
		t.Fatal(err)
	}
	memory := make(flatMemory, 512)
	s := &System{Memory: memory, Files: files, Args: []string{"x"}, Stdin: []byte("input"), StdoutCap: 10, StderrCap: 10}
	s.Boot()
	return s, memory
}

func (s *System) do(name string, params ...uint64) errno {
	stack := append(params, 0)
	s.Call(Functions[name], stack)
	return errno(stack[0])
}

func TestEveryFunctionOfPreview1IsOffered(t *testing.T) {
	ctx := context.Background()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	theirs := runtime.Module(Module).ExportedFunctionDefinitions()
	for name, definition := range theirs {
		want := format.FuncType{Params: definition.ParamTypes(), Results: definition.ResultTypes()}
		if got := Functions[name].Type(); got.String() != want.String() {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	if len(Functions) != len(theirs) {
		t.Errorf("%d functions, want %d", len(Functions), len(theirs))
	}
}

func TestWildArgumentsNeverPanicOrChangeFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := []uint64{0, 0, 1, 1, 2, 3, 3, 4, 8, 48, 500, 512, math.MaxInt32, math.MaxUint32, math.MaxInt64, math.MaxUint64}
	for range 2000 {
		s, memory := newSystem(t)
		memory[0] = 'a'
		s.do("path_open", root, 0, 0, 1, 0, 0, 0, 0, 100)
		for i := 0; i < len(memory); i += 4 {
			le.PutUint32(memory[i:], uint32(values[random.IntN(len(values))]))
		}
		for name, function := range Functions {
			params := make([]uint64, len(function.params))
			for i := range params {
				params[i] = values[random.IntN(len(values))]
			}
			if name != Exit {
				s.do(name, params...)
			}
		}
		if file, _ := s.Files.root.walk("a"); string(file.data) != "text" || len(s.stdout) > 10 || s.now(realtimeClock) > math.MaxInt64 {
			t.Fatalf("the file holds %q, stdout %q and the clock %d", file.data, s.stdout, s.clock)
		}
	}
}

func TestOpenFilesAreBoundedAndReused(t *testing.T) {
	s, memory := newSystem(t)
	memory[0] = 'a'
	opened := 0
	for ; s.do("path_open", root, 0, 0, 1, 0, 0, 0, 0, 100) == success; opened++ {
	}
	s.do("fd_close", 9)
	if result := s.do("path_open", root, 0, 0, 1, 0, 0, 0, 0, 100); opened != maxDescriptors-4 || result != success || memory[100] != 9 {
		t.Errorf("opened %d files, then got %d and descriptor %d", opened, result, memory[100])
	}
}

func TestReaddirResumesFromItsCookie(t *testing.T) {
	s, memory := newSystem(t)
	const header, size = 24, 32
	var names []string
	for cookie := uint64(0); ; cookie = le.Uint64(memory) {
		if s.do("fd_readdir", root, 0, size, cookie, 100); le.Uint32(memory[100:]) == 0 {
			break
		}
		names = append(names, string(memory[header:][:le.Uint32(memory[16:])]))
	}
	if want := []string{"a", "bb", "bb.txt"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestPollWakesForTheEarliestTimer(t *testing.T) {
	s, memory := newSystem(t)
	s.store64(0, 7, clockEvent, 1, 500)
	s.store64(subscriptionSize, 8, clockEvent, realtimeClock, bootTime+200, 0, 1)
	s.do("poll_oneoff", 0, 200, 2, 300)
	if events, userData := le.Uint32(memory[300:]), le.Uint64(memory[200:]); events != 1 || userData != 8 || s.clock != 200 {
		t.Errorf("got %d events, the first %d, at %d", events, userData, s.clock)
	}
}

func TestNewFilesRefusesOddPaths(t *testing.T) {
	for _, paths := range []string{"/a", "../a", "a//b", ".", "a a/b"} {
		contents := map[string][]byte{}
		for path := range strings.FieldsSeq(paths) {
			contents[path] = nil
		}
		if _, err := NewFiles(contents); err == nil {
			t.Errorf("accepted %q", paths)
		}
	}
}
