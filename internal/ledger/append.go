package ledger

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var encoding = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))

// Append numbers, dates and adds rows, and returns once they are on the disk.
// The caller has held the lock since before it read the ledger.
func (l *Ledger) Append(rows ...*Row) error {
	if l.Rows == 0 {
		if err := l.writeHead(); err != nil {
			return err
		}
	}
	var lines []byte
	end := l.Bytes
	for _, row := range rows {
		row.Number, row.Previous, row.Time = l.Rows+1, l.Hash, time.Now().UTC().Truncate(time.Second)
		line, err := json.Marshal(row, encoding)
		if err != nil {
			return err
		}
		line = append(line, '\n')
		l.take(row, line)
		lines = append(lines, line...)
	}
	l.settle()
	file, err := os.OpenFile(l.path(RowsFile), os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	if err = file.Truncate(end); err == nil { // half a row may be left from a crash
		_, err = file.WriteAt(lines, end)
	}
	if err := errors.Join(err, file.Sync()); err != nil {
		return err
	}
	return l.writeHead()
}

func (l *Ledger) encode() []byte {
	text, _ := json.Marshal(l, encoding) // strings and whole numbers always encode
	return append(text, '\n')
}

func (l *Ledger) writeHead() error {
	return WriteFile(l.dir, func(w io.Writer) (string, error) {
		_, err := w.Write(l.encode())
		return headFile, err
	})
}

// WriteFile puts a file into a ledger's folder, whole or not at all, under the
// name that write returns. The caller holds the lock.
func WriteFile(dir string, write func(io.Writer) (name string, err error)) error {
	file, err := os.Create(filepath.Join(dir, "partial"))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	name, err := write(file)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), filepath.Join(dir, name)); err != nil || runtime.GOOS == "windows" {
		return err // Windows cannot sync a folder
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
