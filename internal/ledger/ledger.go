// Package ledger keeps a sealed campaign's history: numbered rows, each with the
// hash of the one before, in a file that only grows.
//
// Beside it, head.json holds the last row's hash, so that the end cannot be cut
// off unseen, and the state that the rows add up to, so that a run need not read
// them. A row is acknowledged once the head has it. After a crash, whole rows
// past the head count, and half a row does not.
package ledger

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
)

// The files in a ledger's folder.
const (
	RowsFile = "ledger.jsonl"
	headFile = "head.json"
)

const format = 1

// A Damage is a ledger that fails its checks.
type Damage struct{ Place, Problem string }

func (d *Damage) Error() string {
	return fmt.Sprintf("%s: %s; restore the folder from a backup", d.Place, d.Problem)
}

// A Ledger is a folder's history as far as it has been read.
type Ledger struct {
	Format int    `json:"format"`
	Rows   int    `json:"rows"`
	Bytes  int64  `json:"bytes"`
	Last   int64  `json:"last"` // where the last row starts
	Hash   string `json:"hash"` // of that row
	State  `json:"state"`

	dir string
}

// Open reads a ledger's state from its head, checking only the last row. A folder
// with no ledger gives one with no rows.
func Open(dir string) (*Ledger, error) {
	l, err := readHead(dir)
	if err != nil {
		return nil, err
	}
	return l, l.read(l.Last, nil, nil)
}

// Replay checks every row and the head, and gives each row to visit, which may be nil.
func Replay(dir string, visit func(row *Row, line []byte)) (*Ledger, error) {
	head, err := readHead(dir)
	if err != nil {
		return nil, err
	}
	l := &Ledger{Format: format, dir: dir}
	return l, l.read(0, head, visit)
}

// IsFolder reports whether dir holds a ledger, or part of one.
func IsFolder(dir string) bool {
	_, noRows := os.Stat(filepath.Join(dir, RowsFile))
	_, noHead := os.Stat(filepath.Join(dir, headFile))
	return noRows == nil || noHead == nil
}

func readHead(dir string) (*Ledger, error) {
	l := &Ledger{Format: format, dir: dir}
	// The head is written before the first row, so look for them in the other order.
	rows, _ := os.Stat(l.path(RowsFile))
	text, err := os.ReadFile(l.path(headFile))
	switch {
	case errors.Is(err, fs.ErrNotExist) && rows == nil:
		return l, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, &Damage{l.path(headFile), "it is missing"}
	case err != nil:
		return nil, err
	case json.Unmarshal(text, l) != nil || l.Last < 0:
		return nil, &Damage{l.path(headFile), "it is not valid"}
	case l.Format != format:
		return nil, fmt.Errorf("%s has format %d, and this gradebox reads %d; upgrade gradebox", l.path(headFile), l.Format, format)
	}
	return l, nil
}

func (l *Ledger) path(name string) string { return filepath.Join(l.dir, name) }

func (l *Ledger) damage(row int, problem string) error {
	return &Damage{fmt.Sprintf("%s:%d", l.path(RowsFile), row), problem}
}

// read takes in the rows from an offset on. On reaching as many as head has, it must match that.
func (l *Ledger) read(offset int64, head *Ledger, visit func(*Row, []byte)) error {
	var rows io.Reader = bytes.NewReader(nil)
	if file, err := os.Open(l.path(RowsFile)); err == nil {
		defer file.Close()
		rows = io.NewSectionReader(file, offset, 1<<62)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lines := bufio.NewReaderSize(rows, 64<<10)
	if l.Rows > 0 {
		if line, _ := lines.ReadBytes('\n'); hashOf(line) != l.Hash {
			return l.damage(l.Rows, "rows up to this one were changed or removed")
		}
	}
	for {
		if head != nil && head.Rows == l.Rows {
			if err := l.match(head); err != nil {
				return err
			}
		}
		line, err := lines.ReadBytes('\n')
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		var row Row
		switch err := json.Unmarshal(line, &row); {
		case err != nil:
			return l.damage(l.Rows+1, "this row is not valid")
		case row.Number != l.Rows+1:
			return l.damage(l.Rows+1, fmt.Sprintf("this is row %d, so rows were removed or reordered", row.Number))
		case row.Previous != l.Hash:
			return l.damage(max(l.Rows, 1), "this row or the next was changed")
		}
		if l.take(&row, line); visit != nil {
			visit(&row, line)
		}
	}
	if head != nil && l.Rows < head.Rows {
		return l.damage(l.Rows+1, fmt.Sprintf("the ledger ends here, but it had %d rows", head.Rows))
	}
	l.settle()
	return nil
}

func (l *Ledger) match(head *Ledger) error {
	if l.Hash != head.Hash {
		return l.damage(l.Rows, "this row was changed")
	}
	l.settle()
	if !bytes.Equal(l.encode(), head.encode()) {
		return &Damage{l.path(headFile), "it is not what the rows add up to"}
	}
	return nil
}

func (l *Ledger) take(row *Row, line []byte) {
	l.Rows, l.Last, l.Bytes, l.Hash = l.Rows+1, l.Bytes, l.Bytes+int64(len(line)), hashOf(line)
	l.apply(row)
}

func hashOf(line []byte) string {
	sum := sha256.Sum256(line)
	return hex.EncodeToString(sum[:])
}

// Lock waits until no other process is writing the ledger. The operating system
// drops the lock of a process that dies. Read the ledger after locking it.
func Lock(ctx context.Context, dir string) (unlock func() error, err error) {
	lock := flock.New(filepath.Join(dir, "lock"), flock.SetPermissions(0o666))
	_, err = lock.TryLockContext(ctx, 5*time.Millisecond)
	return lock.Unlock, err
}
