package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/statsgate"
)

// InspectOptions are the inspector's terms.
type InspectOptions struct {
	// Options hold the caps, in Ceiling. Stdin is never read.
	runner.Options
	// MaxSize is the most that the bundle may unpack to; zero means [bundlefmt.DefaultLimit].
	MaxSize campaign.Size
	// Signers, unless nil, must have signed the bundle.
	Signers *bundlefmt.Signers
	// Quick stops after [StepLeaks], and so grades nothing.
	Quick bool
	// AllowClaims lets a bundle pass although its deciding scores were withheld.
	AllowClaims bool
}

// An Inspection is what [Inspect] found, as far as it got. Close it.
type Inspection struct {
	ID       string
	Manifest *bundlefmt.Manifest
	// Passed says what each step that passed has shown, from the first.
	Passed []string
	// Failed is the step that did not pass, or zero.
	Failed Step

	Key    string // the fingerprint of the key that signed, if one did
	Signer string // its name in Signers

	// These are set from [StepIdentity] on.
	Fingerprint string            // as recomputed
	Claim       statsgate.Verdict // what the bundle's report says
	Arms        []Arm
	Graders     []Grader
	Gates       []Gate
	Caveats     []Caveat
	Withheld    int // how many val cases are not here

	// Dir is a private folder that holds the members, and Dataset the campaign in it.
	Dir     string
	Dataset *runner.Dataset
	// Results and Report are nil unless every step passed and every score was regraded here.
	Results *reports.Results
	Report  *reports.Report
}

// An Arm is one of a bundle's arms, with its recomputed digest.
type Arm struct {
	Name    string            `json:"name"`
	Digest  string            `json:"digest"`
	Claim   statsgate.Verdict `json:"claim"`
	Verdict statsgate.Verdict `json:"verdict"` // as [Inspection.Verdict]
}

// A Grader is one of a bundle's graders. Its options can make a built-in as lax as any custom one.
type Grader struct {
	Name    string `json:"name"`
	Use     string `json:"use"` // what it calls itself
	Builtin bool   `json:"builtin"`
	Options string `json:"options"` // canonical JSON, or empty
}

// A Gate is one of a bundle's gates, in words.
type Gate struct {
	Metric string `json:"metric"`
	Rule   string `json:"rule"`
}

// Verdict is empty unless there is a gate and all that it rests on was regraded here.
func (in *Inspection) Verdict() statsgate.Verdict {
	if in.Report == nil {
		return ""
	}
	return in.Report.Verdict
}

// Close removes the folder.
func (in *Inspection) Close() (err error) {
	if in.Dataset != nil {
		err = in.Dataset.Close()
	}
	return errors.Join(err, os.RemoveAll(in.Dir))
}

// An inspector is one call of Inspect.
type inspector struct {
	InspectOptions
	*Inspection
	file   string
	bundle *bundlefmt.Bundle

	scanner    *scanner
	leak       *leak
	duplicates *duplicates
	holdout    *holdout
	results    *reports.Results // with the holdout's rows, as claimed
	report     *reports.Report
}

// Inspect checks a bundle, using its bytes alone. The Inspection is never nil.
// The error is a [Refusal] if the bundle is not what it claims to be.
func Inspect(ctx context.Context, file string, options InspectOptions) (*Inspection, error) {
	options.Stdin, options.Note = nil, nil
	in := &inspector{InspectOptions: options, Inspection: new(Inspection), file: file}
	steps := []func(context.Context) error{in.extract, in.checkSignature, in.checkIdentity, in.checkLeaks}
	if !in.Quick {
		steps = append(steps, in.regrade, in.checkReport, in.checkClaims)
	}
	for _, step := range steps {
		if err := cmp.Or(step(ctx), ctx.Err()); err != nil {
			in.Failed = Step(min(len(in.Passed)+1, int(StepClaims)))
			return in.Inspection, in.explain(err)
		}
	}
	if in.Quick {
		in.caveat("not_regraded", "nothing was regraded, so the scores and the verdict are claims")
	} else if in.Withheld == 0 {
		in.Results, in.Report = in.results, in.report
		for i, arm := range in.Report.Arms {
			in.Arms[i].Verdict = arm.Verdict
		}
	}
	return in.Inspection, nil
}

func (in *inspector) pass(format string, args ...any) {
	in.Passed = append(in.Passed, fmt.Sprintf(format, args...))
}

// explain names the file and the step, and drops the private folder from paths.
func (in *inspector) explain(err error) error {
	text := err.Error()
	if in.Dir != "" {
		text = strings.ReplaceAll(text, in.Dir+string(filepath.Separator), "")
	}
	return &explained{fmt.Sprintf("%s: step %d (%s): %s", in.file, in.Failed, StepName(in.Failed), text), err}
}

type explained struct {
	text  string
	cause error
}

func (e *explained) Error() string { return e.text }
func (e *explained) Unwrap() error { return e.cause }

// read hands a member that the manifest lists to use.
func (in *inspector) read(path string, use func(content io.Reader, length int64) error) error {
	member, found := in.Manifest.Member(path)
	if !found {
		return refuse("%s is missing", path)
	}
	file, err := os.Open(inside(in.Dir, path))
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file, member.Length)
}

// readAll returns a member, unless it is longer than it has reason to be.
func (in *inspector) readAll(path string, most int) (content []byte, err error) {
	err = in.read(path, func(r io.Reader, length int64) error {
		if length > int64(most) {
			return refuse("%s has %d bytes, far more than pack would write", path, length)
		}
		content, err = io.ReadAll(r)
		return err
	})
	return content, err
}
