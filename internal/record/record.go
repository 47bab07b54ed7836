// Package record fills an arm's file by running its command on the host, once for
// each case and repeat. It is the one part of gradebox that is not sandboxed.
package record

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/graders/spell"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// Options say how to record. A zero budget is no limit.
type Options struct {
	DryRun      bool
	RetryFailed bool
	Jobs        int
	Timeout     time.Duration // for one call
	MaxTime     time.Duration
	MaxCalls    int
	MaxCost     float64
	Progress    func(done, total int)
}

// A Result says what a recording planned and did.
type Result struct {
	Arm      string   `json:"arm"`
	Path     string   `json:"path"`
	Command  []string `json:"command"`
	Commit   string   `json:"commit,omitempty"`
	Cases    int      `json:"cases"`
	Repeats  int      `json:"repeats"`
	Earlier  int      `json:"finished_earlier"`
	Planned  int      `json:"planned"`
	Finished int      `json:"finished"` // failures included
	Failed   int      `json:"failed"`
	Failure  string   `json:"first_failure,omitempty"`
	Cost     float64  `json:"cost"`
	Spent    string   `json:"spent_budget,omitempty"` // the flag of the budget that ended it early
}

// A call is one run of the command.
type call struct {
	slot
	input []byte
	stamp string
}

// A slot is the place of a call in the arm.
type slot struct {
	ID     string `json:"id"`
	Repeat int    `json:"repeat"`
}

// Arm records the named arm, going on from the calls that its file already has.
func Arm(ctx context.Context, c *campaign.Campaign, name string, options Options) (*Result, error) {
	index, err := findArm(c, name)
	if err != nil {
		return nil, err
	}
	arm := c.Arms[index]
	result := &Result{Arm: arm.Name, Path: arm.Path, Command: arm.Command, Repeats: max(arm.Repeats, 1)}
	dir, patch := c.Dir, []byte(nil)
	if arm.GitRef != "" {
		tree, err := checkOut(ctx, c, index)
		if err != nil {
			return nil, err
		}
		defer tree.remove()
		dir, patch, result.Commit = tree.dir, tree.patch, tree.commit
	}
	calls, err := listCalls(ctx, c, result)
	if err != nil {
		return nil, err
	}
	file, err := openFile(c.Path(arm.Path), options.DryRun)
	if err != nil {
		return nil, err
	}
	defer file.close()
	if calls, err = file.unfinished(calls, options); err != nil {
		return nil, err
	}
	result.Earlier, result.Planned = result.Cases*result.Repeats-len(calls), len(calls)
	if options.DryRun {
		return result, nil
	}
	if err := savePatch(c, arm, patch, result.Earlier > 0); err != nil {
		return nil, err
	}
	r := &recording{Options: options, dir: dir, file: file, result: result}
	return result, errors.Join(r.run(ctx, calls), file.sync())
}

func findArm(c *campaign.Campaign, name string) (int, error) {
	var recordable []string
	for _, arm := range c.Arms {
		if len(arm.Command) > 0 {
			recordable = append(recordable, arm.Name)
		}
	}
	switch {
	case len(recordable) == 0:
		return 0, c.Errorf(nil, "no arm has a command to record; add command = [\"program\", \"argument\"] to one")
	case name == "" && len(recordable) > 1:
		return 0, c.Errorf(nil, "say which arm to record with --arm: %s", strings.Join(recordable, ", "))
	case name != "" && !slices.Contains(recordable, name):
		return 0, c.Errorf(nil, "no arm named %q has a command; %s", name, spell.Advice(name, recordable))
	}
	name = cmp.Or(name, recordable[0])
	return slices.IndexFunc(c.Arms, func(arm campaign.Arm) bool { return arm.Name == name }), nil
}

// listCalls returns every call of the arm. All cases get one before any gets a second,
// so that a budget that runs out leaves the most cases covered.
func listCalls(ctx context.Context, c *campaign.Campaign, result *Result) ([]call, error) {
	var firsts []call
	unread := func(i int) bool { return len(c.Arms[i].Command) > 0 || !runner.Exists(c, i) }
	err := runner.EachInput(ctx, c, runner.Options{Unread: unread}, func(id string, input canon.Value) error {
		if input.Empty() {
			return c.Errorf(nil, "case %q has no input to give the command; give it one", id)
		}
		stamp := sha256.Sum256(fmt.Appendf(nil, "%q %s %s", result.Command, result.Commit, input.Data))
		firsts = append(firsts, call{slot{ID: id}, slices.Clone(input.Data), fmt.Sprintf("%x", stamp[:8])})
		return nil
	})
	result.Cases = len(firsts)
	var calls []call
	for repeat := range result.Repeats {
		for _, call := range firsts {
			call.Repeat = repeat
			calls = append(calls, call)
		}
	}
	return calls, err
}
