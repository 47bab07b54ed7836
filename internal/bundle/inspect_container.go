package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/runner/campaign"
)

// extract makes steps 1 to 3, in one pass over the file.
func (in *inspector) extract(ctx context.Context) error {
	file, err := os.Open(in.file)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	} else if info.IsDir() {
		return errors.New("it is a folder; name the .tar.zst or .tgz file")
	}
	if in.Dir, err = os.MkdirTemp("", "gradebox-inspect-"); err != nil {
		return err
	}
	limit := cmp.Or(int64(in.MaxSize), bundlefmt.DefaultLimit(info.Size()))
	in.bundle, err = bundlefmt.Read(interruptible{ctx, file}, limit, func(member bundlefmt.Member) (io.WriteCloser, error) {
		return createNew(in.Dir, member.Path)
	})
	fault, isFault := errors.AsType[*bundlefmt.Error](err)
	if errors.Is(err, bundlefmt.ErrTooLarge) {
		return fmt.Errorf("%w; if you accept that, pass --allow-size %s", err, sizeToAllow(in.bundle.Manifest, limit))
	} else if err != nil && (!isFault || fault.Step == bundlefmt.StepContainer) {
		return err
	}
	in.ID, in.Manifest = in.bundle.ID, in.bundle.Manifest
	in.pass("one tar of plain files, whole and unambiguous")

	if isFault && fault.Step == bundlefmt.StepManifest {
		return err
	} else if in.Manifest.Engine != graders.Engine {
		return fmt.Errorf("engine %d is unknown: this gradebox has engine %d, and a later release may have more", in.Manifest.Engine, graders.Engine)
	}
	in.pass("format %d, engine %d", in.Manifest.Format, in.Manifest.Engine)

	if err != nil {
		return &Refusal{err}
	}
	for _, path := range []string{ReadmePath, CampaignPath, ResultsPath, ReportPath} {
		if _, found := in.Manifest.Member(path); !found {
			return refuse("%s is missing", path)
		}
	}
	for path, content := range map[string][]byte{bundlefmt.ManifestPath: in.bundle.Encoded, bundlefmt.SignaturePath: in.bundle.Signature} {
		if content == nil {
			continue
		}
		if err := os.WriteFile(inside(in.Dir, path), content, 0o600); err != nil {
			return err
		}
	}
	in.pass("%d members, each with its listed length and SHA-256", len(in.Manifest.Members))
	return nil
}

// sizeToAllow returns a round size that admits a bundle that is over limit. The manifest may be nil.
func sizeToAllow(manifest *bundlefmt.Manifest, limit int64) campaign.Size {
	const mebibyte = 1 << 20
	if manifest == nil || manifest.Size() <= limit {
		return campaign.Size(2 * limit)
	}
	return campaign.Size((manifest.Size() + mebibyte - 1) / mebibyte * mebibyte)
}

// checkSignature makes step 4.
func (in *inspector) checkSignature(context.Context) error {
	if in.bundle.Signature == nil {
		if in.Signers != nil {
			return refuse("%s is missing: the bundle is not signed", bundlefmt.SignaturePath)
		}
		in.caveat("unverified_signer", "the bundle is not signed, so anyone may have packed it")
		in.pass("there is none to check")
		return nil
	}
	key, err := bundlefmt.Verify(in.bundle.Encoded, in.bundle.Signature)
	if err != nil {
		return &Refusal{err}
	}
	in.Key = ssh.FingerprintSHA256(key)
	if in.Signers == nil {
		in.caveat("unverified_signer", "the signer is unverified: anyone can make a key; name those that you trust with --signers FILE")
		in.pass("made with the key %s", in.Key)
		return nil
	}
	if in.Signer, err = in.Signers.Identify(key, time.Now()); err != nil {
		return &Refusal{err}
	}
	in.pass("made by %s, with the key %s", in.Signer, in.Key)
	return nil
}
