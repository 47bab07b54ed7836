package graders

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/wasm"
)

// The reactor ABI, which docs/abi.md describes.
const (
	exportPrefix = "gradebox_v1_"
	exportType   = "(i32) -> (i32)"
	fieldSize    = 12
	// A request that fits the buffer, which is allocated before the snapshot,
	// costs one call and not two.
	bufferSize = 64 << 10
)

var le = binary.LittleEndian

// A reactor is a module that uses the ABI.
type reactor struct {
	alloc, grade *wasm.Func
	configure    *wasm.Func // may be nil

	buffer      uint32 // the address at which it takes most requests
	declaration []byte // its reply to configure
}

// findExports returns a reactor's exports, or nil for a WASI command.
func findExports(module *wasm.Module) (*reactor, error) {
	r := &reactor{
		alloc:     module.Func(exportPrefix + "alloc"),
		grade:     module.Func(exportPrefix + "grade"),
		configure: module.Func(exportPrefix + "configure"),
	}
	switch {
	case r.grade == nil && module.Func("_start") != nil:
		return nil, nil
	case r.grade == nil:
		return nil, errors.New("the module exports neither _start, as a WASI command does, nor " + exportPrefix + "grade (see docs/abi.md)")
	case r.alloc == nil:
		return nil, errors.New("the module does not export " + exportPrefix + "alloc (see docs/abi.md)")
	}
	for _, f := range []*wasm.Func{r.alloc, r.grade, r.configure} {
		if f != nil && f.Type != exportType {
			return nil, fmt.Errorf("the export %s has the type %s, and needs %s", f.Name, f.Type, exportType)
		}
	}
	return r, nil
}

// setUp prepares a reactor for its snapshot.
func (g *Grader) setUp(ctx context.Context, instance *wasm.Instance) error {
	w := Worker{grader: g, instance: instance}
	err := w.configure(ctx)
	switch failed, ok := errors.AsType[*failure](err); {
	case !ok:
		return err
	case failed.status == Timeout:
		return fmt.Errorf("%w: %s", ErrStartTimeout, failed.message)
	case g.module.Func("_start") != nil:
		return errors.New("the module has a reactor's exports, but was built as a command: " +
			"build it with -buildmode=c-shared in Go, -mexec-model=reactor in C, or as a cdylib in Rust")
	}
	return errors.New(withStderr("the module did not start: "+err.Error(), instance))
}

func (w *Worker) configure(ctx context.Context) error {
	g := w.grader
	// The sandbox repeats this for some guests, on any goroutine and to the same effect.
	first := g.origin == nil
	budget := g.limits.forStart(g.program)
	buffer, err := w.alloc(ctx, budget, bufferSize)
	if err != nil {
		return err
	}
	if first {
		g.reactor.buffer = buffer
	}
	if g.reactor.configure == nil {
		if string(g.options.Data) != noOptions {
			return errors.New("the module takes no options, since it does not export " + exportPrefix + "configure: remove them")
		}
		return nil
	}
	reply, err := w.call(ctx, g.reactor.configure, budget, canon.String(g.program.entry), g.options)
	switch {
	case err != nil:
		return err
	case reply.status != replyOK:
		return errors.New(string(appendNote(nil, reply.note)))
	case len(reply.note) > maxJSON:
		return invalid("its description of itself is longer than %d bytes", maxJSON)
	case first:
		g.reactor.declaration = bytes.Clone(reply.note)
	}
	return nil
}

func (w *Worker) gradeReactor(ctx context.Context, in *Input) error {
	g := w.grader
	reply, err := w.call(ctx, g.reactor.grade, g.limits.forRecord(in), in.Output, in.Expected, in.Input)
	if err == nil {
		err = w.readReply(&reply)
	}
	stdout, _ := w.instance.Stdout()
	w.result.Printed = append(append(w.result.Printed, stdout...), w.instance.Stderr()...)
	if err != nil {
		return errors.Join(w.settle(err), w.instance.Reset(ctx))
	}
	return w.instance.Reset(ctx)
}

// call passes fields to an export. The reply is valid until the instance is reset.
func (w *Worker) call(ctx context.Context, f *wasm.Func, budget wasm.Budget, fields ...canon.Value) (reply, error) {
	size := uint64(fieldSize * len(fields))
	for _, field := range fields {
		size += uint64(len(field.Data)) + 1
	}
	address := w.grader.reactor.buffer
	// A module may keep pointers into its options, so they get memory of their own.
	if size > bufferSize || f != w.grader.reactor.grade {
		var err error
		if address, err = w.alloc(ctx, budget, size); err != nil {
			return reply{}, err
		}
	}
	request, ok := w.instance.Writable(address, uint32(size))
	if !ok {
		return reply{}, invalid("%salloc returned an address outside the module's memory", exportPrefix)
	}
	next := fieldSize * len(fields)
	for i, field := range fields {
		header := request[i*fieldSize:]
		le.PutUint32(header, uint32(field.Kind))
		le.PutUint32(header[4:], address+uint32(next))
		le.PutUint32(header[8:], uint32(len(field.Data)))
		next += copy(request[next:], field.Data)
		request[next] = 0 // so that C can use its string functions
		next++
	}
	outcome, err := w.instance.Call(ctx, f, budget, uint64(address))
	if err := w.track(outcome, err); err != nil {
		return reply{}, err
	}
	return w.replyAt(uint32(outcome.Results[0]))
}

func (w *Worker) alloc(ctx context.Context, budget wasm.Budget, size uint64) (address uint32, err error) {
	if size <= min(w.grader.limits.memory(), math.MaxUint32) {
		outcome, err := w.instance.Call(ctx, w.grader.reactor.alloc, budget, size)
		if err := w.track(outcome, err); err != nil {
			return 0, err
		}
		address = uint32(outcome.Results[0])
	}
	if address == 0 {
		return 0, &failure{Memory, fmt.Sprintf("no room for %d bytes in the grader's memory: raise limits.memory", size)}
	}
	return address, nil
}
