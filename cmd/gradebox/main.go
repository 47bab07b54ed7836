// Command gradebox grades recorded outputs in a WebAssembly sandbox and says
// whether a candidate beats a baseline.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/graders/spell"
	"github.com/gradebox/gradebox/reports/prose"
)

// version is set by the release build.
var version string

func main() {
	defer runtime.KeepAlive(tuneCollector())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// tuneCollector keeps a large run near the size of its data. That is mostly free of
// pointers, so collecting more often than Go would costs little. The ballast is never
// touched, so it takes no memory, but it spares a small heap constant collection.
func tuneCollector() (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(25)
	return make([]byte, 128<<20)
}

// An exitCode ends a command that has already printed its result.
type exitCode int

const (
	exitYes exitCode = iota
	exitNo
	exitCannotAnswer
)

func (code exitCode) Error() string { return fmt.Sprintf("exit %d", int(code)) }

// A refusal is an error that answers "no", such as a failed check. Any other
// error means "cannot answer".
type refusal struct{ error }

// execute runs one command line and returns its exit code.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := newApp(stdin, stdout, stderr)
	args, err := flagsFirst(app, args)
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, args...))
	}
	if code := exitYes; err == nil || errors.As(err, &code) {
		return int(code)
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(stderr, "gradebox:", prose.Printable(err.Error()))
	if errors.As(err, &refusal{}) {
		return int(exitNo)
	}
	return int(exitCannotAnswer)
}

var commands []*cli.Command

// register adds a command; each command's file calls it.
func register(command *cli.Command) { commands = append(commands, command) }

// helpOrder lists the commands as a user meets them.
var helpOrder = strings.Fields("run compare init show plan graders try bless pack inspect unpack merge " +
	"seal record promote graft audit log completion")

func newApp(stdin io.Reader, stdout, stderr io.Writer) *cli.App {
	app := &cli.App{
		Name:      "gradebox",
		Usage:     "grade recorded outputs in a sandbox, and decide whether B beats A",
		UsageText: "gradebox COMMAND [flags] [arguments]",
		Description: "Example:\n  gradebox compare old.jsonl new.jsonl --grader exact\n\n" +
			"Exit codes:\n  0  yes\n  1  no\n  2  cannot answer: bad input, or too much missing",
		Version:                   buildVersion(),
		Reader:                    stdin,
		Writer:                    stdout,
		ErrWriter:                 stderr,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
		Commands:                  slices.Clone(commands),
	}
	slices.SortFunc(app.Commands, func(a, b *cli.Command) int {
		return slices.Index(helpOrder, a.Name) - slices.Index(helpOrder, b.Name)
	})
	for _, command := range app.Commands {
		command.OnUsageError = usageError
		command.HideHelpCommand = true // a file may be named "help"
	}
	return app
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w; see `%s --help`", err, c.Command.HelpName)
}

// wantArgs refuses a command line with too few or too many arguments. A
// negative most allows any number.
func wantArgs(c *cli.Context, least, most int) error {
	if c.NArg() >= least && (most < 0 || c.NArg() <= most) {
		return nil
	}
	return usageError(c, fmt.Errorf("usage: %s %s", c.Command.HelpName, c.Command.ArgsUsage), false)
}

func didYouMean(word string, choices []string, prefix string) string {
	if near := spell.Closest(word, choices); near != "" {
		return fmt.Sprintf("; did you mean %s%s?", prefix, near)
	}
	return "."
}

// note prints a line for the user that is no part of the result.
func note(c *cli.Context, format string, args ...any) {
	fmt.Fprintln(c.App.ErrWriter, prose.Printable(fmt.Sprintf(format, args...)))
}
