package graders

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"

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
	files   *wasm.Files
	reactor *reactor // nil for a command

	// The worker that checked the options, which the first NewWorker takes.
	spare atomic.Pointer[Worker]
}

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
	if g.module, err = acquire(ctx, p.module); err != nil {
		return nil, err
	}
	if err := g.start(ctx); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	g.info.Builtin = p.builtin()
	if g.info.Name == "" {
		g.info.Name = strings.TrimSuffix(filepath.Base(spec.Use), filepath.Ext(spec.Use))
	}
	return g, nil
}

const noOptions = "{}"

// start makes the first worker, and keeps what the module declared to it.
func (g *Grader) start(ctx context.Context) (err error) {
	if g.reactor, err = findExports(g.module.Module); err != nil {
		return err
	}
	if len(g.program.files) > 0 {
		if g.files, err = wasm.NewFiles(g.program.files); err != nil {
			return err
		}
	}
	w, err := g.NewWorker(ctx)
	if err != nil {
		return err
	}
	g.spare.Store(w)
	g.info, err = parseInfo(w.declaration)
	return err
}

// Info returns what the grader declares about itself.
func (g *Grader) Info() Info { return g.info }

// Digest identifies every byte that can grade, and no path, option or limit.
func (g *Grader) Digest() [32]byte { return g.digest }

// Close releases the grader. Close its workers first.
func (g *Grader) Close() (err error) {
	if w := g.spare.Swap(nil); w != nil {
		err = w.Close()
	}
	if g.module != nil {
		err = errors.Join(err, g.module.release())
		g.module = nil
	}
	return err
}
