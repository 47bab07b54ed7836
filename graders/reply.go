package graders

import "math"

// The layout of a reactor's reply.
const (
	replySize   = 40
	partSize    = 16
	countSize   = 8
	noMatchFlag = 1
)

// The statuses of a reply.
const (
	replyOK = iota
	replyError
	replyAbsent
	replyJSON // the note is the result, as a command would print it
	replyMemory
)

// A reply is a reactor's answer, with views into its memory.
type reply struct {
	status, flags       uint32
	score               float64
	note, parts, counts []byte
}

func (w *Worker) replyAt(address uint32) (reply, error) {
	raw, ok := w.instance.Read(address, replySize)
	if !ok || address == 0 {
		return reply{}, invalid("the reply's address, %#x, is null or outside the module's memory", address)
	}
	note, noteOK := w.view(raw[16:], 1)
	parts, partsOK := w.view(raw[24:], partSize)
	counts, countsOK := w.view(raw[32:], countSize)
	if !noteOK || !partsOK || !countsOK {
		return reply{}, errWildPointer
	}
	return reply{le.Uint32(raw), le.Uint32(raw[4:]), math.Float64frombits(le.Uint64(raw[8:])), note, parts, counts}, nil
}

var errWildPointer = invalid("the reply points outside the module's memory")

// view returns the guest's array that span gives the address and length of.
func (w *Worker) view(span []byte, itemSize uint64) ([]byte, bool) {
	size := uint64(le.Uint32(span[4:])) * itemSize
	if size == 0 || size > math.MaxUint32 {
		return nil, size == 0
	}
	return w.instance.Read(le.Uint32(span), uint32(size))
}

// readReply checks a reply, and copies it into the result.
func (w *Worker) readReply(reply *reply) error {
	r := &w.result
	switch reply.status {
	case replyJSON:
		return w.readJSON(reply.note)
	case replyError, replyMemory:
		if r.Status = Error; reply.status == replyMemory {
			r.Status = Memory
		}
		r.Note = appendNote(r.Note, reply.note)
		return nil
	case replyAbsent:
		r.Status, r.Note = Absent, appendNote(r.Note, reply.note)
		return nil
	}
	if reply.status != replyOK || reply.flags&^noMatchFlag != 0 {
		return invalid("unknown status %d or flags %#x", reply.status, reply.flags)
	}
	r.Note, r.NoMatch = appendNote(r.Note, reply.note), reply.flags == noMatchFlag
	for rest := reply.parts; len(rest) > 0; rest = rest[partSize:] {
		name, ok := w.view(rest, 1)
		if !ok {
			return errWildPointer
		}
		if err := w.addPart(name, math.Float64frombits(le.Uint64(rest[8:]))); err != nil {
			return err
		}
	}
	for rest := reply.counts; len(rest) > 0; rest = rest[countSize:] {
		if err := w.addCount(int64(le.Uint64(rest))); err != nil {
			return err
		}
	}
	return w.setScore(reply.score)
}
