package format

import (
	"errors"
	"fmt"
	"unicode/utf8"
)

// The kinds of refusal.
var (
	ErrInvalid = errors.New("not a valid WebAssembly module")
	ErrFeature = errors.New("the module needs a feature beyond WebAssembly 2.0")
	ErrImport  = errors.New("the module needs an import that the sandbox does not offer")
	ErrLimit   = errors.New("the module is past a limit of the sandbox")
)

// A reader consumes bytes. After its first error it is empty and returns zeros.
type reader struct {
	data []byte
	err  error
}

func (r *reader) refuse(kind error, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
	}
	r.data = nil
}

func (r *reader) invalid(format string, args ...any) { r.refuse(ErrInvalid, format, args...) }

func (r *reader) needs(feature string) { r.refuse(ErrFeature, "%s; build it without that", feature) }

func (r *reader) byte() byte {
	if len(r.data) == 0 {
		r.invalid("it ends too soon")
		return 0
	}
	b := r.data[0]
	r.data = r.data[1:]
	return b
}

func (r *reader) bytes(n uint32) []byte {
	if uint64(n) > uint64(len(r.data)) {
		r.invalid("it ends too soon")
		return nil
	}
	b := r.data[:n:n]
	r.data = r.data[n:]
	return b
}

// fixed reads a little-endian integer of n bytes.
func (r *reader) fixed(n uint32) (v int64) {
	for i, b := range r.bytes(n) {
		v |= int64(b) << (8 * i)
	}
	return v
}

func (r *reader) u32() uint32 {
	var v uint64
	for shift := 0; shift < 32; shift += 7 {
		b := r.byte()
		v |= uint64(b&0x7f) << shift
		if b < 0x80 && v>>32 == 0 {
			return uint32(v)
		} else if b < 0x80 {
			break
		}
	}
	r.invalid("an integer is too long")
	return 0
}

// signed reads a signed LEB128 integer of so many bits.
func (r *reader) signed(bits int) (v int64) {
	for shift := 0; shift < bits; shift += 7 {
		b := r.byte()
		if b >= 0x80 {
			v |= int64(b&0x7f) << shift
			continue
		}
		last := int64(int8(b<<1) >> 1)
		if spare := last >> min(bits-shift-1, 7); spare != 0 && spare != -1 {
			break
		}
		return v | last<<shift
	}
	r.invalid("an integer is too long")
	return 0
}

func (r *reader) name() string {
	name := r.bytes(r.u32())
	if !utf8.Valid(name) {
		r.invalid("a name is not UTF-8")
	}
	return string(name)
}

// within hands the next length-prefixed part to read, which must consume all of it.
func (r *reader) within(read func()) {
	part := r.bytes(r.u32())
	rest := r.data
	r.data = part
	read()
	if len(r.data) > 0 {
		r.invalid("a section or function is longer than its contents")
	}
	if r.err == nil {
		r.data = rest
	}
}

// vector reads a count, then that many items. It allocates only for items that are really there.
func vector[T any](r *reader, what string, limit uint32, read func() T) (items []T) {
	n := r.u32()
	if uint64(n) > uint64(len(r.data)) {
		r.invalid("it ends too soon")
	} else if n > limit {
		r.refuse(ErrLimit, "%d %s, and the most is %d", n, what, limit)
	}
	for ; n > 0 && r.err == nil; n-- {
		items = append(items, read())
	}
	return items
}

func (r *reader) valueType() ValueType {
	t := r.byte()
	switch {
	case typeNames[t] != "":
	case t == 0x69 || t == 0x74:
		r.needs(featureExceptions)
	case t == 0x63 || t == 0x64:
		r.needs(featureTypedRefs)
	case 0x6a <= t && t <= 0x73:
		r.needs(featureGC)
	default:
		r.invalid("unknown type %#x", t)
	}
	return t
}

func (r *reader) refType() ValueType {
	t := r.valueType()
	if t != FuncRef && t != ExternRef {
		r.invalid("%s is not a reference type", typeNames[t])
	}
	return t
}
