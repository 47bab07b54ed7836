package columnar

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// maxValue is the length at which a list is given up; the caller refuses the row.
const maxValue = input.MaxRecord + 2*input.BlockSize

// A leaf reads the values of one stored column, a page at a time.
type leaf struct {
	format  formatter
	pages   parquet.Pages
	page    parquet.Page
	reader  parquet.ValueReader
	buffer  [256]parquet.Value
	values  []parquet.Value // those of buffer that are yet to be read
	ended   bool
	scratch []byte
}

func newLeaf(schema *parquet.Column) *leaf {
	return &leaf{format: formatterFor(schema), pages: schema.Pages()}
}

// more reports whether the column has another value.
func (l *leaf) more() bool {
	for len(l.values) == 0 && !l.ended {
		var n int
		var err error
		if l.reader != nil {
			n, err = l.reader.ReadValues(l.buffer[:])
		}
		if l.values = l.buffer[:n]; n == 0 && (err == nil || errors.Is(err, io.EOF)) {
			parquet.Release(l.page)
			l.page = nil
			if l.page, err = l.pages.ReadPage(); err == nil {
				l.reader = l.page.Values()
			}
			l.ended = err != nil
		}
		if err != nil && !errors.Is(err, io.EOF) {
			panic(err)
		}
	}
	return len(l.values) > 0
}

func (l *leaf) peek() *parquet.Value {
	if len(l.values) == 0 && !l.more() {
		panic("a column ends before the last row")
	}
	return &l.values[0]
}

// next passes a value, which is valid until the leaf is used again.
func (l *leaf) next() parquet.Value {
	value := *l.peek()
	l.values = l.values[1:]
	return value
}

func (l *leaf) append(dst []byte) ([]byte, canon.Kind) {
	value := l.next()
	if value.IsNull() {
		return append(dst, "null"...), canon.JSON
	}
	return l.format(dst, value)
}

func (l *leaf) appendJSON(dst []byte, asKey bool) []byte {
	var kind canon.Kind
	if l.scratch, kind = l.append(l.scratch[:0]); asKey {
		kind = canon.Text
	}
	return canon.Value{Kind: kind, Data: l.scratch}.AppendJSON(dst)
}

func (l *leaf) close() {
	parquet.Release(l.page)
	l.pages.Close()
}
