package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// highestCaps returns the most that any of a campaign's graders or programs asks for a record.
// The fuel is zero if all take the default.
func highestCaps(c *campaign.Campaign) (most campaign.Limits) {
	var asked []campaign.Limits
	for _, grader := range c.Graders {
		asked = append(asked, grader.Limits.Or(c.Limits))
	}
	if slices.ContainsFunc(c.Arms, func(arm campaign.Arm) bool { return arm.Program != "" }) {
		asked = append(asked, c.Limits)
	}
	for _, own := range asked {
		most.Memory = max(most.Memory, cmp.Or(own.Memory, graders.DefaultMemory))
		most.Fuel = max(most.Fuel, own.Fuel)
		most.Timeout = max(most.Timeout, campaign.Duration(cmp.Or(time.Duration(own.Timeout), graders.DefaultTimeout)))
	}
	return most
}

// flagsToInspect returns those that a peer needs because the bundle is over a default cap.
func (p *packing) flagsToInspect() string {
	var flags []string
	asked, most := highestCaps(p.resolved), runner.DefaultCeiling
	if limit := bundlefmt.DefaultLimit(p.Size); p.Manifest.Size() > limit {
		flags = append(flags, fmt.Sprint("--allow-size ", sizeToAllow(p.Manifest, limit)))
	}
	if asked.Memory > most.Memory {
		flags = append(flags, fmt.Sprint("--allow-memory ", asked.Memory))
	}
	if asked.Fuel > most.Fuel {
		flags = append(flags, fmt.Sprint("--allow-fuel ", asked.Fuel))
	}
	if asked.Timeout > most.Timeout {
		flags = append(flags, fmt.Sprint("--allow-timeout ", time.Duration(asked.Timeout)))
	}
	return strings.Join(flags, " ")
}

func gradeInTime(ctx context.Context, d *runner.Dataset) (*reports.Results, error) {
	results, err := d.Grade(ctx)
	if err != nil {
		return nil, err
	}
	if at, found := firstTimeout(results); found {
		return nil, refuseTimeout(at.describe(results, true))
	}
	return results, nil
}

func openInTime(ctx context.Context, c *campaign.Campaign, options runner.Options) (*runner.Dataset, error) {
	d, err := runner.Open(ctx, c, options)
	if err != nil {
		return nil, err
	}
	arm, err := d.TimedOut()
	if err == nil && arm != "" {
		err = refuseTimeout(fmt.Sprintf("the program of arm %q", arm))
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func refuseTimeout(what string) error {
	return refuse("%s ended in a timeout, which no peer could reproduce; raise [limits] timeout, or lower fuel until that runs out first", what)
}
