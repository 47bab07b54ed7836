package golden

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/graders/canon"
)

// A file is a golden file in memory. Its records are kept as they were written,
// with whatever other fields they have.
type file struct {
	path               string
	lines              bool // JSON Lines, rather than an indented array
	byPosition         bool
	idKeys, goldenKeys []string
	records            map[string]jsontext.Value
}

// load reads the file, which need not exist.
func (f *file) load() error {
	f.records = map[string]jsontext.Value{}
	text, err := os.ReadFile(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	if err := f.decode(decoder); err != nil {
		offset := decoder.InputOffset()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			offset, err = syntax.ByteOffset, syntax.Err
		}
		line := 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n"))
		return fmt.Errorf("%s:%d: %w; mend the file, or delete it to bless afresh", f.path, line, err)
	}
	return nil
}

func (f *file) decode(decoder *jsontext.Decoder) error {
	for inArray := false; ; {
		if kind := decoder.PeekKind(); kind == '[' && !inArray || kind == ']' {
			if _, err := decoder.ReadToken(); err != nil {
				return err
			}
			inArray = kind == '['
			continue
		}
		record, err := decoder.ReadValue()
		if err == io.EOF { //nolint:errorlint // a file that is cut short gives another error
			return nil
		} else if err != nil {
			return err
		}
		id := fieldOf(record, f.idKeys)
		if f.byPosition {
			id = canon.String(strconv.Itoa(len(f.records) + 1))
		}
		if record.Kind() != '{' || id.Empty() {
			return fmt.Errorf("this is not a record with the key %q", strings.Join(f.idKeys, "."))
		}
		if f.records[string(id.Data)] != nil {
			return fmt.Errorf("duplicate id %q", id.Data)
		}
		f.records[string(id.Data)] = record.Clone()
	}
}

func (f *file) ids() []string { return slices.SortedFunc(maps.Keys(f.records), compareIDs) }

// compareIDs puts whole numbers first, by value, and then other ids bytewise.
func compareIDs(a, b string) int {
	rank := func(id string) int {
		if strings.Trim(id, "0123456789") == "" {
			return len(id)
		}
		return 1 << 30
	}
	return cmp.Or(rank(a)-rank(b), strings.Compare(a, b))
}

func (f *file) golden(id string) canon.Value { return fieldOf(f.records[id], f.goldenKeys) }

func (f *file) setGolden(id string, golden []byte) {
	if f.records[id] == nil {
		f.records[id] = withField(nil, f.idKeys, canon.String(id).AppendJSON(nil))
	}
	f.records[id] = withField(f.records[id], f.goldenKeys, golden)
}

func (f *file) save() error {
	var records [][]byte
	for i, id := range f.ids() {
		if f.byPosition && id != strconv.Itoa(i+1) {
			return fmt.Errorf("%s is joined by position, and case %d would have no golden; bless that too", f.path, i+1)
		}
		record := f.records[id]
		if err := record.Compact(); err != nil {
			return err
		}
		records = append(records, record)
	}
	text := jsontext.Value(bytes.Join(records, []byte("\n")))
	if !f.lines {
		text = slices.Concat([]byte("["), bytes.Join(records, []byte(",")), []byte("]"))
		if err := text.Indent(jsontext.WithIndent("  ")); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	return replaceFile(f.path, append(text, '\n'))
}

// replaceFile leaves either the old content or the new, whatever goes wrong.
func replaceFile(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	draft, err := os.OpenFile(fmt.Sprintf("%s.%d.partial", path, os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
