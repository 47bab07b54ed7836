package graders

import (
	"context"
	"errors"
	"fmt"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/wasm"
)

// A Grader is a compiled and configured grader. It is safe for concurrent use.
type Grader struct {
	program *program
	digest  [32]byte
	info    Info
	options canon.Value
	limits  Limits

	module  *sharedModule
	reactor *reactor       // nil for a command
	origin  *wasm.Instance // closed once it is set up; workers are its clones
}

// ErrStartTimeout says that a grader ran out of wall-clock time while it started,
// which may be the machine's fault and not its own.
var ErrStartTimeout = errors.New("the grader took too long to start")

// Load reads and compiles a grader, and has it check its options.
func Load(ctx context.Context, spec Spec) (*Grader, error) {
	p, err := readProgram(spec)
	var g *Grader
	if err == nil {
		g, err = load(ctx, p, spec)
	}
	if err != nil {
		return nil, fmt.Errorf("grader %s: %w", spec.Use, err)
	}
	return g, nil
}

func load(ctx context.Context, p *program, spec Spec) (*Grader, error) {
	g := &Grader{program: p, digest: p.digest(), options: spec.Options, limits: spec.Limits}
	if g.options.Empty() {
		g.options = canon.Value{Kind: canon.JSON, Data: []byte(noOptions)}
	}
	var err error
	if g.module, err = acquire(ctx, p.module, spec.Confined); err != nil {
		return nil, err
	}
	if err := g.start(ctx); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	g.info.Builtin = p.builtin()
	return g, nil
}

const noOptions = "{}"

// start sets up the instance that every record will meet.
func (g *Grader) start(ctx context.Context) (err error) {
	config := wasm.Config{Memory: g.limits.memory(), Args: []string{"grader"}, Start: g.limits.forStart(g.program)}
	if len(g.program.files) > 0 {
		if config.Files, err = wasm.NewFiles(g.program.files); err != nil {
			return err
		}
	}
	if g.reactor, err = findExports(g.module.Module); err != nil {
		return err
	}
	if g.reactor != nil {
		config.Setup = g.setUp
	}
	if g.origin, err = g.module.NewInstance(ctx, config); err != nil {
		if failed, ok := errors.AsType[*wasm.StartError](err); ok && failed.Status == wasm.TimedOut {
			return fmt.Errorf("%w: %s", ErrStartTimeout, failed.Message)
		}
		return err
	}
	if g.reactor != nil {
		g.info, err = parseInfo(g.reactor.declaration)
	} else {
		g.info = Info{Name: "command", TakesExpected: true, TakesInput: true}
	}
	return errors.Join(err, g.origin.Close())
}

// Info returns what the grader declares about itself.
func (g *Grader) Info() Info { return g.info }

// Digest identifies every byte that can grade, and no path, option or limit.
func (g *Grader) Digest() [32]byte { return g.digest }

// Close releases the grader. Close its workers first.
func (g *Grader) Close() error {
	module := g.module
	if g.module = nil; module == nil {
		return nil
	}
	return module.release()
}
