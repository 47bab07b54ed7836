package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gradebox/gradebox/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, scriptPrograms)
}

// Test files add their own programs, commands and conditions to these from init.
var (
	scriptPrograms   = map[string]func(){"gradebox": main}
	scriptCommands   = map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "field": field}
	scriptConditions = map[string]func() bool{"shared": func() bool { _, ok := testenv.SharedDir(); return ok }}
	// scriptEnv names the variables that scripts inherit.
	scriptEnv = []string{"GRADEBOX_CACHE", "GRADEBOX_RUNTIMES"}
)

// TestScripts runs testdata/script through the real command. Scripts see the
// checkout as $ROOT, and the public data, where [shared] holds, as $SHARED.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds:                scriptCommands,
		Condition: func(name string) (bool, error) {
			if holds := scriptConditions[name]; holds != nil {
				return holds(), nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
		Setup: func(env *testscript.Env) error {
			shared, _ := testenv.SharedDir()
			env.Setenv("SHARED", shared)
			env.Setenv("ROOT", testenv.Root())
			// One compilation cache for all scripts, since compiling dwarfs the rest.
			if cache, err := os.UserCacheDir(); err == nil {
				env.Setenv("XDG_CACHE_HOME", cache)
			}
			for _, name := range scriptEnv {
				if value, set := os.LookupEnv(name); set {
					env.Setenv(name, value)
				}
			}
			return nil
		},
	})
}

// exits CODE PROGRAM ARG... runs a program and requires that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit %d, want %s", got, args[0])
	}
}

// field FILE PATH WANT requires a value in a JSON file, or in stdout. A number
// with a decimal point must match to the digits given.
func field(ts *testscript.TestScript, negate bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	for step := range strings.SplitSeq(args[1], "/") {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		found := false
		if index, err := strconv.Atoi(step); err == nil && index < len(list) {
			value = list[index]
		} else if value, found = object[step]; !found {
			ts.Fatalf("%s has no %s: nothing at %q", args[0], args[1], step)
		}
	}
	got, isText := value.(string)
	if !isText {
		encoded, _ := json.Marshal(value)
		got = string(encoded)
	}
	same := got == args[2]
	if number, ok := value.(float64); ok && strings.Contains(args[2], ".") {
		want, err := strconv.ParseFloat(args[2], 64)
		ts.Check(err)
		same = math.Abs(number-want) <= 0.5*math.Pow10(strings.Index(args[2], ".")+1-len(args[2]))
	}
	if same == negate {
		ts.Fatalf("%s is %s, against %s", args[1], got, args[2])
	}
}
