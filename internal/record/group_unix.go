//go:build unix

package record

import (
	"os/exec"
	"syscall"
)

// inOwnGroup makes a command lead a process group, and returns what kills all of it.
func inOwnGroup(command *exec.Cmd) (kill func() error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
