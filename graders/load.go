package graders

import (
	"context"
	"errors"
)

// A Grader is a compiled and configured grader. It is safe for concurrent use.
type Grader struct {
	program *program
	digest  [32]byte
	info    Info
}

// Load reads and compiles a grader, and has it check its options.
func Load(_ context.Context, spec Spec) (*Grader, error) {
	p, err := readProgram(spec)
	if err != nil {
		return nil, err
	}
	return &Grader{program: p, digest: p.digest(), info: Info{Name: spec.Use, Builtin: p.builtin()}}, nil
}

// Info returns what the grader declares about itself.
func (g *Grader) Info() Info { return g.info }

// Digest identifies every byte that can grade, and no path, option or limit.
func (g *Grader) Digest() [32]byte { return g.digest }

// Close releases the grader.
func (g *Grader) Close() error { return nil }

// A Worker grades records one at a time.
type Worker struct{}

// NewWorker returns a worker for one goroutine.
func (g *Grader) NewWorker(context.Context) (*Worker, error) { return nil, errors.ErrUnsupported }

// Grade grades one record.
func (w *Worker) Grade(context.Context, Input) (*Result, error) { return nil, errors.ErrUnsupported }

// Close releases the worker.
func (w *Worker) Close() error { return nil }
