package sdk

import (
	"runtime"
	"unsafe"
)

// The structures of the ABI, which docs/abi.md describes. Go's pointers take
// eight bytes in WebAssembly and the ABI's four, so addresses are integers.
type (
	span  struct{ address, length uint32 }
	field struct {
		kind Kind
		span
	}
	part struct {
		name  span
		score float64
	}
	reply struct {
		status              Status
		flags               uint32
		score               float64
		note, parts, counts span
	}
)

const noMatchFlag = 1

// One variable, so that a record writes to few of the sandbox's memory cards.
var state struct {
	reply reply
	grade func(Record) Result
	// These keep what the host points into from the collector.
	result  Result
	parts   []part
	buffers [][]byte
}

//go:wasmexport gradebox_v1_alloc
func alloc(size uint32) unsafe.Pointer {
	buffer := make([]byte, size)
	state.buffers = append(state.buffers, buffer)
	return unsafe.Pointer(unsafe.SliceData(buffer))
}

//go:wasmexport gradebox_v1_configure
func configure(request unsafe.Pointer) unsafe.Pointer {
	fields := (*[2]field)(request)
	grader, result := configureServed(fields[0].value(request).Data, fields[1].value(request))
	if result.Status == OK {
		state.grade = grader.Grade
		warmUp(grader)
	}
	state.result = result
	return answer()
}

//go:wasmexport gradebox_v1_grade
func grade(request unsafe.Pointer) unsafe.Pointer {
	fields := (*[3]field)(request)
	state.result = state.grade(Record{fields[0].value(request), fields[1].value(request), fields[2].value(request)})
	return answer()
}

// value returns the field, whose bytes are in the same buffer as the request.
func (f *field) value(request unsafe.Pointer) Value {
	data := unsafe.Add(request, f.address-uint32(uintptr(request)))
	return Value{f.kind, unsafe.String((*byte)(data), f.length)}
}

// answer makes the reply for state.result.
func answer() unsafe.Pointer {
	result, reply := &state.result, &state.reply
	reply.status, reply.flags, reply.score = result.Status, 0, result.Score
	reply.note = spanOf(unsafe.StringData(result.Note), len(result.Note))
	reply.counts, reply.parts = spanOf(unsafe.SliceData(result.Counts), len(result.Counts)), span{}
	if result.NoMatch {
		reply.flags = noMatchFlag
	}
	if len(result.Parts) > 0 {
		state.parts = make([]part, len(result.Parts))
		for i, p := range result.Parts {
			state.parts[i] = part{spanOf(unsafe.StringData(p.Name), len(p.Name)), p.Score}
		}
		reply.parts = spanOf(&state.parts[0], len(state.parts))
	}
	return unsafe.Pointer(reply)
}

func spanOf[T any](first *T, length int) span {
	return span{uint32(uintptr(unsafe.Pointer(first))), uint32(length)}
}

// warmUp leaves the runtime ready for the snapshot. Work that it has not done
// by then, such as growing memory or the stack, is repeated for every record.
func warmUp(grader Grader) {
	const headroom = 1 << 20
	sink = make([]byte, headroom)
	sink = nil
	runtime.GC()
	growStack(32)
	for size := 8; size <= 4096; size += max(8, size/16&^7) {
		sink = make([]byte, size)
		sink = make([]*byte, size/8)
	}
	for _, record := range grader.WarmUp {
		grader.Grade(record)
	}
}

var sink any

//go:noinline
func growStack(kibibytes int) byte {
	var frame [1024]byte
	if kibibytes > 0 {
		frame[kibibytes] = growStack(kibibytes - 1)
	}
	return frame[kibibytes/2]
}
