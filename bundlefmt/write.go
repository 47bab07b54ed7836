package bundlefmt

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// Write streams a bundle to w: the manifest, its signature if signer is not
// nil, and each listed member from files. The same arguments give the same
// bytes. It does not hash the members again: [Read] the result to be sure of it.
func Write(w io.Writer, c Compression, m *Manifest, signer *Signer, files fs.FS) (err error) {
	manifest, err := m.Encode()
	if err != nil {
		return err
	}
	start := appendMember(nil, ManifestPath, manifest)
	if signer != nil {
		signature, err := signer.Sign(manifest)
		if err != nil {
			return err
		}
		start = appendMember(start, SignaturePath, signature)
	}
	archive, err := c.compress(w)
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := archive.Close(); err == nil {
			err = closeErr
		}
	}()
	if _, err := archive.Write(start); err != nil {
		return err
	}
	buffer := make([]byte, chunkSize)
	for _, member := range m.Members {
		if err := copyMember(archive, member, files, buffer); err != nil {
			return fmt.Errorf("%s: %w", member.Path, err)
		}
	}
	_, err = archive.Write(make([]byte, 2*blockSize))
	return err
}

func appendMember(dst []byte, path string, content []byte) []byte {
	h := header(path, int64(len(content)))
	dst = append(append(dst, h[:]...), content...)
	return append(dst, make([]byte, padding(int64(len(content))))...)
}

func copyMember(w io.Writer, member Member, files fs.FS, buffer []byte) error {
	file, err := files.Open(member.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	h := header(member.Path, member.Length)
	if _, err := w.Write(h[:]); err != nil {
		return err
	}
	// The zstd encoder's ReadFrom ends a block at every call, so it is hidden.
	n, err := io.CopyBuffer(struct{ io.Writer }{w}, io.LimitReader(file, member.Length+1), buffer)
	if err != nil {
		return err
	}
	if n != member.Length {
		return errors.New("its length is not the one in the manifest")
	}
	_, err = w.Write(make([]byte, padding(n)))
	return err
}
