package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptPrograms["agent"] = fakeAgent
	scriptCommands["sums"] = sums
	scriptCommands["edit"] = edit
	scriptCommands["copy-folder"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
	}
}

// fakeAgent, run as "agent SKILL", stands for a system being recorded. It doubles a number up to SKILL,
// gets larger ones wrong, and misbehaves on request. It logs its calls to $CALLS.
func fakeAgent() {
	input, _ := io.ReadAll(os.Stdin)
	if log, err := os.OpenFile(os.Getenv("CALLS"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		fmt.Fprintf(log, "%s %s\n", input, os.Getenv("GRADEBOX_REPEAT"))
	}
	fmt.Fprintln(os.Stderr, "gradebox: cost=0.25")
	skill, err := strconv.Atoi(os.Args[1])
	if text, unread := os.ReadFile(os.Args[1]); err != nil && unread == nil {
		skill, _ = strconv.Atoi(strings.TrimSpace(string(text)))
	}
	number, _ := strconv.Atoi(string(input))
	switch {
	case string(input) == "crash":
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(3)
	case string(input) == "hang":
		child := exec.Command("agent", "0")
		child.Stdin = strings.NewReader("linger")
		_ = child.Run()
	case string(input) == "linger":
		time.Sleep(2 * time.Second)
		_ = os.WriteFile("survivor", nil, 0o666)
	case number <= skill:
		fmt.Println(2 * number)
	default:
		fmt.Println("no idea")
	}
}

// sums FILE CASES SKILL writes what the agent would answer, with the cases' fields.
// Every second one is held out.
func sums(ts *testscript.TestScript, _ bool, args []string) {
	cases, _ := strconv.Atoi(args[1])
	skill, _ := strconv.Atoi(args[2])
	var text strings.Builder
	for n := 1; n <= cases; n++ {
		output, split := "no idea", "train"
		if n <= skill {
			output = strconv.Itoa(2 * n)
		}
		if n%2 == 0 {
			split = "val"
		}
		fmt.Fprintf(&text, `{"id":"sum-%d","input":%[1]d,"expected":%d,"part":%q,"output":%q}`+"\n", n, 2*n, split, output)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text.String()), 0o666))
}

// edit FILE OLD NEW replaces the first OLD, which must be there.
func edit(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o666))
}
