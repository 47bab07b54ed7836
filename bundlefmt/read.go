package bundlefmt

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
)

// Bundle is what [Read] learns of a bundle.
type Bundle struct {
	ID        string
	Manifest  *Manifest
	Encoded   []byte // the manifest as stored, which is what a signature covers
	Signature []byte // nil if there is none; see [Verify]
}

// Sink gives the place for a member's content. What arrives there cannot be
// trusted until [Read] has returned without an error.
type Sink func(Member) (io.WriteCloser, error)

// DefaultLimit is how many bytes a file of this size may unpack to before it
// counts as a bomb: 200 times its size, but at least 512 MiB and at most 16 GiB.
func DefaultLimit(fileSize int64) int64 {
	return min(max(200*fileSize, 512<<20), 16<<30)
}

// Read checks a bundle's container, its manifest and every member's length and
// hash, in one pass and in bounded memory. Listed members go to sink, if it is
// not nil; together they may hold at most limit bytes.
//
// A fault of the bundle is an [*Error] that names the earliest step to fail.
// The Bundle is returned even then, with as much as was read.
func Read(r io.Reader, limit int64, sink Sink) (*Bundle, error) {
	file := bufio.NewReaderSize(r, 64<<10)
	plain, err := decompress(file)
	if err != nil {
		return new(Bundle), damaged(err)
	}
	defer plain.Close()
	archive := readAhead(plain)
	defer archive.stop()

	rd := reader{archive: archive, limit: limit, sink: sink, seen: names{}}
	if err := rd.readArchive(); err != nil {
		return &rd.bundle, err
	}
	if _, err := file.ReadByte(); err == nil {
		return &rd.bundle, fault(StepContainer, "", "something follows the first zstd frame or gzip member")
	} else if err != io.EOF {
		return &rd.bundle, damaged(err)
	}
	return &rd.bundle, rd.finish()
}

type reader struct {
	archive *ahead
	limit   int64
	size    int64
	sink    Sink
	seen    names
	bundle  Bundle
	// later is the first fault of a later step than the container's. It waits,
	// because damage that only the final checksum reveals would explain it.
	later *Error
}

func (r *reader) readArchive() error {
	for {
		var b block
		if _, err := io.ReadFull(r.archive, b[:]); err == io.EOF {
			return fault(StepContainer, "", "the tar end marker is missing")
		} else if err != nil {
			return damaged(err)
		}
		if b == (block{}) {
			return r.readEnd()
		}
		path, length, err := parseHeader(&b)
		if err == nil && len(r.seen) == 0 && path != ManifestPath {
			err = errors.New("the first member must be " + ManifestPath)
		}
		if err == nil {
			err = r.seen.add(path)
		}
		if err != nil {
			return &Error{StepContainer, path, err}
		}
		if err := r.readMember(path, length); err != nil {
			return err
		}
		if err := r.readZeros(padding(length), path, "its padding is not zero"); err != nil {
			return err
		}
	}
}

// readEnd follows the first block of the end marker. It drains the stream,
// which is what makes the decompressor check its checksum.
func (r *reader) readEnd() error {
	if err := r.readZeros(blockSize, "", "the tar end marker is incomplete"); err != nil {
		return err
	}
	switch _, err := r.archive.Read(make([]byte, 1)); {
	case err == nil:
		return fault(StepContainer, "", "there is data after the tar end marker")
	case !errors.Is(err, io.EOF):
		return damaged(err)
	case len(r.seen) == 0:
		return fault(StepContainer, "", "the archive is empty")
	}
	return nil
}

func (r *reader) readZeros(n int64, member, complaint string) error {
	var b block
	if _, err := io.ReadFull(r.archive, b[:n]); err != nil {
		return damaged(err)
	}
	if b != (block{}) {
		return &Error{StepContainer, member, errors.New(complaint)}
	}
	return nil
}

func (r *reader) readMember(path string, length int64) (err error) {
	switch path {
	case ManifestPath:
		return r.readManifest(length)
	case SignaturePath:
		r.bundle.Signature, err = r.readSmall(path, length, maxSignatureLength)
		return err
	}
	r.size += length
	if err := r.checkSize(r.size); err != nil {
		return err
	}
	if r.later == nil {
		switch member, listed := r.bundle.Manifest.Member(path); {
		case !listed:
			r.later = fault(StepMembers, path, "the manifest does not list it")
		case member.Length != length:
			r.later = fault(StepMembers, path, "it has %d bytes, but the manifest says %d", length, member.Length)
		default:
			return r.readListed(member)
		}
	}
	return r.archive.copyTo(io.Discard, length)
}

func (r *reader) readSmall(path string, length, most int64) ([]byte, error) {
	if length > most {
		return nil, fault(StepContainer, path, "it has %d bytes, and the limit is %d", length, most)
	}
	content := bytes.NewBuffer(make([]byte, 0, length))
	err := r.archive.copyTo(content, length)
	return content.Bytes(), err
}

func (r *reader) readManifest(length int64) error {
	encoded, err := r.readSmall(ManifestPath, length, maxManifestLength)
	if err != nil {
		return err
	}
	r.bundle.Encoded, r.bundle.ID = encoded, ID(encoded)
	if r.bundle.Manifest, err = ParseManifest(encoded); err != nil {
		r.later = &Error{StepManifest, ManifestPath, err}
		return nil
	}
	return r.checkSize(r.bundle.Manifest.Size())
}

func (r *reader) checkSize(size int64) error {
	if size > r.limit {
		return fault(StepContainer, "", "%w: at least %d bytes, against %d", ErrTooLarge, size, r.limit)
	}
	return nil
}

func (r *reader) readListed(member Member) (err error) {
	hash := sha256.New()
	var w io.Writer = hash
	if r.sink != nil {
		var content io.WriteCloser
		if content, err = r.sink(member); err != nil {
			return err
		}
		defer func() {
			if closeErr := content.Close(); err == nil {
				err = closeErr
			}
		}()
		w = io.MultiWriter(hash, content)
	}
	if err := r.archive.copyTo(w, member.Length); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != member.SHA256 {
		r.later = fault(StepMembers, member.Path, "its SHA-256 is not the one in the manifest")
	}
	return nil
}

// finish reports what waited for the container to prove sound.
func (r *reader) finish() error {
	if r.later != nil {
		return r.later
	}
	members := make(map[string]bool, len(r.seen))
	for _, name := range r.seen {
		members[name.spelling] = !name.folder
	}
	for _, member := range r.bundle.Manifest.Members {
		if !members[member.Path] {
			return fault(StepMembers, member.Path, "the manifest lists it, but it is missing")
		}
	}
	return nil
}

func damaged(err error) error {
	if errors.Is(noEOF(err), io.ErrUnexpectedEOF) {
		return fault(StepContainer, "", "the file is cut short")
	}
	return &Error{Step: StepContainer, Err: err}
}
