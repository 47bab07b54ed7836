package wasm

import (
	"context"
	"crypto/sha256"
	"reflect"
	"strings"
	"testing"

	f "github.com/gradebox/gradebox/wasm/internal/format"
)

// A reply is what testdata/guest did with a request.
type reply struct {
	Outcome
	stdout, stderr string
}

func replyOf(in *Instance, outcome Outcome) reply {
	stdout, _ := in.Stdout()
	return reply{outcome, string(stdout), string(in.Stderr())}
}

var guestBudget = Budget{Fuel: 1e8}

func askReactor(t *testing.T, in *Instance, request string) reply {
	reset(t, in)
	view, _ := in.Writable(uint32(call(t, in, "input", guestBudget).Results[0]), uint32(len(request)))
	copy(view, request)
	return replyOf(in, call(t, in, "obey", guestBudget, uint64(len(request))))
}

func askCommand(t *testing.T, in *Instance, request string) reply {
	return replyOf(in, *must(in.Run(t.Context(), guestBudget, []byte(request))))
}

// TestGoGuests logs its outcomes, for portability.sh to compare between CPUs.
func TestGoGuests(t *testing.T) {
	t.Setenv("SECRET", "of the host")
	config := Config{
		Memory: 32 << 20,
		Args:   []string{"grader", "-v"},
		Files:  must(NewFiles(map[string][]byte{"lib/a.txt": []byte("hello"), "lib/b/c": nil, "z": nil})),
	}
	requests := []struct {
		request, stdout string
		status          Status
	}{
		{"count", "1", OK},
		{"loop", "", OutOfFuel},
		{"hoard 1000", "", OutOfMemory},
		{"hoard 20", "20", OK},
		{"churn 1", "25950", OK},
		{"exit 3", "", Exited},
		{"sleep", "1000h0m0s", OK},
		{"world", "[grader -v] [] 2000-01-01 00:00:00", OK},
		{"read /lib/../lib/a.txt", "hello<nil>", OK},
		{"read /etc/passwd", "open /etc/passwd: No such file or directory", OK},
		{"read ../../../etc/passwd", "open ../../../etc/passwd: No such file or directory", OK},
		{"read /z/x", "open /z/x: Not a directory", OK},
		{"read /lib", "read /lib: Is a directory", OK},
		{"write /new", "open /new: Read-only file system", OK},
		{"write /z", "open /z: Read-only file system", OK},
		{"leak /lib/a.txt", "4 eh", OK},
		{"walk /", ". lib lib/a.txt lib/b lib/b/c z ", OK},
		{"echo " + strings.Repeat("x", 60_000), strings.Repeat("x", 60_000), OK},
	}
	for name, guest := range map[string]struct {
		module  *Module
		ask     func(*testing.T, *Instance, string) reply
		prelude string
	}{
		"reactor": {goReactor(), askReactor, ""},
		"command": {goCommand(), askCommand, "ready;"},
	} {
		t.Run(name, func(t *testing.T) {
			reused := newInstance(t, guest.module, config)
			ask := func(request string) reply {
				got := guest.ask(t, reused, request)
				if want := guest.ask(t, newInstance(t, guest.module, config), request); !reflect.DeepEqual(got, want) {
					t.Errorf("%.30s: a used instance gave %+v, and a new one %+v", request, got, want)
				}
				t.Logf("outcome of %s %.20q: %v %.8x", name, request, got.Outcome, sha256.Sum256([]byte(got.stdout+got.stderr)))
				return got
			}
			for range 2 {
				for _, test := range requests {
					if got := ask(test.request); got.Status != test.status || got.stdout != guest.prelude+test.stdout {
						t.Errorf("%.30s: got %+v, want %v and %q", test.request, got, test.status, test.stdout)
					}
				}
				ask("random")
				if got := ask("panic at the disco"); got.Status == OK || !strings.HasPrefix(got.stderr, "panic: at the disco") {
					t.Errorf("a panic gave %+v", got)
				}
			}
		})
	}
}

func TestOutputIsBounded(t *testing.T) {
	whole := askCommand(t, newInstance(t, goCommand(), Config{}), "panic now").stderr
	in := newInstance(t, goCommand(), Config{Stdout: 8, Stderr: 20})
	if got := askCommand(t, in, "panic now"); got.stderr != whole[len(whole)-20:] || got.Message != "exit code 2" {
		t.Errorf("got %+v, want the end of %q", got, whole)
	}
	for request, wantWhole := range map[string]bool{"echo ab": true, "echo abc": false} {
		askCommand(t, in, request)
		if head, whole := in.Stdout(); string(head) != "ready;ab" || whole != wantWhole {
			t.Errorf("%s: got %q, %v", request, head, whole)
		}
	}
}

func TestCommandIsRewoundAgainAndAgain(t *testing.T) {
	in := newInstance(t, goCommand(), Config{})
	want := askCommand(t, in, "count")
	for i := range maxResumes + 10 {
		if got := askCommand(t, in, "count"); !reflect.DeepEqual(got, want) {
			t.Fatalf("run %d gave %+v, and the first %+v", i, got, want)
		}
	}
	if in.command.resumes != 9 {
		t.Errorf("%d runs resumed since the instance was rebuilt, want 9", in.command.resumes)
	}
}

func TestCommandWithTooLittleFuelToReachItsInput(t *testing.T) {
	run := func(in *Instance) reply { return replyOf(in, *must(in.Run(t.Context(), Budget{Fuel: 1000}, nil))) }
	in := newInstance(t, goCommand(), Config{})
	first := run(in)
	if got := askCommand(t, in, "count"); got.stdout != "ready;1" {
		t.Errorf("got %+v", got)
	}
	if again := run(in); first.Status != OutOfFuel || !reflect.DeepEqual(again, first) {
		t.Errorf("got %+v, then %+v", first, again)
	}
}

// TestCommandStoresAroundItsFirstRead has one function write to a card before and after the point where the cards are cleared.
func TestCommandStoresAroundItsFirstRead(t *testing.T) {
	increment := func(c *f.Code) *f.Code { return c.Get(0).Get(0).Op(f.I32Load).I32(1).Op(f.I32Add).Op(f.I32Store) }
	c := increment(code().I32(9000).Set(0)).I32(0).I32(0).I32(0).I32(0).With(f.Call, 0).Op(f.Drop)
	m := importing("fd_read", increment(c))
	m.Types[0], m.Funcs[0].Locals, m.Exports[0].Name = f.FuncType{}, []f.Locals{{Count: 1, Type: f.I32}}, "_start"
	in := newInstance(t, compile(t, m), Config{})
	for range 3 {
		got := askCommand(t, in, "")
		if counter, _ := in.Read(9000, 1); got.Status != OK || counter[0] != 2 {
			t.Fatalf("got %+v and a count of %d, want 2", got, counter[0])
		}
	}
}

func TestResetUndoesGrowth(t *testing.T) {
	// Grow, read the last word, write to it, and return what was read plus the size before.
	lastWord := func(c *f.Code) *f.Code { return c.Op(f.MemorySize).I32(f.PageSize).Op(i32Mul).I32(8).Op(f.I32Sub) }
	c := lastWord(code().Get(0).Op(f.MemoryGrow).Op(f.I64ExtendI32U)).Op(f.I64Load).Op(f.I64Add)
	in := newInstance(t, compile(t, tiny(lastWord(c).I64(1000).Op(f.I64Store))), Config{})
	for _, pages := range []uint64{3, 3, 0, 1000, 1000, keptGrowth / f.PageSize, keptGrowth / f.PageSize, 0} {
		if got := call(t, in, "run", Budget{}, pages); got.Results[0] != 1 || got.Memory != (1+pages)*f.PageSize {
			t.Errorf("growing by %d: got %+v", pages, got)
		}
		reset(t, in)
	}
}

func TestOnlyADeathAfterARefusalIsOutOfMemory(t *testing.T) {
	c := code().Get(0).Op(f.MemoryGrow).Op(f.Drop).Get(0).I32(1).Op(f.I32And).Open(f.If).Op(f.Unreachable).Op(f.End).I64(0)
	in := newInstance(t, compile(t, tiny(c)), Config{Memory: 4 * f.PageSize})
	for _, test := range []struct {
		pages uint64
		want  Status
	}{{5, OutOfMemory}, {3, Trapped}, {4, OK}, {1, Trapped}} {
		if got := call(t, in, "run", Budget{}, test.pages); got.Status != test.want {
			t.Errorf("growing by %d: got %+v, want %v", test.pages, got, test.want)
		}
		reset(t, in)
	}
}

func TestBudgetIsExactAndSpansCalls(t *testing.T) {
	// 6 units a turn, then end, i64.const and end.
	countdown := code().Open(f.Loop).Get(0).I32(1).Op(f.I32Sub).Tee(0).With(f.BrIf, 0).Op(f.End).I64(0)
	const turns, fuel = 1_000_000, 6*1_000_000 + 3
	in := newInstance(t, compile(t, tiny(countdown)), Config{})
	for _, test := range []struct {
		fuel uint64
		want []Status
	}{{fuel - 1, []Status{OutOfFuel}}, {fuel, []Status{OK, OutOfFuel}}, {2 * fuel, []Status{OK, OK, OutOfFuel}}} {
		for i, want := range test.want {
			if got := call(t, in, "run", Budget{Fuel: test.fuel}, turns); got.Status != want || got.Fuel != min(test.fuel, uint64(i+1)*fuel) {
				t.Errorf("call %d under %d: got %+v, want %v", i, test.fuel, got, want)
			}
		}
		reset(t, in)
	}
}

func TestRecordAllocatesNothing(t *testing.T) {
	in := newInstance(t, goReactor(), Config{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	input, obey := uint32(call(t, in, "input", Budget{}).Results[0]), goReactor().Func("obey")
	allocations := testing.AllocsPerRun(100, func() {
		view, _ := in.Writable(input, 5)
		must(in.Call(ctx, obey, guestBudget, uint64(copy(view, "count"))))
		reset(t, in)
	})
	if allocations != 0 {
		t.Errorf("%v allocations a record", allocations)
	}
}
