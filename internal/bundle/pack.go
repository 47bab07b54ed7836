package bundle

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/internal/bundle/secrets"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/runner/campaign"
)

// PackOptions say how to pack, beyond what the campaign's [bundle] does.
type PackOptions struct {
	runner.Options
	Signer     *bundlefmt.Signer // nil for no signature
	Provenance bundlefmt.Provenance
	// Home is the home folder, which is masked. It may be empty.
	Home string
	// Admit may refuse the campaign once it is read. Otherwise it returns further
	// members by path: [LineagePath], or any in [AttachmentsDir].
	Admit func(*runner.Dataset) (map[string][]byte, error)
}

// Packed describes a bundle that [Pack] wrote.
type Packed struct {
	ID       string
	Manifest *bundlefmt.Manifest
	Size     int64 // of the file
	Report   *reports.Report
	Masked   int // how many values and notes masking changed
	Withheld int // how many val cases stayed out
	// Flags are those that inspect will need, if the bundle is over its default caps.
	Flags string
}

// A packing is one call of Pack.
type packing struct {
	PackOptions
	Packed
	campaign, resolved *campaign.Campaign
	file               string
	private            secrets.Private
	stage              *stage
	scanner            *scanner
	scanned            map[string]bool
}

// Pack grades a campaign afresh and writes its bundle to file, whose name chooses
// the compression. The file appears only once it is whole and has been read back.
// What must not be published is a [Refusal].
func Pack(ctx context.Context, c *campaign.Campaign, file string, options PackOptions) (_ *Packed, err error) {
	out, err := newOutput(file)
	if err != nil {
		return nil, err
	}
	defer out.discard()
	dir, err := os.MkdirTemp("", "gradebox-pack-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	p := &packing{PackOptions: options, campaign: c, file: file, stage: newStage(ctx, dir), scanned: map[string]bool{}}
	p.private = secrets.Private{Home: spellings(options.Home), Campaign: spellings(c.Dir), Literals: c.Bundle.Mask}
	p.scanner = newScanner(p.private, c.Bundle.Allow, p.Jobs)
	if err = p.fill(ctx); err == nil {
		p.ID, p.Size, err = out.publish(ctx, p.Manifest, p.Signer, dir)
	}
	if fault, ok := errors.AsType[*fs.PathError](err); ok && fault.Op == "write" {
		err = fmt.Errorf("%w; free some space there (TMPDIR moves the temporary files), and pack again", err)
	}
	if err != nil {
		return nil, err
	}
	p.Flags = p.flagsToInspect()
	return &p.Packed, nil
}

// fill stages every member and makes the manifest.
func (p *packing) fill(ctx context.Context) error {
	if err := p.checkSettings(); err != nil {
		return err
	}
	if err := p.stageContent(ctx); err != nil {
		return err
	}
	// The campaign comes last, as it lists the credentials that were let through.
	if err := p.check(ctx, p.unchecked()); err != nil {
		return err
	}
	text, err := p.encodeCampaign()
	if err == nil {
		err = p.stage.writeBytes(CampaignPath, text)
	}
	if err != nil {
		return err
	}
	p.Manifest = &bundlefmt.Manifest{
		Format: bundlefmt.Format, Engine: graders.Engine, Algorithm: bundlefmt.Algorithm,
		Fingerprint: p.Report.Fingerprint, Provenance: p.Provenance, Members: p.stage.list(),
	}
	if text, err = p.Manifest.Encode(); err != nil {
		return fmt.Errorf("these files cannot go in one bundle: %w", err)
	}
	return p.refuseLeak(p.scanner.scanText(bundlefmt.ManifestPath, text))
}

func (p *packing) checkSettings() error {
	c := p.campaign
	switch {
	case c.Packed != nil && c.Packed.Withheld > 0:
		return c.Errorf(campaign.Key{"packed", "withheld"}, "val cases were withheld from this campaign, so it cannot be graded afresh; pass on the bundle that it came from")
	case slices.Contains(c.Bundle.Mask, ""):
		return c.Errorf(campaign.Key{"bundle", "mask"}, "a mask literal is empty; remove it")
	}
	return nil
}
