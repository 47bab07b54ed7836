package record

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const (
	// maxOutput keeps a record under the readers' limit even if every byte needs an escape.
	maxOutput  = 10 << 20
	stderrTail = 1 << 10
	costPrefix = "gradebox: cost="
)

// call runs the command once. It returns no line for a call that ctx cut short or
// that could not start.
func (r *recording) call(ctx context.Context, c call) (*line, error) {
	limited, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	argv := r.result.Command
	command := exec.CommandContext(limited, argv[0], argv[1:]...)
	stdout, stderr := &cappedBuffer{overflow: cancel}, &stderrLog{}
	command.Dir, command.Stdin, command.Stdout, command.Stderr = r.dir, bytes.NewReader(c.input), stdout, stderr
	command.Env = append(command.Environ(), "GRADEBOX_REPEAT="+strconv.Itoa(c.Repeat))
	command.WaitDelay = time.Second // for a child that keeps the pipes open
	killGroup := inOwnGroup(command)
	command.Cancel = killGroup

	start := time.Now()
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the command of arm %q; it is a program and its arguments, run with no shell from the campaign's folder: %w", r.result.Arm, err)
	}
	err := command.Wait()
	latency := time.Since(start).Round(time.Microsecond).Seconds()
	_ = killGroup() // whatever it left running
	stderr.endLine()

	finished := &line{slot: c.slot, Stamp: c.stamp, Cost: stderr.cost}
	switch {
	case stdout.overflowed:
		finished.Error = fmt.Sprintf("it printed more than %d MiB", maxOutput>>20)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		output := strings.TrimSuffix(strings.TrimSuffix(string(stdout.text), "\n"), "\r")
		finished.Output, finished.Latency = &output, &latency
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		finished.Error = fmt.Sprintf("timed out after %v", r.Timeout)
	default:
		finished.Error = strings.TrimSuffix(fmt.Sprintf("%v: %s", err, bytes.TrimSpace(stderr.tail)), ": ")
	}
	return finished, nil
}

type cappedBuffer struct {
	text       []byte
	overflow   func()
	overflowed bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.overflowed = b.overflowed || len(b.text)+len(p) > maxOutput; b.overflowed {
		b.overflow()
	} else {
		b.text = append(b.text, p...)
	}
	return len(p), nil
}

// A stderrLog keeps the end of standard error, and adds up the costs reported on it.
type stderrLog struct {
	tail []byte
	line []byte // the start of the current line
	cost *float64
}

func (l *stderrLog) Write(p []byte) (int, error) {
	l.tail = append(l.tail, p...)
	l.tail = l.tail[max(0, len(l.tail)-stderrTail):]
	for piece := range bytes.Lines(p) {
		if l.line = append(l.line, piece[:min(len(piece), max(0, 100-len(l.line)))]...); piece[len(piece)-1] == '\n' {
			l.endLine()
		}
	}
	return len(p), nil
}

func (l *stderrLog) endLine() {
	number, reported := strings.CutPrefix(string(l.line), costPrefix)
	l.line = l.line[:0]
	if cost, err := strconv.ParseFloat(strings.TrimSpace(number), 64); reported && err == nil && cost >= 0 && cost < math.MaxFloat32 {
		if l.cost != nil {
			cost += *l.cost
		}
		l.cost = &cost
	}
}
