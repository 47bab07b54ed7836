package wasm

import "time"

// A Budget caps all the calls between one Reset and the next. A zero field is no cap.
type Budget struct {
	Fuel    uint64        // about one unit an instruction
	Timeout time.Duration // a backstop: the one cap that depends on the machine
}

// Status says how a call ended.
type Status uint8

// The ways in which a call ends.
const (
	OK          Status = iota
	Trapped            // the guest did something that WebAssembly forbids
	Exited             // the guest called proc_exit
	OutOfFuel          // the guest ran past Budget.Fuel
	OutOfMemory        // the guest trapped or exited after it was refused memory
	TimedOut           // the guest ran past Budget.Timeout
)

func (s Status) String() string {
	return [...]string{"ok", "trap", "exit", "fuel", "memory", "timeout"}[s]
}

// An Outcome describes a call. Unless the call timed out, it is the same on every machine.
type Outcome struct {
	Status   Status
	Message  string   // why the call failed, such as "trap: unreachable" or "exit code 2"
	ExitCode uint32   // the argument of proc_exit
	Results  []uint64 // what the function returned, if Status is OK
	Fuel     uint64   // used since the last Reset; the cap itself if Status is OutOfFuel
	Memory   uint64   // the size of the guest's memory in bytes
}

// A StartError reports a guest that failed before its Setup could begin: its
// memory starts above the cap, or its start function or _initialize failed.
type StartError struct {
	Outcome
	Stderr string
}

func (e *StartError) Error() string {
	if e.Stderr == "" {
		return "the module did not start: " + e.Message
	}
	return "the module did not start: " + e.Message + "\n" + e.Stderr
}
