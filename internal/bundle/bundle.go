// Package bundle packs a campaign into one file, and checks a file that a
// stranger packed. Both go through the runner's one path: load, grade,
// summarise. docs/bundle-format.md specifies what they agree on.
package bundle

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"github.com/gradebox/gradebox/bundlefmt"
)

// The members that have fixed paths, and the folder of those that are only pinned.
const (
	ReadmePath     = "README.md"
	CampaignPath   = "campaign.toml"
	ResultsPath    = "results.jsonl"
	ReportPath     = "report.json"
	WithheldPath   = "withheld.jsonl"
	LineagePath    = "lineage.json"
	AttachmentsDir = "attachments/"
)

const gradersDir = "graders/"

// A Step is one of inspect's nine checks.
type Step = bundlefmt.Step

// The steps that follow those of [bundlefmt].
const (
	StepIdentity Step = bundlefmt.StepSignature + 1 + iota
	StepLeaks
	StepRegrade
	StepReport
	StepClaims
)

// StepName says in a word what a step checks.
func StepName(step Step) string {
	return [...]string{"container", "manifest", "members", "signature", "identity", "leaks", "regrading", "report", "holdout"}[step-1]
}

// A Refusal answers "no": a bundle is not what it claims to be, or must not be
// packed. Any other error means that there is no answer.
type Refusal struct{ Err error }

func (r *Refusal) Error() string { return r.Err.Error() }
func (r *Refusal) Unwrap() error { return r.Err }

func refuse(format string, args ...any) error { return &Refusal{fmt.Errorf(format, args...)} }

// Refused reports whether err is, or wraps, a [Refusal].
func Refused(err error) bool {
	_, refused := errors.AsType[*Refusal](err)
	return refused
}

// blame refuses a bundle for an error that its content caused, and passes on
// one that this machine did, such as a full disk.
func blame(err error) error {
	errno, fromSystem := errors.AsType[syscall.Errno](err)
	badName := errors.Is(errno, fs.ErrNotExist) || slices.Contains([]syscall.Errno{syscall.EISDIR, syscall.ENOTDIR, syscall.EINVAL, syscall.ENAMETOOLONG}, errno)
	if err == nil || fromSystem && !badName || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return &Refusal{err}
}

// clip keeps a stranger's text from flooding a message.
func clip(text string) string {
	const most = 100
	if len(text) > most {
		return text[:most] + "…"
	}
	return text
}
