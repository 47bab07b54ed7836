// A grader for tests, which does what each output tells it to. With the tag
// reactor it uses the SDK.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"unsafe"
)

var (
	calls int
	hoard [][]byte
)

// obey returns how many records this instance has seen, if it returns at all.
func obey(order string) int {
	calls++
	switch order {
	case "loop":
		for calls > 0 {
		}
	case "allocate":
		for {
			hoard = append(hoard, make([]byte, 8<<20))
		}
	case "panic":
		panic("the grader gave up")
	case "exit":
		fmt.Fprint(os.Stderr, strings.Repeat("chatter\n", 10_000), "last words")
		os.Exit(3)
	case "trap":
		calls = *(*int)(unsafe.Add(unsafe.Pointer(&calls), math.MaxInt32))
	case "flood":
		os.Stdout.Write(make([]byte, 4<<20))
	case "print":
		fmt.Fprint(os.Stderr, "a remark")
	}
	return calls
}

func main() {
	stdin, _ := io.ReadAll(os.Stdin)
	var record struct{ Output string }
	_ = json.Unmarshal(stdin, &record)
	if record.Output == "echo" {
		_ = json.NewEncoder(os.Stdout).Encode(map[string]any{"score": 1, "note": string(stdin)})
	} else {
		fmt.Println(obey(record.Output))
	}
}
