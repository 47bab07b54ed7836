package main

import (
	"fmt"
	"os"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["records"] = writeScoreRecords }

// records FILE N OUTPUT... writes N records that take the JSON outputs in turn.
func writeScoreRecords(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	var lines []byte
	outputs := args[2:]
	for i := range count {
		lines = fmt.Appendf(lines, "{\"id\": %d, \"output\": %s}\n", i, outputs[i%len(outputs)])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), lines, 0o644))
}
