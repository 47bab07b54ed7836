package bundle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/internal/bundle/secrets"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// checkIdentity makes step 5: the evidence is what the fingerprint and the digests
// name, and there is nothing besides. It also runs the search of step 6, beside its own work.
func (in *inspector) checkIdentity(ctx context.Context) error {
	c, err := in.readCampaign()
	if err != nil {
		return err
	}
	in.Withheld = c.Packed.Withheld
	in.scanner = newScanner(secrets.Private{}, c.Bundle.Allow, in.Jobs)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		if in.leak = in.scanner.scanText(bundlefmt.ManifestPath, in.bundle.Encoded); in.leak == nil {
			in.leak, err = in.scanner.scanFiles(ctx, in.Dir, slices.DeleteFunc(slices.Clone(in.Manifest.Members), isBuiltin))
		}
		return err
	})
	group.Go(func() error {
		if err := in.open(ctx, c); err != nil {
			return err
		}
		if err := in.checkDigests(); err != nil {
			return err
		}
		return in.checkEvidence(ctx)
	})
	if err := group.Wait(); errors.Is(err, runner.ErrValPresent) {
		in.pass("not checked")
		return refuse("cases.jsonl holds val cases, which the bundle says are withheld")
	} else if err != nil {
		return err
	}
	in.Fingerprint = in.Dataset.Fingerprint()
	in.settingCaveats()
	if in.Withheld > 0 {
		in.pass("fingerprint and digests recomputed, with the val half of each as claimed")
	} else {
		in.pass("fingerprint and digests recomputed from the cases, outputs and graders")
	}
	return nil
}

// readCampaign accepts only a packed campaign, which can name nothing outside its folder.
func (in *inspector) readCampaign() (*campaign.Campaign, error) {
	text, err := in.readAll(CampaignPath, 1<<20)
	if err != nil {
		return nil, err
	}
	c, err := campaign.Parse(text, CampaignPath)
	switch {
	case err != nil:
		return nil, &Refusal{err}
	case c.Packed == nil:
		return nil, refuse("%s has no [packed] table, so pack did not write it", CampaignPath)
	case len(c.Cases) != 1:
		return nil, refuse("%s must have one [[cases]] table, as pack writes it", CampaignPath)
	case len(c.Bundle.Mask) > 0 || slices.ContainsFunc(c.Bundle.Allow, func(entry string) bool { return !secrets.IsPin(entry) }):
		return nil, refuse("%s holds mask or allow literals, which pack leaves out", CampaignPath)
	}
	if encoded, err := c.Encode(); err != nil || !bytes.Equal(encoded, text) {
		in.caveat("other_layout", "%s is laid out differently from this release's, and any comment in it is not verified", CampaignPath)
	}
	c.Dir = in.Dir
	return c, nil
}

func (in *inspector) open(ctx context.Context, c *campaign.Campaign) (err error) {
	// The count is checked after the runner's own checks, which name its causes better.
	pinned := c.CaseCount
	c.CaseCount = 0
	in.Dataset, err = runner.Open(ctx, c, in.Options)
	c.CaseCount = pinned
	if errors.Is(err, runner.ErrOverCeiling) {
		return err
	} else if errors.Is(err, graders.ErrStartTimeout) {
		return in.tooSlow("starting a grader or program")
	} else if err != nil {
		return blame(err)
	}
	if arm, err := in.Dataset.TimedOut(); err != nil {
		return err
	} else if arm != "" {
		return in.tooSlow(fmt.Sprintf("the program of arm %q", arm))
	}
	if count := in.Dataset.Results().Cases.Count + in.Withheld; count != pinned {
		return refuse("%s says that there are %d cases, but there are %d", CampaignPath, pinned, count)
	}
	return nil
}

func (in *inspector) checkDigests() error {
	recomputed := in.Dataset.Results()
	var claimed *claim
	err := in.read(ReportPath, func(report io.Reader, length int64) (err error) {
		if length > maxReportLength {
			return fmt.Errorf("%s has %d bytes, and the limit is %d", ReportPath, length, maxReportLength)
		}
		if claimed, err = readClaim(report, len(recomputed.Arms)); err != nil {
			return blame(fmt.Errorf("%s: %w", ReportPath, err))
		}
		return nil
	})
	if err != nil {
		return err
	}
	in.Claim = claimed.Verdict
	for i, fingerprint := range []string{in.Manifest.Fingerprint, claimed.Fingerprint} {
		if fingerprint != recomputed.Fingerprint {
			return refuse("%s gives the fingerprint %q, but the cases, graders and gates here have %s",
				[...]string{bundlefmt.ManifestPath, ReportPath}[i], clip(fingerprint), recomputed.Fingerprint)
		}
	}
	for i, arm := range recomputed.Arms {
		if theirs := claimed.Arms[i]; theirs.Name != arm.Name || theirs.Digest != arm.Digest {
			from := in.Dataset.Campaign.Arms[i]
			return refuse("%s gives arm %q the digest %q, but the outputs of arm %q, from %s, have %s",
				ReportPath, clip(theirs.Name), clip(theirs.Digest), arm.Name, from.Path+from.Program, arm.Digest)
		}
		in.Arms = append(in.Arms, Arm{Name: arm.Name, Digest: arm.Digest, Claim: claimed.Arms[i].Verdict})
	}
	return nil
}

// checkEvidence packs the dataset again, keeping only the hashes. A field, a line
// or a file that no digest covers then shows as a difference.
func (in *inspector) checkEvidence(ctx context.Context) error {
	again := newStage(ctx, "")
	in.duplicates = newDuplicates(in.Dataset.Results().Cases.Count)
	if _, err := again.writeEvidence(in.Dataset, false, in.Jobs, in.duplicates.filter); err != nil {
		return err
	}
	for _, ours := range again.list() {
		if theirs, found := in.Manifest.Member(ours.Path); !found {
			return refuse("%s is missing", ours.Path)
		} else if theirs != ours {
			return refuse("%s is not as pack writes it: it holds something that the campaign does not use, or is sorted or spelt differently", ours.Path)
		}
	}
	for _, member := range in.Manifest.Members {
		_, isEvidence := again.members[member.Path]
		isClaim := slices.Contains([]string{ReadmePath, CampaignPath, ResultsPath, ReportPath}, member.Path) || member.Path == WithheldPath && in.Withheld > 0
		if !isEvidence && !isClaim && !isPinnedOnly(member.Path) {
			return refuse("%s is no part of the campaign, and only %s may hold other files", member.Path, AttachmentsDir)
		}
	}
	return nil
}
