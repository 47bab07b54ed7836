package record

import (
	"os/exec"
	"strconv"
)

// inOwnGroup returns what kills a running command with all of its children.
func inOwnGroup(command *exec.Cmd) (kill func() error) {
	return func() error {
		if command.ProcessState != nil {
			return nil // its number may be another process's by now
		}
		return exec.Command("taskkill", "/F", "/T", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
}
