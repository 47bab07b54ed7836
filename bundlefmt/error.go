package bundlefmt

import (
	"errors"
	"fmt"
)

// Step numbers a check in the order that a verifier makes them.
type Step int

// The checks that this package makes.
const (
	StepContainer Step = 1 + iota
	StepManifest
	StepMembers
	StepSignature
)

// ErrTooLarge is wrapped by the [Error] for a bundle that unpacks to more than
// its reader allows.
var ErrTooLarge = errors.New("it unpacks to more than the limit")

// Error is a fault of a bundle, as opposed to one of the machine reading it.
type Error struct {
	Step   Step
	Member string // the member at fault, if there is one
	Err    error
}

func (e *Error) Error() string {
	if e.Member == "" {
		return e.Err.Error()
	}
	return fmt.Sprintf("%q: %v", e.Member, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

func fault(step Step, member, format string, args ...any) *Error {
	return &Error{Step: step, Member: member, Err: fmt.Errorf(format, args...)}
}
