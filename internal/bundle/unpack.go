package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gradebox/gradebox/bundlefmt"
)

// Unpack inspects a bundle and, only if it passes, copies its members into dir,
// which must be new or empty. Withheld cases are no obstacle. The Inspection is
// never nil; close it.
func Unpack(ctx context.Context, file, dir string, options InspectOptions) (*Inspection, error) {
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return new(Inspection), fmt.Errorf("%s is there, and is not an empty folder; unpack never overwrites, so choose a new one", dir)
	}
	options.AllowClaims = true
	in, err := Inspect(ctx, file, options)
	if err != nil {
		return in, err
	}
	paths := []string{bundlefmt.ManifestPath}
	if in.Key != "" {
		paths = append(paths, bundlefmt.SignaturePath)
	}
	for _, member := range in.Manifest.Members {
		if member.Path != CampaignPath {
			paths = append(paths, member.Path)
		}
	}
	// The campaign comes last, so that a folder left by a kill cannot be run.
	var made madeFiles
	for _, path := range append(paths, CampaignPath) {
		if err := errors.Join(made.copy(inside(dir, path), inside(in.Dir, path)), ctx.Err()); err != nil {
			for _, name := range slices.Backward(made) {
				_ = os.Remove(name)
			}
			return in, err
		}
	}
	return in, nil
}

// madeFiles lists the files and folders made so far, so that a failure can take back those alone.
type madeFiles []string

func (m *madeFiles) copy(to, from string) error {
	if err := m.mkdir(filepath.Dir(to)); err != nil {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*m = append(*m, to)
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

func (m *madeFiles) mkdir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := m.mkdir(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	*m = append(*m, dir)
	return nil
}
